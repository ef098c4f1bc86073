//! Stored structs with a last field that format version 1 lacked.

use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

/// Such a struct. Its derived `Deserialize` serves formats with field names.
pub(crate) trait Extended<'de>: Deserialize<'de> {
    const WHAT: &'static str;

    /// In a format without field names, only an earlier field tells whether the last follows.
    fn from_seq<A: SeqAccess<'de>>(fields: A) -> Result<Self, A::Error>;
}

pub(crate) fn read<'de, T: Extended<'de>, D: Deserializer<'de>>(
    deserializer: D,
    name: &'static str,
    fields: &'static [&'static str],
) -> Result<T, D::Error> {
    deserializer.deserialize_struct(name, fields, ExtendedVisitor(PhantomData))
}

struct ExtendedVisitor<T>(PhantomData<T>);

impl<'de, T: Extended<'de>> Visitor<'de> for ExtendedVisitor<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(T::WHAT)
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, fields: A) -> Result<T, A::Error> {
        T::from_seq(fields)
    }
}

pub(crate) fn next_field<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(fields: &mut A) -> Result<T, A::Error> {
    fields.next_element()?.ok_or_else(|| Error::custom("the save is damaged: it ends early"))
}

/// Declares a stored struct whose last field is written only when it is `Some`, so that one without it keeps its released
/// form. The field that is tested after `if` tells whether the last follows.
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
                use serde::de::{Error, SeqAccess};
                use $crate::base::extended::{Extended, next_field, read};

                #[derive(serde::Deserialize)]
                struct Named {
                    $($field: $type,)+
                    #[serde(default)]
                    $last: Option<$last_type>,
                }

                impl<'de> Extended<'de> for Named {
                    const WHAT: &'static str = concat!("struct ", $stored_name);

                    fn from_seq<A: SeqAccess<'de>>(mut fields: A) -> Result<Self, A::Error> {
                        $(let $field: $type = next_field(&mut fields)?;)+
                        let $last = if $marker == $value { fields.next_element()?.flatten() } else { None };
                        Ok(Named { $($field,)+ $last })
                    }
                }

                let names = &[$(stringify!($field),)+ stringify!($last)];
                let Named { $($field,)+ $last } = read(deserializer, $stored_name, names)?;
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
