//! Health: the ready-made component, and the game's own.

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use swarmlock::{ReadHealth, WriteHealth};

use crate::mirror::{Mirrored, add_copy_both_ways, add_copy_in, add_copy_out};
use crate::targeting::Targeting;

/// Health, for games with [none of their own](HealthAppExt). An entity without health is alive and unhurt.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Mirrored)]
pub struct Health {
    /// Dead at 0 or below. The dead are not despawned, except by their [`Director`](crate::Director).
    pub current: f32,
    /// Full health.
    pub max: f32,
}

impl Health {
    /// Unhurt.
    pub const fn full(max: f32) -> Self {
        Self { current: max, max }
    }

    /// Whether health is above 0.
    pub fn is_alive(&self) -> bool {
        self.to_inner().is_alive()
    }

    fn to_inner(self) -> swarmlock::Health {
        swarmlock::Health::new(self.current, self.max)
    }
}

/// Registers a health component of the game's own, which wins over a [`Health`].
///
/// Call one of these for each type, after adding the [`SwarmlockPlugin`](crate::SwarmlockPlugin).
pub trait HealthAppExt {
    /// For picking and checks alone.
    fn read_health<T: Component<Mutability = Mutable> + Clone + ReadHealth>(&mut self) -> &mut Self;

    /// Also lets abilities and directors change it.
    fn write_health<T: Component<Mutability = Mutable> + Clone + PartialEq + WriteHealth>(
        &mut self,
    ) -> &mut Self;
}

impl HealthAppExt for App {
    fn read_health<T: Component<Mutability = Mutable> + Clone + ReadHealth>(&mut self) -> &mut Self {
        Targeting::of(self).inner.read_health::<T>();
        add_copy_in(self, T::clone);
        self
    }

    fn write_health<T: Component<Mutability = Mutable> + Clone + PartialEq + WriteHealth>(
        &mut self,
    ) -> &mut Self {
        Targeting::of(self.read_health::<T>()).inner.write_health::<T>();
        add_copy_out(self, T::eq, T::clone);
        self
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Health>();
    add_copy_both_ways(app, |it: &Health| it.to_inner(), |it| Health { current: it.current, max: it.max });
}
