//! A game of the library's benchmarks, played through the plugin.

use bevy::prelude::*;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{Eyes, Key, Relation, SeenBy, Values};
use swarmlock::Checksum;
use swarmlock_benches::games::churn::{Change, Churn};
use swarmlock_benches::games::{EYE_HEIGHT, Game, SCAN_PERIOD, Session, TICK, hash_pick, profiles};

pub struct InBevy<'a> {
    game: &'a Game,
    /// Taken out of its `App`, which cannot be sent to the runner's thread.
    world: World,
    /// By key.
    entities: Vec<Entity>,
    churn: Churn<'a>,
}

impl<'a> InBevy<'a> {
    pub fn new(game: &'a Game) -> Self {
        let mut world = std::mem::take(App::new().add_plugins(SwarmlockPlugin::new_z_up()).world_mut());
        let mut targeting = world.resource_mut::<Targeting>();
        targeting.set_sight_grid(game.terrain.clone());
        for [a, b] in profiles::ALLIES {
            targeting.set_relation(Team(a), Team(b), Relation::Friendly).unwrap();
        }
        for (name, profile) in profiles::in_use(game, SCAN_PERIOD) {
            targeting.add_profile(&name, profile).unwrap();
        }
        let mut this = Self { game, world, entities: Vec::new(), churn: Churn::new(game) };
        let units = this.churn.first_units();
        this.entities = units.into_iter().map(|(number, health)| this.spawn(number, health)).collect();
        this
    }

    fn spawn(&mut self, number: usize, health: f32) -> Entity {
        let unit = &self.game.units[number];
        let mut entity = self.world.spawn((
            Transform::from_translation(unit.position.to_array().into()),
            (Team(unit.team), Key(number as u64), Targetable(unit.targetable)),
            Health { current: health, max: 100.0 },
            Categories::new(profiles::names(unit.categories)),
            Body::Round(unit.radius),
            Values([unit.value, 0.0, 0.0, 0.0]),
        ));
        if self.game.fog {
            entity.insert(SeenBy(15));
        }
        if self.game.terrain.is_some() {
            entity.insert(Eyes(Vec3::Z * EYE_HEIGHT));
        }
        let mut slots = unit.weapons.iter().map(|weapon| Slot::new(weapon.to_string()));
        if let Some(first) = slots.next() {
            entity.insert(slots.fold(Selector::from(first), Selector::with_slot));
        }
        entity.id()
    }
}

impl Session for InBevy<'_> {
    /// As in the library's game, every transform is written, even a building's.
    fn advance(&mut self) {
        let (step, changes) = self.churn.advance();
        for (mut transform, key) in self.world.query::<(&mut Transform, &Key)>().iter_mut(&mut self.world) {
            let travel = self.game.units[key.0 as usize].velocity * step;
            transform.translation += Vec3::new(travel.x, travel.y, 0.0);
        }
        for (number, change) in changes {
            let mut entity = self.world.entity_mut(self.entities[number]);
            match change {
                Change::Replaced(health) => {
                    entity.despawn();
                    self.entities[number] = self.spawn(number, health);
                }
                Change::Hurt(health, seen_by) => {
                    entity.get_mut::<Health>().unwrap().current = health;
                    if let Some(teams) = seen_by {
                        entity.get_mut::<SeenBy>().unwrap().0 = teams;
                    }
                }
            }
        }
        self.world.resource_mut::<Time>().advance_by(TICK);
    }

    /// `First` drops old messages.
    fn tick(&mut self) {
        self.world.run_schedule(First);
        self.world.run_schedule(FixedUpdate);
        self.world.clear_trackers();
    }

    fn hash_into(&self, checksum: &mut Checksum) {
        for (&entity, unit) in self.entities.iter().zip(&self.game.units) {
            for slot in 0..unit.weapons.len() {
                let target = self.world.get::<Target>(entity).unwrap().of_slot(slot);
                hash_pick(target.map(|target| self.world.get::<Key>(target).unwrap().0), checksum);
            }
        }
    }
}
