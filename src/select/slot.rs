//! One weapon or named search: its result, and the settings that the game gives it.

use std::hint::select_unpredictable;
use std::sync::Arc;
use std::time::Duration;

use glam::Vec3;
use hecs::Entity;

use super::slot_extras::{NO_EXTRAS, SlotExtras, SlotFlags};
use super::{OrderTimers, WhyNot};
use crate::base::{Name, Span, Time, impl_hash, keywords, prefetch_whole};
use crate::rules::{Leash, ProfileId, SlotOverrides, TurretHeading, Viewpoint};
use crate::scoring::Class;
use crate::space::Mount;

keywords! {
    /// Whom a slot picks when it has no order.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Stance as "stance" {
        /// Any candidate.
        #[default]
        FireAtWill = "fire_at_will",
        /// Only candidates that have attacked its selector.
        ReturnFire = "return_fire",
        /// Nobody.
        HoldFire = "hold_fire",
    }
}

/// One weapon or named search of a [`Selector`](crate::Selector). Changes take effect at the next update.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    pub(crate) profile: ProfileId,
    pub(crate) target: Option<Entity>,
    pub(crate) score: f32,
    pub(crate) distance: f32,
    pub(crate) class: Class,
    pub(crate) aim: u8,
    /// When a challenger may next take over.
    pub(crate) switch_ready: Time,
    /// Whether it holds a claim on its target, and until when.
    pub(crate) claiming: bool,
    pub(crate) claim_ends: Time,
    pub(crate) demand: Demand,
    /// Updates for which the budget has put off a search.
    pub(crate) waited: u16,
    pub(crate) stance: Stance,
    pub(super) flags: SlotFlags,
    pub(super) extras: Option<Box<SlotExtras>>,
}

impl_hash!(Slot {
    floats: score, distance;
    others: profile, target, class, aim, switch_ready, claiming, claim_ends, demand, waited, stance, flags, extras
});

/// A search that is owed whatever the scan interval, from the weakest reason to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Demand {
    None,
    /// The slot is new or its rules changed. Margin and cooldown still apply.
    Scan,
    /// An ability refused the held target, so it gets no head start.
    Rejected,
    /// The game asked for a pick.
    Pick,
}

impl Slot {
    /// As a lock, it keeps the slot from picking or holding any target but an ordered one.
    pub(crate) const NOBODY: Entity = Entity::DANGLING;

    /// A slot that picks by this profile.
    pub fn new(profile: ProfileId) -> Self {
        Self {
            profile,
            target: None,
            score: 0.0,
            distance: 0.0,
            class: Class::default(),
            aim: 0,
            switch_ready: Time::default(),
            claiming: false,
            claim_ends: Time::default(),
            demand: Demand::Scan,
            waited: 0,
            stance: Stance::FireAtWill,
            flags: SlotFlags::NEW,
            extras: None,
        }
    }

    /// Names the slot, for [`Selector::slot_index`](crate::Selector::slot_index).
    #[must_use]
    pub fn named(mut self, name: &str) -> Self {
        self.extras_mut().name = Some(Name::of(name));
        self.update_flags();
        self
    }

    /// Places the slot on its unit: ranges, angles and sight start from there.
    #[must_use]
    pub fn mounted(mut self, mount: Mount) -> Self {
        self.change_overrides(|overrides| overrides.mount = Some(mount));
        self
    }

    /// The profile that it picks by.
    pub fn profile(&self) -> ProfileId {
        self.profile
    }

    /// The target, as the last update left it.
    #[inline]
    pub fn target(&self) -> Option<Entity> {
        self.target
    }

    /// The target's score, from 0 to 1.
    pub fn score(&self) -> Option<f32> {
        self.target.map(|_| self.score)
    }

    /// The distance to the target, by the profile's range rule.
    pub fn distance(&self) -> Option<f32> {
        self.target.map(|_| self.distance)
    }

    /// Which of the target's [`AimPoints`](crate::AimPoints) it picked; 0 for a target that has none.
    pub fn aim_index(&self) -> Option<usize> {
        self.target.map(|_| self.aim.into())
    }

    /// Whether the target can be hit now. If not, [`why_not`](Self::why_not) says what to do about it.
    #[inline]
    pub fn can_hit(&self) -> bool {
        self.target.is_some() && self.class.has(Class::HITTABLE)
    }

