//! The settings of one weapon, and how the library's slot is given them.

use std::borrow::Cow;
use std::time::Duration;

use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use swarmlock::ProfileId;

use crate::axes::Axes;
use crate::convert::to_hecs;
use crate::mirror::LastCopied;

/// The settings of one weapon or search. Changes take effect at the next [`Select`](crate::SwarmlockSystems::Select).
#[derive(Clone, Debug, MapEntities, Reflect)]
pub struct Slot {
    /// The name of the profile that it picks by.
    pub profile: Cow<'static, str>,
    /// Whom it picks when it has no order.
    pub stance: Stance,
    /// Whether the weapon could fire. One that is reloading claims nothing. [`AutoFire`](crate::AutoFire) overrides it.
    pub ready: bool,
    /// Keeps it to the targets near a post.
    pub leash: Option<Leash>,
    /// Replaces the profile's radius.
    pub radius: Option<f32>,
    /// Replaces the minimum range of the profile and of its abilities.
    pub min_range: Option<f32>,
    /// Replaces the profile's weapon range, and the maximum range of its abilities.
    pub weapon_range: Option<f32>,
    /// Where its turret points, in the world's axes. `None` keeps the last heading, which is at first the facing.
    pub heading: Option<Vec3>,
    /// Replaces the damage or healing that the profile's [`Claims`](crate::Claims) expect of it.
    pub claim_amount: Option<f32>,
    #[entities]
    pub(super) order: Option<Entity>,
    /// Whether the order has a time, which the library keeps.
    #[reflect(ignore)]
    is_order_timed: bool,
    mount: Option<Mount>,
    #[reflect(ignore)]
    requests: Requests,
    /// Whether it has ever had one of the optional settings. Until then the library keeps no room for them.
    #[reflect(ignore)]
    has_overrides: bool,
    #[reflect(ignore)]
    last_copied: LastCopied<Identity>,
}

/// What the library's slot cannot change: the entity, the slot's number, how many slots there are, and the mount.
type Identity = (Entity, usize, usize, Option<Mount>);

/// What is asked of the next update alone.
#[derive(Clone, Copy, Debug, Default)]
struct Requests {
    order: bool,
    order_time: Option<Duration>,
    pick: bool,
    release_claim: bool,
}

/// Whom a slot picks when it has no order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum Stance {
    /// Any candidate.
    #[default]
    FireAtWill,
    /// Only candidates that have attacked its selector.
    ReturnFire,
    /// Nobody.
    HoldFire,
}

/// A slot picks and holds only targets whose centre is within `length` of `post`.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Leash {
    /// In the world.
    pub post: Vec3,
    /// In world units.
    pub length: f32,
}

/// Where a weapon sits on its unit. Ranges, angles and sight start from there.
#[derive(Clone, Copy, Debug, PartialEq, Reflect)]
pub struct Mount {
    /// Ahead, left and up.
    offset: [f32; 3],
    /// Degrees to the left of the facing, and the full width.
    arc: Option<[f32; 2]>,
}

impl Mount {
    /// This far from its unit's position, free to turn all the way round.
    pub fn at(ahead: f32, left: f32, up: f32) -> Self {
        Self { offset: [ahead, left, up], arc: None }
    }

    /// Points the weapon `left_degrees` from the unit's facing, and limits it to an arc of this full width.
    #[must_use]
    pub fn arc(self, left_degrees: f32, width_degrees: f32) -> Self {
        Self { arc: Some([left_degrees, width_degrees]), ..self }
    }

    fn to_inner(self) -> swarmlock::Mount {
        let [ahead, left, up] = self.offset;
        let mount = swarmlock::Mount::at(ahead, left, up);
        self.arc.map_or(mount, |[left, width]| mount.arc(left, width))
    }
}

