//! How a slot stores its flags, and what few slots use.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::Vec3;
use hecs::Entity;

use super::{Attackers, OrderTimers, WhyNot};
use crate::base::{Added, Name, Time, impl_hash};
use crate::rules::SlotOverrides;

/// Packed into a slot's last spare byte.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SlotFlags(u8);

impl SlotFlags {
    pub const READY: u8 = 1;
    /// It is known to be valid, with no order, lock, memory or reason for not hitting, so that an idle slot need not
    /// read its extras. This is no part of the slot's value.
    pub const ONLY_SETTINGS: u8 = 2;
    pub const NEW: Self = Self(Self::READY | Self::ONLY_SETTINGS);

    #[inline(always)]
    pub fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    #[inline(always)]
    pub fn set(&mut self, flag: u8, on: bool) {
        self.0 = self.0 & !flag | if on { flag } else { 0 };
    }
}

impl Hash for SlotFlags {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.has(Self::READY).hash(state);
    }
}

impl PartialEq for SlotFlags {
    fn eq(&self, other: &Self) -> bool {
        self.has(Self::READY) == other.has(Self::READY)
    }
}

/// What few slots use, kept out of line so that the rest stay small.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename = "Steering"))]
pub(crate) struct SlotExtras {
    pub name: Option<Name>,
    pub order: Option<Entity>,
    /// Beats an order. Whoever sets it decides when it breaks.
    pub lock: Option<Entity>,
    pub claim_amount: Option<f32>,
    pub memory: Option<Memory>,
    #[cfg_attr(feature = "serde", serde(rename = "outlook"))]
    pub overrides: Option<Arc<SlotOverrides>>,
    /// For returning fire: the attacker that it holds, and those that a later hit has replaced as the last since it
    /// was free to switch. This and the rest are stored with the demand.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) earlier_attackers: Attackers,
    #[cfg_attr(feature = "serde", serde(skip))]
    pub order_timers: Added<OrderTimers>,
    /// `None` for too far, which takes no extras.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub why_not: Added<WhyNot>,
    /// The aim point that the lock is kept on.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub lock_aim: Added<u8>,
}

impl_hash!(SlotExtras { floats: claim_amount; others: name, order, lock, memory, overrides, earlier_attackers, order_timers, why_not, lock_aim });

#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Memory {
    pub target: Entity,
    pub position: Vec3,
    pub fades: Time,
}

impl_hash!(Memory { floats: position; others: target, fades });

pub(super) static NO_EXTRAS: SlotExtras = SlotExtras {
    name: None,
    order: None,
    lock: None,
    claim_amount: None,
    memory: None,
    overrides: None,
    earlier_attackers: Attackers::NONE,
    order_timers: Added(None),
    why_not: Added(None),
    lock_aim: Added(None),
};
