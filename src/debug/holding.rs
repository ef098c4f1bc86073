use crate::base::{Time, keywords};
use crate::scoring::{Class, Pick, Seeker};
use crate::select::{Demand, Due, Slot, task};

keywords! {
    /// Why a slot's target is not the best candidate.
    #[non_exhaustive]
    pub enum PassedOver as "reason for passing over" {
        /// The slot is locked on its target, or follows a client's reports.
        Lock = "lock",
        /// The slot has an order.
        Order = "order",
        /// The profile searches only on request.
        OnDemand = "on_demand",
        /// The best does not lead by more than the switch margin.
        Margin = "margin",
        /// The switch cooldown is running.
        Cooldown = "cooldown",
        /// The slot holds a claim on its target, and keeps that against any score.
        Claim = "claim",
        /// The search budget has put off its search.
        Budget = "budget",
        /// Its next scan is not due yet.
        ScanInterval = "scan_interval",
        /// Something has changed since it searched, and the next update searches again.
        Pending = "pending",
    }
}

impl PassedOver {
    /// `held` is the target's rank, if it is still a candidate.
    pub(super) fn of(
        seeker: &Seeker<'_>,
        slot: &Slot,
        now: Time,
        held: Option<Pick>,
        best: Option<Pick>,
    ) -> Self {
        let (plan, table) = (seeker.plan, seeker.scene.table);
        let withstands = |due| {
            held.zip(best).is_some_and(|(held, best)| !best.beats(&task::threshold(due, plan, held), table))
        };
        let is_yielding = slot.class == Class::YIELDING && slot.target == slot.order();
        if slot.class.has(Class::ORDERED)
            || is_yielding && !best.is_some_and(|best| best.class.has(Class::HITTABLE))
        {
            Self::Order
        } else if slot.class.has(Class::LOCKED) || slot.is_locked_on_nobody() {
            Self::Lock
        } else if plan.on_demand && slot.demand < Demand::Rejected {
            Self::OnDemand
        } else if slot.waited > 0 {
            Self::Budget
        } else if withstands(Due::Scan) {
            Self::Margin
        } else if !now.has_reached(slot.switch_ready) && withstands(Due::ScanForClass) {
            Self::Cooldown
        } else if slot.claiming && withstands(Due::ScanForClass) {
            Self::Claim
        } else if slot.demand == Demand::None && !plan.scan_interval.to_duration().is_zero() {
            Self::ScanInterval
        } else {
            Self::Pending
        }
    }

    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Lock => "the slot has a lock, or follows a client's reports",
            Self::Order => "the slot has an order",
            Self::OnDemand => "the profile is on demand, and picks only when asked to",
            Self::Margin => "its lead is within the switch margin",
            Self::Cooldown => "the switch cooldown is running",
            Self::Claim => "the slot holds a claim on its target",
            Self::Budget => "the search budget has put off the search",
            Self::ScanInterval => "the scan interval has not passed",
            Self::Pending => "something changed after the search; the next update searches again",
        }
    }
}
