//! A small app, and short ways to drive it.

use std::time::Duration;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_swarmlock::prelude::*;

pub const TICK: Duration = Duration::from_millis(50);

/// Each update is one fixed step. The profile `near` picks the nearest enemy within 20, with no margin.
#[derive(Deref, DerefMut)]
pub struct Game(App);

pub fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_xyz(x, y, z)
}

pub fn near() -> Profile {
    Profile::within(20.0).policy(Distance::new()).switch_margin(0.0)
}

impl Game {
    pub fn new() -> Self {
        Self::with(SwarmlockPlugin::default())
    }

    pub fn with<M>(plugins: impl bevy::app::Plugins<M>) -> Self {
        let mut game = Self(App::new());
        game.add_plugins((MinimalPlugins, plugins))
            .insert_resource(Time::<Fixed>::from_duration(TICK))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        game.targeting().add_profile("near", near()).unwrap();
        // No time passes in the first.
        game.update();
        game
    }

    pub fn ticks(&mut self, count: usize) {
        (0..count).for_each(|_| self.update());
    }

    pub fn targeting(&mut self) -> Mut<'_, Targeting> {
        self.world_mut().resource_mut()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    /// A selector of team 1 at the origin.
    pub fn elf(&mut self, profile: &'static str) -> Entity {
        self.spawn((Team(1), Selector::new(profile)))
    }

    /// A target of team 2 with a health of 100.
    pub fn orc(&mut self, transform: Transform) -> Entity {
        self.spawn((transform, Team(2), Health::full(100.0)))
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.world().get(entity).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        &mut self,
        entity: Entity,
    ) -> Mut<'_, C> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn target(&self, selector: Entity) -> Option<Entity> {
        self.get::<Target>(selector).get()
    }

    /// Ticks once, and gives the target.
    pub fn pick(&mut self, selector: Entity) -> Option<Entity> {
        self.update();
        self.target(selector)
    }

    /// Whether a tick sets off `Changed` for the component.
    pub fn tick_changes<C: Component>(&mut self, entity: Entity) -> bool {
        let last_change = |game: &Self| game.world().entity(entity).get_change_ticks::<C>().unwrap().changed;
        let before = last_change(self);
        self.world_mut().increment_change_tick();
        self.update();
        last_change(self) != before
    }

    pub fn write(&mut self, message: impl Message) {
        self.world_mut().write_message(message);
    }

    /// Takes those of the last two ticks that were not taken yet.
    pub fn messages<M: Message>(&mut self) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().drain().collect()
    }

    pub fn run<T: 'static, M>(&mut self, system: impl IntoSystem<(), T, M>) -> T {
        self.world_mut().run_system_once(system).unwrap()
    }
}
