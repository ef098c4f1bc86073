//! What a slot's lock or order comes to in one update.

use hecs::Entity;

use super::{Context, OrderState, Slot, WhyNot};
use crate::rules::Sides;
use crate::scoring::{Class, Occasion, Pick, Rejection, Seeker, judge_forced};
use crate::world::is_visible;

/// A slot's target as it now ranks. A forced one is kept though it may be no candidate.
#[derive(Clone, Copy)]
pub(super) struct Judged {
    pub pick: Pick,
    /// What rejects it as a candidate.
    pub why_not: Option<WhyNot>,
    pub order: OrderState,
}

impl Judged {
    pub const NONE: Self = Self::free(Pick::NONE);

    /// A target that nothing forces, or none.
    pub const fn free(pick: Pick) -> Self {
        Self { pick, why_not: None, order: OrderState::Ordinary }
    }

    pub fn judge(
        seeker: &Seeker<'_>,
        row: u32,
        aim: Option<u8>,
        wanted: Sides,
        occasion: Occasion,
    ) -> Result<Self, Rejection> {
        let (pick, rejection) = judge_forced(seeker, row, aim, wanted, occasion)?;
        Ok(Self {
            why_not: rejection.map(|rejection| WhyNot::of(rejection, seeker.plan)),
            ..Self::free(pick)
        })
    }

    /// The slot's lock or its client's reported target, or else its order, if that is still there to be picked.
    #[inline(never)]
    pub fn forced(context: &Context<'_>, seeker: &Seeker<'_>, slot: &Slot) -> Self {
        let aim = slot.extras().lock_aim.0;
        if let Some(Ok(lock)) = slot.extras().lock.map(|target| Self::entity(context, seeker, target, aim)) {
            return lock.raised_to(Class::LOCKED);
        }
        let (Some(order), timers) = (slot.order(), slot.order_timers()) else { return Self::NONE };
        if timers.has_run_out(context.now) {
            return Self { order: OrderState::RunOut, ..Self::NONE };
        }
        match Self::entity(context, seeker, order, None) {
            Ok(Self { pick, why_not, .. })
                if seeker.plan.orders_yield && !pick.class.has(Class::HITTABLE) =>
            {
                Self { pick: Pick { class: Class::YIELDING, ..pick }, why_not, order: OrderState::Yielding }
            }
            Ok(order) => order.raised_to(Class::ORDERED),
            Err(Rejection::Fog) if timers.outlasts_fog(context.now, seeker.plan.hidden_order) => {
                Self { order: OrderState::Hidden, ..Self::NONE }
            }
            Err(_) => Self::NONE,
        }
    }

    /// One that is despawned counts as hidden, or the end of an order would tell of a death in the fog.
    fn entity(
        context: &Context<'_>,
        seeker: &Seeker<'_>,
        target: Entity,
        aim: Option<u8>,
    ) -> Result<Self, Rejection> {
        match context.snapshot.row_of(target).filter(|_| context.world.contains(target)) {
            Some(row) => Self::judge(seeker, row, aim, Sides::ALL, Occasion::Holding),
            None if is_visible(context.world, target, seeker.side) => Err(Rejection::Untargetable),
            None => Err(Rejection::Fog),
        }
    }

    fn raised_to(self, class: Class) -> Self {
        Self { pick: Pick { class: self.pick.class.with(class, true), ..self.pick }, ..self }
    }
}
