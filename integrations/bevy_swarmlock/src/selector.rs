//! The component that makes an entity pick targets, and the copying of its settings.

use std::borrow::Cow;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy_app::App;
use bevy_ecs::entity::{EntityHashSet, MapEntities};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;
use swarmlock::ProfileId;

use crate::convert::{to_bevy, to_hecs};
use crate::mirror::{Changes, CopiedTo, Mirrored, add_copy_in_system};
use crate::target::{StaleTargets, Target};
use crate::targeting::Targeting;

/// Picks a [`Target`] for each of its [`Slot`]s, such as weapons.
///
/// It dereferences to its first slot. Changing a setting keeps the targets; replacing a slot starts all afresh.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[require(Mirrored, Target)]
pub struct Selector {
    #[entities]
    first: Slot,
    #[entities]
    others: Vec<Slot>,
}

/// The settings of one weapon or search. Changes take effect at the next [`Select`](crate::SwarmlockSystems::Select).
#[derive(Clone, Debug, MapEntities, Reflect)]
pub struct Slot {
    /// The name of the profile that it picks by.
    pub profile: Cow<'static, str>,
    /// Whom it picks when it has no order.
    pub stance: Stance,
    /// Forces a target of any team, at any distance. It goes back to `None` when the order ends.
    #[entities]
    pub order: Option<Entity>,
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
    mount: Option<Mount>,
    #[reflect(ignore)]
    requests: Requests,
    /// Whether it has ever had one of the optional settings. Until then the library keeps no room for them.
    #[reflect(ignore)]
    has_overrides: bool,
    #[reflect(ignore)]
    copied_to: CopiedTo,
}

/// What is asked of the next update alone.
#[derive(Clone, Copy, Debug, Default)]
struct Requests {
    timed_order: Option<(Entity, Duration)>,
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

impl Selector {
    /// With one slot, which picks by the profile of this name.
    pub fn new(profile: impl Into<Cow<'static, str>>) -> Self {
        Slot::new(profile).into()
    }

    /// Adds a slot. Slots are numbered from 0, in the order of adding, and there may be 32.
    #[must_use]
    pub fn with_slot(mut self, slot: Slot) -> Self {
        self.others.push(slot);
        self
    }

    /// All slots, in order.
    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        std::iter::once(&self.first).chain(&self.others)
    }

    /// All slots, in order, to change.
    pub fn slots_mut(&mut self) -> impl Iterator<Item = &mut Slot> {
        std::iter::once(&mut self.first).chain(&mut self.others)
    }

    /// The slot with this number, to change.
    pub fn slot_mut(&mut self, number: usize) -> Option<&mut Slot> {
        self.slots_mut().nth(number)
    }

    fn new_inner(&self) -> swarmlock::Selector {
        self.others
            .iter()
            .map(Slot::new_inner)
            .fold(self.first.new_inner().into(), swarmlock::Selector::with_slot)
    }
}

impl From<Slot> for Selector {
    fn from(first: Slot) -> Self {
        Self { first, others: Vec::new() }
    }
}

impl Deref for Selector {
    type Target = Slot;

    fn deref(&self) -> &Slot {
        &self.first
    }
}

impl DerefMut for Selector {
    fn deref_mut(&mut self) -> &mut Slot {
        &mut self.first
    }
}

impl Slot {
    /// A slot that picks by the profile of this name.
    pub fn new(profile: impl Into<Cow<'static, str>>) -> Self {
        Self {
            profile: profile.into(),
            stance: Stance::FireAtWill,
            order: None,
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
            copied_to: CopiedTo::default(),
        }
    }

    /// Places the slot on its unit.
    #[must_use]
    pub fn mounted(self, mount: Mount) -> Self {
        Self { mount: Some(mount), ..self }
    }

    /// Gives an [`order`](Self::order) that ends after this long, as for a taunt.
    pub fn order_for(&mut self, target: Entity, time: Duration) {
        (self.order, self.requests.timed_order) = (Some(target), Some((target, time)));
    }