    /// Why the target cannot be hit now, if there is one that cannot.
    ///
    /// The rules of a pick rule most reasons out, so only an ordered or locked target, or one picked on demand, is
    /// ever anything but too far or not yet aimed at.
    pub fn why_not(&self) -> Option<WhyNot> {
        (self.target.is_some() && !self.can_hit()).then(|| self.extras().why_not.0.unwrap_or(WhyNot::TooFar))
    }

    /// What [`set_heading`](Self::set_heading) was last given.
    pub fn heading(&self) -> Option<Vec3> {
        self.overrides()?.heading()
    }

    /// Whether it holds a claim on its target.
    pub fn has_claim(&self) -> bool {
        self.claiming
    }

    /// The lost target and where it was last seen, while the profile's memory lasts and there is no new one.
    #[inline]
    pub fn last_seen(&self) -> Option<(Entity, Vec3)> {
        self.extras().memory.filter(|_| self.target.is_none()).map(|memory| (memory.target, memory.position))
    }

    /// The forced target.
    pub fn order(&self) -> Option<Entity> {
        self.extras().order
    }

    /// Whom it picks when it has no order.
    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// Changes the profile, and scans at once.
    pub fn set_profile(&mut self, profile: ProfileId) {
        if std::mem::replace(&mut self.profile, profile) != profile {
            self.claiming = false;
            self.demand(Demand::Scan);
        }
    }

    /// Asks the next update for a pick that ignores margin, cooldown and scan interval.
    pub fn request_pick(&mut self) {
        self.demand(Demand::Pick);
    }

    /// Forces a target of any team, at any distance, until [the order ends](crate::topics::armies#orders-and-stances).
    /// See [`can_hit`](Self::can_hit) before firing.
    pub fn set_order(&mut self, target: Option<Entity>) {
        if self.order() != target {
            (self.extras_mut().order, self.extras_mut().order_timers.0) = (target, None);
            self.demand(Demand::Scan);
        } else if let Some(timers) = self.extras().order_timers.0 {
            self.extras_mut().order_timers.0 = timers.unlimited();
        }
    }

    /// As [`set_order`](Self::set_order), for this long from the next update, as for a taunt. It replaces any order.
    pub fn set_order_for(&mut self, target: Entity, time: Duration) {
        self.set_order(Some(target));
        self.extras_mut().order_timers.0 = Some(OrderTimers::lasting(Span::from_seconds(time.as_secs_f64())));
    }

    /// Says where its turret points: a direction of any length in the world's axes.
    ///
    /// Until then it points along the facing. An aim tolerance ignores its height. The mount and its arc stay with the hull.
    pub fn set_heading(&mut self, direction: impl Into<[f32; 3]>) {
        let heading = TurretHeading(direction.into().into());
        self.change_overrides(|overrides| overrides.heading.0 = Some(heading));
    }

    /// Sets whom it picks when it has no order.
    pub fn set_stance(&mut self, stance: Stance) {
        if std::mem::replace(&mut self.stance, stance) != stance {
            self.forget_attackers_but(None);
            self.demand(Demand::Scan);
        }
    }

    /// Picks and holds only targets whose centre is within `length` of `post`.
    pub fn set_leash(&mut self, post: impl Into<[f32; 3]>, length: f32) {
        self.change_overrides(|overrides| overrides.leash = Some(Leash { post: post.into().into(), length }));
    }

    /// Removes the leash.
    pub fn clear_leash(&mut self) {
        self.change_overrides(|overrides| overrides.leash = None);
    }

    /// Replaces the profile's radius, and moves its keep radius by as much. Unless the profile has a weapon
    /// range, it also replaces the maximum range of the abilities that this slot uses.
    pub fn set_radius(&mut self, radius: Option<f32>) {
        self.change_overrides(|overrides| overrides.ranges.max = radius);
    }

    /// Replaces the minimum range of the profile, and of the abilities that this slot uses.
    pub fn set_min_range(&mut self, range: Option<f32>) {
        self.change_overrides(|overrides| overrides.ranges.min = range);
    }

    /// Replaces the profile's weapon range, and the maximum range of the abilities that this slot uses.
    pub fn set_weapon_range(&mut self, range: Option<f32>) {
        self.change_overrides(|overrides| overrides.weapon_range = range);
    }

    /// Sets the camera, stick and overrides that picks are judged against.
    pub fn set_viewpoint(&mut self, viewpoint: Viewpoint) {
        self.change_overrides(|overrides| overrides.viewpoint = viewpoint);
    }

