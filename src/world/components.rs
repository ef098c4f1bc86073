//! Ready-made components that describe an entity to every module.

use glam::Vec3;
use hecs::{Entity, World};

use crate::base::{Name, NameSet, impl_hash};
use crate::rules::{Side, Team};

/// Component: position and facing, for games with no transform of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Pose {
    /// In world units.
    pub position: Vec3,
    /// A direction of any length.
    pub facing: Vec3,
}

impl_hash!(Pose { floats: position, facing });

impl Pose {
    /// Facing +x.
    pub fn at(position: impl Into<[f32; 3]>) -> Self {
        Self { position: position.into().into(), facing: Vec3::X }
    }

    /// At z = 0 and facing +x, for 2D games, which use [`Up::Z`](crate::Up::Z).
    pub fn at_2d(position: impl Into<[f32; 2]>) -> Self {
        let [x, y] = position.into();
        Self::at([x, y, 0.0])
    }

    /// Turned toward `direction`.
    #[must_use]
    pub fn facing(self, direction: impl Into<[f32; 3]>) -> Self {
        Self { facing: direction.into().into(), ..self }
    }

    /// Turned toward `direction` in a 2D game.
    #[must_use]
    pub fn facing_2d(self, direction: impl Into<[f32; 2]>) -> Self {
        let [x, y] = direction.into();
        self.facing([x, y, 0.0])
    }

    /// Sets the position from an array or any glam version's vector.
    // Named `set_position`, it would hide the method of `WritePose`, and calls with `.into()` would not compile.
    pub fn move_to(&mut self, position: impl Into<[f32; 3]>) {
        self.position = position.into().into();
    }

    /// Sets the facing from an array or any glam version's vector.
    pub fn turn_to(&mut self, direction: impl Into<[f32; 3]>) {
        self.facing = direction.into().into();
    }
}

/// Component: health, for games with none of their own. An entity without health is alive and unhurt.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Health {
    /// Dead at 0 or below.
    pub current: f32,
    /// Full health.
    pub max: f32,
}

impl_hash!(Health { floats: current, max });

impl Health {
    /// `current` out of `max`.
    pub const fn new(current: f32, max: f32) -> Self {
        Self { current, max }
    }

    /// Unhurt.
    pub const fn full(max: f32) -> Self {
        Self::new(max, max)
    }

    /// Whether health is above 0.
    pub fn is_alive(&self) -> bool {
        self.current > 0.0
    }
}

/// Component: lets selectors pick this entity. On by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Targetable(pub bool);

impl Default for Targetable {
    fn default() -> Self {
        Self(true)
    }
}

/// Component: a stable id that breaks ties, staggers scans and orders events, in place of the entity's id.
///
/// Lockstep games should give every entity a different one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Key(pub u64);

impl Key {
    #[inline]
    pub(crate) fn or_id(key: Option<Self>, entity: hecs::Entity) -> u64 {
        key.map_or(entity.id().into(), |key| key.0)
    }

    pub(crate) fn of(world: &World, entity: Entity) -> u64 {
        Self::or_id(world.get::<&Self>(entity).ok().map(|key| *key), entity)
    }
}

/// Component: the teams that can see this entity. To the others it is as if despawned.
///
/// Without one, all see it. It hides nothing from the teamless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SeenBy(
    /// Bit `n` is team `n`.
    pub u64,
);

impl SeenBy {
    /// Seen by these teams alone. Include its own.
    pub fn teams(teams: impl IntoIterator<Item = Team>) -> Self {
        Self(teams.into_iter().filter(|team| team.is_valid()).fold(0, |mask, team| mask | 1 << team.0))
    }
}

/// Component: four numbers of the game's own, such as threat or cost, for the [`Value`](crate::Value) policy.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Values(pub [f32; 4]);

impl_hash!(Values);

/// Component: what must be dealt on top of health, for overkill prevention. Only damage that is
/// [`shield_first`](crate::Effect::shield_first) takes from it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shield(pub f32);

impl_hash!(Shield);

/// Component: how many attackers of one team fit around this entity, in place of their profile's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AttackerCap(pub u32);

/// Component: the part of the map that an entity is in, such as an island, for
/// [`Profile::same_region`](crate::Profile::same_region). An entity without one is in every region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Region(pub u16);

macro_rules! vector_component {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(pub Vec3);

        impl_hash!($name);

        impl $name {
            /// From an array or any glam version's vector.
            pub fn new(vector: impl Into<[f32; 3]>) -> Self {
                Self(vector.into().into())
            }

            /// Sets it from an array or any glam version's vector.
            pub fn set(&mut self, vector: impl Into<[f32; 3]>) {
                *self = Self::new(vector);
            }
        }
    };
}

vector_component! {
    /// Component: world units a second, for the [`Lead`](crate::Lead) policy.
    Velocity
}

vector_component! {
    /// Component: where sight starts, as an offset from the position along the world's axes.
    Eyes
}

vector_component! {
    /// Component: a second position, such as a rendered or physics stand-in's, for the ranges of abilities.
    ActorPosition
}

macro_rules! name_set_component {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(pub(crate) NameSet);

        impl $name {
            /// The set of these names. They need no registering.
            pub fn new(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
                Self(NameSet::of(names))
            }

            /// Whether `name` is in the set.
            pub fn contains(&self, name: &str) -> bool {
                self.0.contains(Name::of(name))
            }

            /// Adds `name`.
            pub fn insert(&mut self, name: &str) {
                self.0.insert(Name::remember(name));
            }

            /// Removes `name`.
            pub fn remove(&mut self, name: &str) {
                self.0.remove(Name::of(name));
            }
        }
    };
}

name_set_component! {
    /// Component: what kind of thing this is, such as `air`, `building` or an armour class.
    Categories
}

name_set_component! {
    /// Component: labels that come and go, such as `stunned` or `decoy`, for conditions and abilities.
    Tags
}

pub(crate) fn is_visible(world: &World, entity: Entity, side: Side) -> bool {
    world
        .entity(entity)
        .is_ok_and(|entity| entity.get::<&SeenBy>().is_none_or(|seen_by| side.sees(seen_by.0)))
}
