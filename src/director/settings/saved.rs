//! The file form and the saved form of the settings.
//!
//! The extras are written only when one is used. A format without field names must be told that they follow, and
//! settings carry no version, so binary formats then put `EXTRAS_MARK` before the word of `prefer_centre`.

use serde::de::SeqAccess;
use serde::de::value::StrDeserializer;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::extras::{Extras, Ramp, Ring};
use super::learning::Learning;
use super::root::DirectorSettings;
use super::tables::{
    Activation, Blueprint, CentreRule, Deactivation, Destruction, Difficulty, Recency, Spawning, Volume,
};
use crate::base::extended;
use crate::base::extended::{Extended, next_field};

const EXTRAS_MARK: &str = "v2:";

#[derive(Clone, Copy, Default)]
struct MarkedRule {
    rule: CentreRule,
    has_extras: bool,
}

impl Serialize for MarkedRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mark = if self.has_extras && !serializer.is_human_readable() { EXTRAS_MARK } else { "" };
        serializer.collect_str(&format_args!("{mark}{}", self.rule))
    }
}

impl<'de> Deserialize<'de> for MarkedRule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        let unmarked = word.strip_prefix(EXTRAS_MARK);
        let rule = CentreRule::deserialize(StrDeserializer::<D::Error>::new(unmarked.unwrap_or(&word)))?;
        Ok(Self { rule, has_extras: unmarked.is_some() })
    }
}

/// Declares both forms from one list of keys: those of version 1 before and after `prefer_centre`, then the extras.
macro_rules! forms {
    (
        { $($early:ident: $early_type:ty,)+ }
        { $($(#[$meta:meta])* $late:ident: $late_type:ty,)+ }
        { $($extra:ident: $extra_type:ty,)+ }
    ) => {
        const FIELDS: &[&str] =
            &[$(stringify!($early),)+ "prefer_centre", $(stringify!($late),)+ $(stringify!($extra),)+];
        const EXTRA_COUNT: usize = [$(stringify!($extra)),+].len();

        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            $(#[serde(default)] $early: $early_type,)+
            #[serde(default)]
            prefer_centre: MarkedRule,
            $($(#[$meta])* $late: $late_type,)+
            $(#[serde(default)] $extra: $extra_type,)+
        }

        impl Serialize for DirectorSettings {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let has_extras = self.extras.is_used();
                let count = FIELDS.len() - if has_extras { 0 } else { EXTRA_COUNT };
                let mut fields = serializer.serialize_struct("DirectorSettings", count)?;
                $(fields.serialize_field(stringify!($early), &self.$early)?;)+
                fields.serialize_field("prefer_centre", &MarkedRule { rule: self.prefer_centre, has_extras })?;
                $(fields.serialize_field(stringify!($late), &self.$late)?;)+
                if has_extras {
                    $(fields.serialize_field(stringify!($extra), &self.extras.$extra)?;)+
                }
                fields.end()
            }
        }

        impl<'de> Extended<'de> for Keys {
            const WHAT: &'static str = "struct DirectorSettings";

            fn from_seq<A: SeqAccess<'de>>(mut fields: A) -> Result<Self, A::Error> {
                $(let $early = next_field(&mut fields)?;)+
                let prefer_centre @ MarkedRule { has_extras, .. } = next_field(&mut fields)?;
                $(let $late = next_field(&mut fields)?;)+
                $(let $extra = if has_extras { next_field(&mut fields)? } else { Default::default() };)+
                Ok(Self { $($early,)+ prefer_centre, $($late,)+ $($extra,)+ })
            }
        }

        impl<'de> Deserialize<'de> for DirectorSettings {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let Keys { $($early,)+ prefer_centre, $($late,)+ $($extra,)+ } =
                    extended::read(deserializer, "DirectorSettings", FIELDS)?;
                let extras = Extras { $($extra,)+ };
                Ok(Self { $($early,)+ prefer_centre: prefer_centre.rule, $($late,)+ extras })
            }
        }
    };
}

forms! {
    {
        seed: u64,
        first_key: Option<u64>,
    }
    {
        volume: Volume,
        #[serde(default)] target: Blueprint,
        #[serde(default)] spawning: Spawning,
        #[serde(default)] activation: Activation,
        #[serde(default)] deactivation: Deactivation,
        #[serde(default)] destruction: Destruction,
        #[serde(default)] recent: Recency,
        #[serde(default)] difficulty: Difficulty,
        #[serde(default)] learner: Option<Learning>,
    }
    {
        ring: Option<Ring>,
        off_screen_margin: Option<f32>,
        free_vacated_areas: bool,
        difficulty_seconds: Option<Ramp>,
    }
}
