//! Stored structs with a last field that format version 1 lacked.

/// Declares a stored struct whose last field is written only when it is `Some`, so that one without it keeps its released
/// form. In a format without field names, only the field that is tested after `if` tells whether the last follows.
macro_rules! extended_struct {
    (
        struct $name:ident as $stored_name:literal {
            $($(#[$doc:meta])* $field:ident: $type:ty,)+
        }
        then $(#[$last_doc:meta])* $last:ident: $last_type:ty, if $marker:ident == $value:expr
    ) => {
        #[derive(serde::Serialize)]
        #[serde(rename = $stored_name)]
        struct $name {
            $($(#[$doc])* $field: $type,)+
            $(#[$last_doc])*
            #[serde(skip_serializing_if = "Option::is_none")]
            $last: Option<$last_type>,
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de::{Error, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer};

                #[derive(serde::Deserialize)]
                struct Named {
                    $($field: $type,)+
                    #[serde(default)]
                    $last: Option<$last_type>,
                }

                struct Fields;

                impl<'de> Visitor<'de> for Fields {
                    type Value = Named;

                    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                        f.write_str(concat!("struct ", $stored_name))
                    }

                    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Named, A::Error> {
                        serde::Deserialize::deserialize(MapAccessDeserializer::new(fields))
                    }

                    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Named, A::Error> {
                        $(
                            let $field: $type =
                                fields.next_element()?.ok_or_else(|| Error::missing_field(stringify!($field)))?;
                        )+
                        let $last = if $marker == $value { fields.next_element()?.flatten() } else { None };
                        Ok(Named { $($field,)+ $last })
                    }
                }

                let names = &[$(stringify!($field),)+ stringify!($last)];
                let Named { $($field,)+ $last } = deserializer.deserialize_struct($stored_name, names, Fields)?;
                if ($marker == $value) != $last.is_some() {
                    let [marker, last] = [stringify!($marker), stringify!($last)];
                    return Err(Error::custom(format_args!("the save is damaged: `{marker}` and `{last}` disagree")));
                }
                Ok(Self { $($field,)+ $last })
            }
        }
    };
}
pub(crate) use extended_struct;
