//! Moves the units, replaces the dead, shifts the fog and gives orders.

use std::collections::VecDeque;
use std::hash::Hash;

use swarmlock::glam::Vec2;
use swarmlock::hecs::{Entity, EntityBuilder, World};
use swarmlock::{Checksum, Key, SeenBy, Selector, Team};

use super::by_hand::{ByHand, Guns};
use super::units::{Shot, Transform, Vitals, turrets};
use super::with_swarmlock;
use crate::games::by_hand::Kind;
use crate::games::profiles;
use crate::games::scenes::{Game, PLATOON, Random, TICK, step};
use crate::games::session::{Session, Side, System, hash_pick};

/// Each unit is replaced once in the first ticks, so that weapons do not go on firing in volleys.
const STAGGER_TICKS: u32 = 23;
/// The dead are replaced within this many ticks.
const CORPSE_TICKS: u32 = 4;
/// An order is cancelled after this many ticks, unless it has ended by itself.
const ORDER_TICKS: u32 = 20;

pub struct Frontline<'a> {
    game: &'a Game,
    system: System<ByHand>,
    world: World,
    /// By key.
    entities: Vec<Entity>,
    /// The tick at which each order is cancelled, and who has it.
    orders: VecDeque<(u32, Entity)>,
    /// Respawning has numbers of its own, so that fog and orders do not depend on who has died.
    random: Random,
    spawn_random: Random,
    tick: u32,
}

/// A weapon and its target, by keys.
#[derive(Debug, PartialEq)]
pub struct Pick {
    pub unit: u64,
    pub slot: usize,
    pub target: Option<u64>,
}

impl<'a> Frontline<'a> {
    pub fn new(game: &'a Game, side: Side, period: u32) -> Self {
        let system = match side {
            Side::Swarmlock => System::Swarmlock(Box::new(with_swarmlock::targeting(game, period))),
            Side::ByHand => System::ByHand(Box::new(ByHand::new(game.size, game.terrain.clone(), period))),
        };
        let mut this = Self {
            game,
            system,
            world: World::new(),
            entities: Vec::new(),
            orders: VecDeque::new(),
            random: Random(7),
            spawn_random: Random(8),
            tick: 0,
        };
        this.entities = (0..game.units.len()).map(|number| this.spawn(number)).collect();
        this
    }

    fn spawn(&mut self, number: usize) -> Entity {
        let (unit, mut builder) = (&self.game.units[number], EntityBuilder::new());
        // Most face the enemy's half of the map.
        let forward = Vec2::X * (1.0 - 2.0 * f32::from(unit.team % 2)) * 3.0 + unit.velocity;
        builder.add(Transform { translation: unit.position, forward });
        builder.add(Vitals { points: (20.0 + 80.0 * self.spawn_random.next()).round(), max: 100.0 });
        builder.add(Team(unit.team)).add(Key(number as u64)).add(SeenBy(15));
        let turrets = turrets(unit, number);
        if let System::Swarmlock(_) = self.system {
            profiles::describe(self.game, unit, &mut builder);
            with_swarmlock::arm(turrets, &mut builder);
        } else {
            builder.add(Kind::of(unit));
            if !turrets.is_empty() {
                builder.add(Guns::new(turrets));
            }
        }
        self.world.spawn(builder.build())
    }

    fn below(&mut self, count: usize) -> usize {
        (self.random.next() * count as f32) as usize
    }

    fn move_units(&mut self) {
        let step = step(self.tick);
        for (transform, key) in self.world.query_mut::<(&mut Transform, &Key)>() {
            transform.translation += (self.game.units[key.0 as usize].velocity * step).extend(0.0);
        }
    }

    fn replace_units(&mut self) {
        for number in 0..self.entities.len() {
            let (entity, phase) = (self.entities[number], number as u32 + self.tick);
            let is_staggered = self.tick <= STAGGER_TICKS && phase.is_multiple_of(STAGGER_TICKS);
            if is_staggered || phase.is_multiple_of(CORPSE_TICKS) && self.health(entity) == 0.0 {
                self.world.despawn(entity).unwrap();
                self.entities[number] = self.spawn(number);
            }
        }
    }

