//! The components that describe an entity. Each stands for the library's component of the same name.

use bevy_app::App;
use bevy_derive::{Deref, DerefMut};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::prelude::*;

use crate::axes::Axes;
use crate::convert::{to_hecs, to_vec3};
use crate::mirror::{Mirrored, add_copy_both_ways, add_copy_in};

/// A team, from 0 to 63. Teams are hostile until [told otherwise](crate::Targeting::set_relation).
#[derive(Component, Clone, Copy, Eq, Hash, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored, Targetable)]
pub struct Team(pub u8);

/// Whether selectors may pick this entity. A [`Team`] adds it, as true.
#[derive(Component, Clone, Copy, Eq, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Targetable(pub bool);

/// A stable id that breaks ties, staggers scans and orders messages, in place of the entity's index.
#[derive(Component, Clone, Copy, Eq, Hash, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Key(pub u64);

/// The teams that can see this entity; bit `n` is team `n`. Without one, all see it.
#[derive(Component, Clone, Copy, Eq, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct SeenBy(pub u64);

/// Four numbers of the game's own, such as threat or cost, for the [`Value`](crate::Value) policy.
#[derive(Component, Clone, Copy, Default, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Values(pub [f32; 4]);

/// What must be dealt on top of health. Damage that is [`shield_first`](crate::Effect::shield_first) takes from it.
#[derive(Component, Clone, Copy, Default, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Shield(pub f32);

/// How many attackers of one team fit around this entity, in place of their profile's number.
#[derive(Component, Clone, Copy, Eq, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct AttackerCap(pub u32);

/// The part of the map that an entity is in, for [`Profile::same_region`](crate::Profile::same_region).
#[derive(Component, Clone, Copy, Eq, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Region(pub u16);

/// World units a second, for the [`Lead`](crate::Lead) policy. Only a [`Director`](crate::Director) moves by it.
#[derive(Component, Clone, Copy, Default, Deref, DerefMut, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Velocity(pub Vec3);

/// Where sight starts, as an offset from the position along the world's axes.
#[derive(Component, Clone, Copy, Default, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Eyes(pub Vec3);

/// A second position, such as a physics stand-in's, for the ranges of abilities.
#[derive(Component, Clone, Copy, Default, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct ActorPosition(pub Vec3);

/// The size of an entity, for ranges from edge to edge. A `Transform`'s scale does not change it.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
#[non_exhaustive]
pub enum Body {
    /// A sphere or a circle of this radius.
    Round(f32),
    /// A box that reaches this far from its centre along each world axis, unless it [`Turns`].
    Box(Vec3),
}

/// Turns a box [`Body`] with the entity on the ground plane. The box's x then lies along the facing.
#[derive(Component, Clone, Copy, Default, Eq, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Turns;

/// Those who attack this ward count as attackers of this entity's [`Selector`](crate::Selector).
#[derive(Component, Clone, Copy, Eq, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Guard(#[entities] pub Entity);

/// Scales every cast of this entity, for upgrades and haste.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct CastScale {
    /// Multiplies what effects add, and what slots claim. At least 0.
    pub effects: f32,
    /// Divides cooldowns and wind-ups. Above 0.
    pub rate: f32,
}

/// What kind of thing this is, such as `air` or `building`.
#[derive(Component, Clone, Default, Deref, DerefMut, Debug, PartialEq, Reflect)]
#[reflect(opaque)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Categories(swarmlock::Categories);

/// Labels that come and go, such as `stunned`. Abilities add and remove them too.
#[derive(Component, Clone, Default, Deref, DerefMut, Debug, PartialEq, Reflect)]
#[reflect(opaque)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Tags(swarmlock::Tags);

/// Where an entity is aimed at and looked for. Without one, that is its position.
#[derive(Component, Clone, Default, Deref, DerefMut, Debug, PartialEq, Reflect)]
#[reflect(opaque)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct AimPoints(swarmlock::AimPoints);

/// For [`DirectorSettings::team`](crate::DirectorSettings::team).
impl From<Team> for swarmlock::Team {
    fn from(team: Team) -> Self {
        Self(team.0)
    }
}

impl Default for Targetable {
    fn default() -> Self {
        Self(true)
    }
}

impl SeenBy {
    /// Seen by these teams alone. Include its own.
    pub fn teams(teams: impl IntoIterator<Item = Team>) -> Self {
        Self(swarmlock::SeenBy::teams(teams.into_iter().map(Team::into)).0)
    }
}

impl Body {
    fn to_inner(self) -> swarmlock::Body {
        match self {
            Self::Round(radius) => swarmlock::Body::round(radius),
            Self::Box(half_size) => swarmlock::Body::boxed(half_size),
        }
    }

    fn from_inner(body: &swarmlock::Body) -> Self {
        let half_size = to_vec3(body.half_size());
        if half_size == Vec3::ZERO { Self::Round(body.radius()) } else { Self::Box(half_size) }
    }
}

impl CastScale {
    pub(crate) fn to_inner(self) -> swarmlock::CastScale {
        swarmlock::CastScale::new(self.effects, self.rate)
    }
}

impl Categories {
    /// The set of these names. They need no registering.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(swarmlock::Categories::new(names))
    }
}

impl Tags {
    /// The set of these names. They need no registering.
    pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self(swarmlock::Tags::new(names))
    }
}

impl AimPoints {
    /// Up to 256 offsets from the entity's position, along the world's axes.
    pub fn offsets(offsets: impl IntoIterator<Item = Vec3>) -> Self {
        Self(swarmlock::AimPoints::offsets(offsets))
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<(Team, Targetable, Key, SeenBy, Values, Shield, AttackerCap, Region, Velocity)>()
        .register_type::<(Eyes, ActorPosition, Body, Turns, Guard, CastScale, Categories, Tags, AimPoints)>();
    let axes = *app.world().resource::<Axes>();
    add_copy_in(app, |it: &SeenBy| swarmlock::SeenBy(it.0));
    add_copy_in(app, |it: &Values| swarmlock::Values(it.0));
    add_copy_in(app, |it: &AttackerCap| swarmlock::AttackerCap(it.0));
    add_copy_in(app, |it: &Region| swarmlock::Region(it.0));
    add_copy_in(app, |it: &Eyes| swarmlock::Eyes::new(it.0));
    add_copy_in(app, move |it: &ActorPosition| swarmlock::ActorPosition::new(axes.without_layer(it.0)));
    add_copy_in(app, |_: &Turns| swarmlock::Turns);
    add_copy_in(app, |it: &Guard| swarmlock::Guard(to_hecs(it.0)));
    add_copy_in(app, |it: &CastScale| it.to_inner());
    add_copy_in(app, |it: &Categories| it.0.clone());
    add_copy_in(app, |it: &AimPoints| it.0.clone());

    // Abilities or the director write these.
    add_copy_both_ways(app, |it: &Team| swarmlock::Team::from(*it), |it| Team(it.0));
    add_copy_both_ways(app, |it: &Targetable| swarmlock::Targetable(it.0), |it| Targetable(it.0));
    add_copy_both_ways(app, |it: &Key| swarmlock::Key(it.0), |it| Key(it.0));
    add_copy_both_ways(app, |it: &Shield| swarmlock::Shield(it.0), |it| Shield(it.0));
    add_copy_both_ways(app, |it: &Velocity| swarmlock::Velocity::new(it.0), |it| Velocity(to_vec3(it.0)));
    add_copy_both_ways(app, |it: &Body| it.to_inner(), Body::from_inner);
    add_copy_both_ways(app, |it: &Tags| it.0.clone(), |it| Tags(it.clone()));
}