    /// Asks for a pick that ignores margin, cooldown and scan interval.
    pub fn request_pick(&mut self) {
        self.requests.pick = true;
    }

    /// Ends its claim, as when a hit of the game's own weapon has landed at once.
    pub fn release_claim(&mut self) {
        self.requests.release_claim = true;
    }

    fn new_inner(&self) -> swarmlock::Slot {
        let slot = swarmlock::Slot::new(ProfileId::of(&self.profile));
        self.mount.map(Mount::to_inner).into_iter().fold(slot, swarmlock::Slot::mounted)
    }

    fn apply_to(&mut self, inner: &mut swarmlock::Slot) {
        inner.set_profile(ProfileId::of(&self.profile));
        inner.set_stance(match self.stance {
            Stance::FireAtWill => swarmlock::Stance::FireAtWill,
            Stance::ReturnFire => swarmlock::Stance::ReturnFire,
            Stance::HoldFire => swarmlock::Stance::HoldFire,
        });
        inner.set_ready(self.ready);
        self.apply_overrides_to(inner);

        let Requests { timed_order, pick, release_claim } = std::mem::take(&mut self.requests);
        if let Some((target, time)) = timed_order.filter(|(target, _)| self.order == Some(*target)) {
            inner.set_order_for(to_hecs(target), time);
        } else if inner.order() != self.order.map(to_hecs) {
            inner.set_order(self.order.map(to_hecs));
        }
        if pick {
            inner.request_pick();
        }
        if release_claim {
            inner.release_claim();
        }
    }

    fn apply_overrides_to(&mut self, inner: &mut swarmlock::Slot) {
        let Self { leash, radius, min_range, weapon_range, heading, claim_amount, .. } = *self;
        if let Some(heading) = heading {
            inner.set_heading(heading);
        }
        self.has_overrides |= leash.is_some() || [radius, min_range, weapon_range, claim_amount] != [None; 4];
        if self.has_overrides {
            match leash {
                Some(Leash { post, length }) => inner.set_leash(post, length),
                None => inner.clear_leash(),
            }
            inner.set_radius(radius);
            inner.set_min_range(min_range);
            inner.set_weapon_range(weapon_range);
            inner.set_claim_amount(claim_amount);
        }
    }
}

/// The selectors that may have an order, so that only they are checked for its end.
#[derive(Resource, Default)]
pub(crate) struct Ordered(EntityHashSet);

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Selector>().init_resource::<Ordered>();
    add_copy_in_system::<Selector, _>(app, copy_selectors);
}

fn copy_selectors(
    mut changes: Changes<Selector>,
    mut ordered: ResMut<Ordered>,
    mut stale: ResMut<StaleTargets>,
) {
    stale.0.extend_from_slice(changes.removed());
    changes.copy(|entity, selector, column| {
        let mut is_same = true;
        for (number, slot) in selector.slots_mut().enumerate() {
            is_same &= slot.copied_to.update(entity, number);
        }
        let inner = column.get_or_renew(entity, is_same, || {
            stale.0.push(entity);
            selector.new_inner()
        });
        selector.slots_mut().zip(inner.slots_mut()).for_each(|(slot, inner)| slot.apply_to(inner));
        if selector.slots().any(|slot| slot.order.is_some()) {
            ordered.0.insert(entity);
        }
    });
}

pub(crate) fn clear_ended_orders(
    mut ordered: ResMut<Ordered>,
    targeting: Res<Targeting>,
    mut selectors: Query<&mut Selector>,
) {
    let inners = targeting.mirror.world.view::<&swarmlock::Selector>();
    ordered.0.retain(|&entity| {
        let (Some(inner), Ok(mut selector)) = (inners.get(to_hecs(entity)), selectors.get_mut(entity)) else {
            return false;
        };
        let orders = || inner.slots().map(|slot| slot.order().map(to_bevy));
        if !selector.slots().map(|slot| slot.order).eq(orders()) {
            selector.slots_mut().zip(orders()).for_each(|(slot, order)| slot.order = order);
        }
        orders().any(|order| order.is_some())
    });
}
