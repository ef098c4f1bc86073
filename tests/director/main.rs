//! The director, through the public API.

mod activation;
mod cost;
mod damage;
mod horde;
mod learner;
mod properties;
#[cfg(feature = "serde")]
mod saves;
mod selection;
mod settings;
mod spawning;

use std::time::Duration;

use swarmlock::glam::Vec3;
use swarmlock::hecs::{Component, Entity, World};
use swarmlock::{Beat, Director, DirectorReport, DirectorSettings, Health, Pose, SpawnSpread, Targeting, Up};

struct Game {
    world: World,
    targeting: Targeting,
    director: Director,
}

impl Game {
    fn new(settings: DirectorSettings) -> Self {
        Self {
            world: World::new(),
            targeting: Targeting::new(Up::Z),
            director: Director::new(settings).unwrap(),
        }
    }

    fn beat(&mut self) -> DirectorReport {
        self.director.beat(&mut self.world, &self.targeting)
    }

    fn beat_with(&mut self, beat: Beat<'_>) -> DirectorReport {
        self.director.beat_with(&mut self.world, &self.targeting, beat)
    }

    fn update(&mut self, seconds: f64) -> DirectorReport {
        self.director.update(&mut self.world, &self.targeting, Duration::from_secs_f64(seconds))
    }

    fn hurt(&mut self, target: Entity, amount: f32) {
        self.world.get::<&mut Health>(target).unwrap().current -= amount;
    }

    fn kill(&mut self, target: Entity) -> DirectorReport {
        self.hurt(target, 1e6);
        self.update(0.0)
    }

    fn get<T: Component + Clone>(&self, entity: Entity) -> T {
        T::clone(&self.world.get::<&T>(entity).unwrap())
    }

    fn position(&self, entity: Entity) -> Vec3 {
        self.get::<Pose>(entity).position
    }

    fn area_of(&self, entity: Entity) -> u32 {
        self.director.target(entity).unwrap().area
    }

    /// Sorted.
    fn areas_of(&self, entities: &[Entity]) -> Vec<u32> {
        let mut areas: Vec<_> = entities.iter().map(|&entity| self.area_of(entity)).collect();
        areas.sort_unstable();
        areas
    }

    fn recent_areas(&self) -> Vec<u32> {
        let areas = (0..).map_while(|number| Some((number, self.director.area(number)?)));
        areas.filter(|(_, area)| area.recent).map(|(number, _)| number).collect()
    }
}

/// A floor about the origin, with a grid of areas one unit apart, on which default targets just touch.
fn grid(columns: u32, rows: u32) -> DirectorSettings {
    DirectorSettings::new([0.0; 3], [columns as f32, rows as f32, 0.0], 1.0).spread(SpawnSpread::Grid)
}
