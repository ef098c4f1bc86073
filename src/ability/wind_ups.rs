//! Casts that have passed their first check, and wait for their second.

use std::collections::BTreeMap;

use hecs::Entity;

use super::{Cast, Failure, Outcome};
use crate::base::Time;

pub(crate) type VictimList = Option<Box<[Entity]>>;

#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct WindUp {
    pub cast: Cast,
    pub list: VictimList,
    pub ends: Time,
}

#[derive(Default)]
pub(crate) struct WindUps {
    /// By source, each with a number that rises in the order of starting.
    running: BTreeMap<Entity, (u64, WindUp)>,
    started: u64,
    /// Until the next batch reports them.
    pub interrupted: Vec<Cast>,
}

impl WindUps {
    pub fn of(&self, source: Entity) -> Option<&WindUp> {
        self.running.get(&source).map(|(_, wind_up)| wind_up)
    }

    pub fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    pub fn check_free(&self, source: Entity) -> Result<(), Failure<'static>> {
        self.of(source).map_or(Ok(()), |_| Err(Failure::Failed(Outcome::Busy, None)))
    }

    pub fn start(&mut self, wind_up: WindUp) {
        self.started += 1;
        self.running.insert(wind_up.cast.source, (self.started, wind_up));
    }

    pub fn take(&mut self, source: Entity) -> Option<WindUp> {
        self.running.remove(&source).map(|(_, wind_up)| wind_up)
    }

    pub fn interrupt(&mut self, source: Entity) -> Option<Cast> {
        self.take(source).map(|wind_up| wind_up.cast).inspect(|cast| self.interrupted.push(*cast))
    }

    /// Those that end by `time`, in the order of starting.
    pub fn ending_by(&self, time: Time) -> impl Iterator<Item = &WindUp> {
        let mut ending: Vec<_> =
            self.running.values().filter(|(_, own)| time.has_reached(own.ends)).collect();
        ending.sort_unstable_by_key(|(number, _)| number);
        ending.into_iter().map(|(_, wind_up)| wind_up)
    }
}
