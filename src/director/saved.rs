//! Loads a director, and checks it. One that has a `DifficultyState` is of version 2, with that as one more field.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{self, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::data::DirectorData;
use super::settings::saved::next_field;
use crate::base::version::ExtendedVersion;

const FIELDS: &[&str] = &[
    "version",
    "settings",
    "clock",
    "dice",
    "roster",
    "table",
    "streak",
    "streak_at_beat",
    "last_spawned",
    "last_activated",
    "difficulty",
];

/// In a format without field names, only the version tells whether `difficulty` follows.
struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = DirectorData;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a saved director")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<DirectorData, A::Error> {
        DirectorData::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<DirectorData, A::Error> {
        let version = next_field(&mut fields)?;
        Ok(DirectorData {
            version,
            settings: next_field(&mut fields)?,
            clock: next_field(&mut fields)?,
            random: next_field(&mut fields)?,
            targets: next_field(&mut fields)?,
            table: next_field(&mut fields)?,
            streak: next_field(&mut fields)?,
            streak_at_beat: next_field(&mut fields)?,
            last_spawned: next_field(&mut fields)?,
            last_activated: next_field(&mut fields)?,
            difficulty: if version == ExtendedVersion::EXTENDED { next_field(&mut fields)? } else { None },
        })
    }
}

pub(super) fn load<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DirectorData, D::Error> {
    let mut data = deserializer.deserialize_struct("Books", FIELDS, DataVisitor)?;
    data.settings.check().map_err(de::Error::custom)?;
    let (areas, extras) = (data.layout().all().count(), data.settings.extras);
    let mut difficulties =
        data.difficulty.iter().flat_map(|state| state.set.into_iter().chain([state.at_beat]));
    let is_sound = data.targets.reindex(areas, extras.free_vacated_areas)
        && [data.last_spawned, data.last_activated].into_iter().flatten().all(|area| area < areas)
        && data.table.is_some() == data.settings.learner.is_some()
        && data.difficulty.is_some() == (data.version == ExtendedVersion::EXTENDED)
        && (data.difficulty.is_some() || !extras.is_used())
        && difficulties.all(|difficulty| (0.0..=1.0).contains(&difficulty));
    if !is_sound {
        return Err(de::Error::custom(
            "the saved director is damaged: its records and its settings disagree",
        ));
    }
    if let Some((table, regions)) = data.table.as_ref().zip(data.regions()) {
        table.check(regions).map_err(de::Error::custom)?;
    }
    data.free_vacated_areas();
    Ok(data)
}
