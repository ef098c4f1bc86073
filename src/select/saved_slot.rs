//! The stored form of a slot. Some formats find its fields by position, so new state goes behind a new variant.

use glam::Vec3;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::slot_extras::SlotExtras;
use super::{Demand, OrderTimers, Slot, Stance, WhyNot};
use crate::base::Time;
use crate::rules::ProfileId;
use crate::scoring::Class;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Demand")]
enum SavedDemand {
    None,
    Scan,
    Rejected,
    Pick,
    With(Demand, Vec<Addition>),
}

/// What a slot may have that format version 1 lacked. A new one goes at the end.
#[derive(Serialize, Deserialize)]
enum Addition {
    EarlierAttacker(Entity),
    Heading(Vec3),
    OrderTimers(OrderTimers),
    WhyNot(WhyNot),
    LockAim(u8),
}

impl Addition {
    fn all_of(slot: &Slot) -> Vec<Self> {
        let (extras, attackers) = (slot.extras(), slot.earlier_attackers().iter().copied());
        let others = [
            slot.heading().map(Self::Heading),
            extras.order_timers.0.map(Self::OrderTimers),
            extras.why_not.0.map(Self::WhyNot),
            extras.lock_aim.0.map(Self::LockAim),
        ];
        attackers.map(Self::EarlierAttacker).chain(others.into_iter().flatten()).collect()
    }

    fn add_to(self, slot: &mut Slot) {
        match self {
            Self::EarlierAttacker(attacker) => slot.add_earlier_attacker(attacker),
            Self::Heading(direction) => slot.set_heading(direction),
            Self::OrderTimers(timers) => slot.extras_mut().order_timers.0 = Some(timers),
            Self::WhyNot(why_not) => slot.extras_mut().why_not.0 = Some(why_not),
            Self::LockAim(aim) => slot.extras_mut().lock_aim.0 = Some(aim),
        }
    }
}

impl SavedDemand {
    fn of(slot: &Slot) -> Self {
        let additions = Addition::all_of(slot);
        match slot.demand {
            demand if !additions.is_empty() => Self::With(demand, additions),
            Demand::None => Self::None,
            Demand::Scan => Self::Scan,
            Demand::Rejected => Self::Rejected,
            Demand::Pick => Self::Pick,
        }
    }

    fn split(self) -> (Demand, Vec<Addition>) {
        match self {
            Self::None => (Demand::None, Vec::new()),
            Self::Scan => (Demand::Scan, Vec::new()),
            Self::Rejected => (Demand::Rejected, Vec::new()),
            Self::Pick => (Demand::Pick, Vec::new()),
            Self::With(demand, additions) => (demand, additions),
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
            ready: bool,
            steering: Extras,
        }

        impl Serialize for Slot {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let Self { $($before,)+ demand: _, $($after,)+ flags: _, ref extras } = *self;
                let (demand, ready) = (SavedDemand::of(self), self.is_ready());
                SavedSlot { $($before,)+ demand, $($after,)+ ready, steering: extras }.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for Slot {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let SavedSlot::<Option<Box<SlotExtras>>> { $($before,)+ demand, $($after,)+ ready, steering } =
                    SavedSlot::deserialize(deserializer)?;
                let (demand, additions) = demand.split();
                let mut slot = Self { $($before,)+ demand, $($after,)+ flags: Default::default(), extras: steering };
                slot.set_ready(ready);
                additions.into_iter().for_each(|addition| addition.add_to(&mut slot));
                slot.update_flags();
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
}
