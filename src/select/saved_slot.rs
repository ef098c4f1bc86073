//! The stored form of a slot. Some formats find its fields by position, so new state goes behind a new variant.

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::slot::{Demand, Slot, SlotExtras, Stance};
use crate::base::clock::Time;
use crate::rules::profile::ProfileId;
use crate::scoring::rank::Class;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Demand")]
enum SavedDemand {
    None,
    Scan,
    Rejected,
    Pick,
    WithEarlierAttackers(Demand, Vec<Entity>),
}

impl SavedDemand {
    fn of(slot: &Slot) -> Self {
        match (slot.demand, slot.earlier_attackers()) {
            (Demand::None, []) => Self::None,
            (Demand::Scan, []) => Self::Scan,
            (Demand::Rejected, []) => Self::Rejected,
            (Demand::Pick, []) => Self::Pick,
            (demand, attackers) => Self::WithEarlierAttackers(demand, attackers.to_vec()),
        }
    }

    fn split(self) -> (Demand, Vec<Entity>) {
        match self {
            Self::None => (Demand::None, Vec::new()),
            Self::Scan => (Demand::Scan, Vec::new()),
            Self::Rejected => (Demand::Rejected, Vec::new()),
            Self::Pick => (Demand::Pick, Vec::new()),
            Self::WithEarlierAttackers(demand, attackers) => (demand, attackers),
        }
    }
}

/// Takes the fields that are stored as they are, before the demand and after it.
macro_rules! saved_slot {
    ($($before:ident: $before_type:ty,)+ ; $($after:ident: $after_type:ty,)+) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename = "Slot")]
        struct SavedSlot<Extras> {
            $($before: $before_type,)+
            demand: SavedDemand,
            $($after: $after_type,)+
            steering: Extras,
        }

        impl Serialize for Slot {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let Self { $($before,)+ demand: _, $($after,)+ ref extras } = *self;
                SavedSlot { $($before,)+ demand: SavedDemand::of(self), $($after,)+ steering: extras }.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for Slot {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let SavedSlot::<Option<Box<SlotExtras>>> { $($before,)+ demand, $($after,)+ steering } =
                    SavedSlot::deserialize(deserializer)?;
                let (demand, attackers) = demand.split();
                let mut slot = Self { $($before,)+ demand, $($after,)+ extras: steering };
                attackers.into_iter().for_each(|attacker| slot.add_earlier_attacker(attacker));
                Ok(slot)
            }
        }
    };
}

saved_slot! {
    profile: ProfileId,
    target: Option<Entity>,
    score: f32,
    distance: f32,
    class: Class,
    aim: u8,
    switch_ready: Time,
    claiming: bool,
    claim_ends: Time,
    ;
    waited: u16,
    stance: Stance,
    ready: bool,
}