    /// Says whether the weapon could fire. One that is reloading still aims, but claims no damage or healing.
    #[inline]
    pub fn set_ready(&mut self, ready: bool) {
        self.flags.set(SlotFlags::READY, ready);
    }

    /// Replaces the damage or healing that the profile's [`Claims`](crate::Claims) expect of this slot.
    pub fn set_claim_amount(&mut self, amount: Option<f32>) {
        self.extras_mut().claim_amount = amount;
        self.update_flags();
    }

    /// Ends its claim, as when a hit has landed at once. It competes for a new one at the next update.
    pub fn release_claim(&mut self) {
        self.claiming = false;
    }

    #[inline]
    pub(crate) fn is_valid(&self) -> bool {
        self.has_only_settings()
            || self.extras().claim_amount.is_none_or(|amount| (0.0..=f32::MAX).contains(&amount))
                && self.overrides().is_none_or(SlotOverrides::is_valid)
    }

    #[inline(always)]
    pub(crate) fn is_ready(&self) -> bool {
        self.flags.has(SlotFlags::READY)
    }

    #[inline(always)]
    pub(super) fn has_only_settings(&self) -> bool {
        self.flags.has(SlotFlags::ONLY_SETTINGS)
    }

    pub(crate) fn order_timers(&self) -> OrderTimers {
        self.extras().order_timers.0.unwrap_or_default()
    }

    /// Whether it has a lock or an order.
    #[inline(always)]
    pub(crate) fn is_forced(&self) -> bool {
        self.extras().lock.is_some() | self.extras().order.is_some()
    }

    #[inline(always)]
    pub(crate) fn is_locked_on_nobody(&self) -> bool {
        !self.has_only_settings() && self.extras().lock == Some(Self::NOBODY)
    }

    /// Whether an update in which it does not scan leaves it as it is.
    #[inline(always)]
    pub(crate) fn is_idle(&self) -> bool {
        self.target.is_none()
            & (self.demand == Demand::None)
            & !self.is_forced()
            & self.extras().memory.is_none()
    }

    #[inline(always)]
    pub(crate) fn earlier_attackers(&self) -> &[Entity] {
        self.extras().earlier_attackers.as_slice()
    }

    /// Only a slot that returns fire keeps it.
    #[inline]
    pub(super) fn add_earlier_attacker(&mut self, attacker: Entity) {
        if self.stance == Stance::ReturnFire {
            let held = self.target;
            self.extras_mut().earlier_attackers.add(attacker, held);
        }
    }

    pub(super) fn forget_attackers_but(&mut self, held: Option<Entity>) {
        if let Some(extras) = &mut self.extras {
            extras.earlier_attackers.forget_all_but(held);
        }
    }

    #[inline]
    pub(crate) fn demand(&mut self, demand: Demand) {
        self.demand = self.demand.max(demand);
    }

    /// No CPU could predict which slots have any.
    #[inline]
    pub(crate) fn extras(&self) -> &SlotExtras {
        select_unpredictable(self.extras.is_some(), self.extras.as_deref(), Some(&NO_EXTRAS))
            .unwrap_or(&NO_EXTRAS)
    }

    /// Skips an idle slot, which does not read its extras.
    #[inline(always)]
    pub(crate) fn prefetch_extras(&self, is_due: bool) {
        let are_read = is_due | self.target.is_some() | !self.has_only_settings();
        prefetch_whole(select_unpredictable(are_read, self.extras(), &NO_EXTRAS));
    }

    /// Clears `ONLY_SETTINGS`, so whatever adds to the extras must use it.
    pub(crate) fn extras_mut(&mut self) -> &mut SlotExtras {
        self.flags.set(SlotFlags::ONLY_SETTINGS, false);
        self.extras.get_or_insert_default()
    }

    /// Sets `ONLY_SETTINGS` if it holds. That affects speed alone.
    pub(super) fn update_flags(&mut self) {
        let has_more =
            self.is_forced() || self.extras().memory.is_some() || self.extras().why_not.0.is_some();
        self.flags.set(SlotFlags::ONLY_SETTINGS, !has_more && self.is_valid());
    }

    #[inline]
    pub(crate) fn overrides(&self) -> Option<&SlotOverrides> {
        self.extras().overrides.as_deref()
    }

    fn change_overrides(&mut self, change: impl FnOnce(&mut SlotOverrides)) {
        change(Arc::make_mut(self.extras_mut().overrides.get_or_insert_default()));
        self.update_flags();
    }
}