impl Slot {
    /// A slot that picks by the profile of this name.
    pub fn new(profile: impl Into<Cow<'static, str>>) -> Self {
        Self {
            profile: profile.into(),
            stance: Stance::FireAtWill,
            order: None,
            is_order_timed: false,
            ready: true,
            leash: None,
            radius: None,
            min_range: None,
            weapon_range: None,
            heading: None,
            claim_amount: None,
            mount: None,
            requests: Requests::default(),
            has_overrides: false,
            last_copied: LastCopied::default(),
        }
    }

    /// Places the slot on its unit.
    #[must_use]
    pub fn mounted(self, mount: Mount) -> Self {
        Self { mount: Some(mount), ..self }
    }

    /// The ordered target, until the order ends.
    pub fn order(&self) -> Option<Entity> {
        self.order
    }

    /// Forces a target of any team, at any distance, or with `None` ends the order.
    pub fn set_order(&mut self, target: Option<Entity>) {
        (self.order, self.requests.order, self.requests.order_time) = (target, true, None);
    }

    /// Gives an order that ends after this long, as for a taunt.
    pub fn set_order_for(&mut self, target: Entity, time: Duration) {
        self.set_order(Some(target));
        self.requests.order_time = Some(time);
    }

    /// Asks for a pick that ignores margin, cooldown and scan interval.
    pub fn request_pick(&mut self) {
        self.requests.pick = true;
    }

    /// Ends its claim, as when a hit of the game's own weapon has landed at once.
    pub fn release_claim(&mut self) {
        self.requests.release_claim = true;
    }

    /// Notes where it is being copied to, and returns whether that is the same as last time.
    pub(super) fn note_identity(&mut self, entity: Entity, number: usize, count: usize) -> bool {
        self.last_copied.update((entity, number, count, self.mount))
    }

    /// Makes a new slot for the library. The time of an order is lost with the old one, so that order ends.
    pub(super) fn restart(&mut self) -> swarmlock::Slot {
        if self.is_order_timed && !self.requests.order {
            self.order = None;
        }
        let slot = swarmlock::Slot::new(ProfileId::of(&self.profile));
        self.mount.map(Mount::to_inner).into_iter().fold(slot, swarmlock::Slot::mounted)
    }

    pub(super) fn apply_to(&mut self, inner: &mut swarmlock::Slot, axes: Axes) {
        inner.set_profile(ProfileId::of(&self.profile));
        inner.set_stance(match self.stance {
            Stance::FireAtWill => swarmlock::Stance::FireAtWill,
            Stance::ReturnFire => swarmlock::Stance::ReturnFire,
            Stance::HoldFire => swarmlock::Stance::HoldFire,
        });
        inner.set_ready(self.ready);
        self.apply_overrides_to(inner, axes);

        let Requests { order, order_time, pick, release_claim } = std::mem::take(&mut self.requests);
        let target = self.order.map(to_hecs);
        if order || inner.order() != target {
            self.is_order_timed = order_time.is_some();
            match target.zip(order_time) {
                Some((target, time)) => inner.set_order_for(target, time),
                None => inner.set_order(target),
            }
        }
        if pick {
            inner.request_pick();
        }
        if release_claim {
            inner.release_claim();
        }
    }

    fn apply_overrides_to(&mut self, inner: &mut swarmlock::Slot, axes: Axes) {
        let Self { leash, radius, min_range, weapon_range, heading, claim_amount, .. } = *self;
        if let Some(heading) = heading {
            inner.set_heading(axes.without_layer(heading));
        }
        self.has_overrides |= leash.is_some() || [radius, min_range, weapon_range, claim_amount] != [None; 4];
        if self.has_overrides {
            match leash {
                Some(Leash { post, length }) => inner.set_leash(axes.without_layer(post), length),
                None => inner.clear_leash(),
            }
            inner.set_radius(radius);
            inner.set_min_range(min_range);
            inner.set_weapon_range(weapon_range);
            inner.set_claim_amount(claim_amount);
        }
    }
}
