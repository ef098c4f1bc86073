//! Loads a director, and checks it. One that has a `DifficultyState` is of version 2, with that as one more field.

use serde::Deserializer;
use serde::de::{self, SeqAccess};

use super::data::DirectorData;
use crate::base::extended::{Extended, next_field};
use crate::base::{ExtendedVersion, extended};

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

impl<'de> Extended<'de> for DirectorData {
    const WHAT: &'static str = "a saved director";

    fn from_seq<A: SeqAccess<'de>>(mut fields: A) -> Result<Self, A::Error> {
        let version = next_field(&mut fields)?;
        Ok(Self {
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
    let mut data: DirectorData = extended::read(deserializer, "Books", FIELDS)?;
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