    fn shift_fog(&mut self) {
        for _ in 0..self.entities.len() / 50 {
            let number = self.below(self.entities.len());
            let teams = self.random.seen_by(&self.game.units[number]);
            self.world.get::<&mut SeenBy>(self.entities[number]).unwrap().0 = teams;
        }
    }

    /// Each tick, 1 unit in 1,000 is sent at someone in the opposing platoon, however far away that is.
    fn give_orders(&mut self) {
        while let Some(&(ends, unit)) = self.orders.front()
            && ends <= self.tick
        {
            self.orders.pop_front();
            self.set_order(unit, None);
        }
        for _ in 0..self.entities.len().div_ceil(1000) {
            let number = self.below(self.entities.len());
            let target = ((number / PLATOON) ^ 1) * PLATOON + self.below(PLATOON);
            self.set_order(self.entities[number], Some(self.entities[target]));
            self.orders.push_back((self.tick + ORDER_TICKS, self.entities[number]));
        }
    }

    fn set_order(&mut self, unit: Entity, target: Option<Entity>) {
        if let Ok(selector) = self.world.query_one_mut::<&mut Selector>(unit) {
            selector.slots_mut().for_each(|slot| slot.set_order(target));
        } else if let Ok(guns) = self.world.query_one_mut::<&mut Guns>(unit) {
            guns.set_order(target);
        }
    }

    fn key(&self, entity: Entity) -> u64 {
        self.world.get::<&Key>(entity).unwrap().0
    }

    fn health(&self, entity: Entity) -> f32 {
        self.world.get::<&Vitals>(entity).unwrap().points
    }

    pub fn picks(&self) -> Vec<Pick> {
        let mut picks = Vec::new();
        for (number, (entity, unit)) in self.entities.iter().zip(&self.game.units).enumerate() {
            for slot in 0..turrets(unit, number).len() {
                let target = match self.system {
                    System::Swarmlock(_) => {
                        self.world.get::<&Selector>(*entity).unwrap().slot(slot).unwrap().target()
                    }
                    System::ByHand(_) => self.world.get::<&Guns>(*entity).unwrap().target(slot),
                };
                picks.push(Pick { unit: number as u64, slot, target: target.map(|target| self.key(target)) });
            }
        }
        picks
    }

    /// Those of the last tick, in the order of firing.
    pub fn shots(&self) -> Vec<Pick> {
        let by_keys = |shot: Shot| Pick {
            unit: self.key(shot.source),
            slot: shot.slot.into(),
            target: Some(self.key(shot.target)),
        };
        match &self.system {
            System::ByHand(by_hand) => by_hand.shots().map(by_keys).collect(),
            System::Swarmlock(targeting) => (targeting.cast_reports().iter())
                .filter(|report| report.is_activated())
                .map(|report| report.cast())
                .map(|cast| Shot {
                    source: cast.source(),
                    slot: cast.slot().unwrap() as u8,
                    target: cast.target(),
                })
                .map(by_keys)
                .collect(),
        }
    }

    /// By key.
    pub fn healths(&self) -> Vec<f32> {
        self.entities.iter().map(|entity| self.health(*entity)).collect()
    }
}

impl Session for Frontline<'_> {
    fn advance(&mut self) {
        self.tick += 1;
        self.move_units();
        self.replace_units();
        self.shift_fog();
        self.give_orders();
    }

    fn tick(&mut self) {
        match &mut self.system {
            System::Swarmlock(targeting) => {
                targeting.update(&mut self.world, TICK);
                targeting.execute(&mut self.world);
            }
            System::ByHand(by_hand) => by_hand.update(&mut self.world),
        }
    }

    fn hash_into(&self, checksum: &mut Checksum) {
        self.picks().into_iter().for_each(|pick| hash_pick(pick.target, checksum));
        self.healths().into_iter().for_each(|health| health.to_bits().hash(checksum));
    }
}
