//! A seeded world of units that move, suffer and despawn.

use std::cell::Cell;
use std::collections::BTreeMap;

use swarmlock::glam::Vec3;
use swarmlock::hecs::{Entity, EntityBuilder, World};
use swarmlock::*;

use super::profiles::{profile_of, random_rules};
use crate::game::TICK;
use crate::oracle::{ALLIES, NEUTRALS, Oracle, Rules, Unit};
use crate::random::{CATEGORIES, Dice};

/// A world, and the same again as plain data. Every unit is a selector.
pub struct Field {
    pub seed: u64,
    dice: Dice,
    pub world: World,
    pub targeting: Targeting,
    pub rules: Vec<Rules>,
    pub units: Vec<Unit>,
    pub unsure: Cell<bool>,
}

impl Field {
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut targeting = Targeting::new(dice.pick(&[Up::Y, Up::Z]));
        for ([a, b], relation) in [(ALLIES, Relation::Friendly), (NEUTRALS, Relation::Neutral)] {
            targeting.set_relation(Team(a), Team(b), relation).unwrap();
        }
        let mut grid = SightGrid::new(16, 16, 2.0, [-16.0, -16.0]).unwrap();
        // Walls stay clear of the middle, where the big bodies stand.
        for _ in 0..14 {
            grid.set_blocked(dice.pick(&[2, 4, 5, 10, 11, 13]), dice.below(16) as u32, true).unwrap();
        }
        targeting.set_sight_grid(grid);
        let rules = (0..3).map(|_| random_rules(&mut dice)).collect();
        let (world, units, unsure) = (World::new(), Vec::new(), Cell::new(false));
        let mut field = Self { seed, dice, world, targeting, rules, units, unsure };
        field.add_profiles(|_, profile| profile);
        (0..field.dice.pick(&[9, 17, 40, 90])).for_each(|number| field.spawn(number));
        field
    }

    pub fn add_profiles(&mut self, finish: impl Fn(usize, Profile) -> Profile) {
        for (at, rules) in self.rules.iter().enumerate() {
            self.targeting.add_profile(&at.to_string(), finish(at, profile_of(rules))).unwrap();
        }
    }

    fn spawn(&mut self, number: u64) {
        let (dice, up) = (&mut self.dice, self.targeting.up());
        let (is_big, is_box) = (dice.one_in(20), dice.one_in(5));
        let size = if is_big { 6.0 } else { dice.unit() };
        let across = dice.signed() * if is_big { 1.0 } else { 14.0 };
        let mut unit = Unit {
            entity: Entity::DANGLING,
            key: number * 37 % 101,
            position: up.point([across, dice.signed() * 14.0], dice.signed() * 3.0),
            facing: if dice.one_in(15) { Vec3::ZERO } else { dice.vector() * 3.0 },
            team: (!dice.one_in(10)).then(|| dice.below(4) as u8),
            health: (!dice.one_in(5)).then(|| 1.0 + dice.below(99) as f32),
            max_health: dice.pick(&[100.0, 100.0, 128.0, 256.0]),
            targetable: !dice.one_in(12),
            radius: if is_box { 0.0 } else { size },
            half_size: if is_box { dice.vector().abs() * size } else { Vec3::ZERO },
            value: dice.unit() * 1.4 - 0.2,
            category: dice.pick(&CATEGORIES),
            seen_by: if dice.one_in(5) { dice.below(16) as u64 } else { u64::MAX },
            ignores_fog: false,
            rules: dice.below(self.rules.len()),
        };
        let mut parts = EntityBuilder::new();
        parts.add(if is_box { Body::boxed(unit.half_size) } else { Body::round(size) });
        parts.add_bundle((Key(unit.key), Targetable(unit.targetable), SeenBy(unit.seen_by)));
        parts.add_bundle((Values([0.0, 0.0, unit.value, 0.0]), Categories::new([unit.category])));
        parts.add(Selector::new(profile_id(&unit)));
        unit.team.map(|team| parts.add(Team(team)));
        unit.entity = self.world.spawn(parts.build());
        self.units.push(unit);
    }

    /// Moves, hurts and despawns units, and then updates.
    pub fn tick(&mut self) {
        let gone = self.units.swap_remove(self.dice.below(self.units.len()));
        self.world.despawn(gone.entity).unwrap();
        for unit in &mut self.units {
            if unit.radius.max(unit.half_size.max_element()) <= 1.0 {
                unit.position += self.dice.vector() * 1.5;
            }
            self.world.insert_one(unit.entity, Pose::at(unit.position).facing(unit.facing)).unwrap();
            if let Some(health) = &mut unit.health {
                *health -= self.dice.pick(&[0.0, 0.0, 0.0, 20.0]);
                self.world.insert_one(unit.entity, Health::new(*health, unit.max_health)).unwrap();
            }
        }
        self.targeting.update(&mut self.world, TICK);
    }

    pub fn oracle<'a>(&'a self, rules: &'a Rules) -> Oracle<'a> {
        let (up, grid) = (self.targeting.up(), self.targeting.sight_grid().unwrap());
        Oracle { up, grid, units: &self.units, rules, unsure: &self.unsure }
    }

    pub fn slot(&self, unit: &Unit) -> Slot {
        Slot::clone(&self.world.get::<&Selector>(unit.entity).unwrap())
    }

    pub fn unit(&self, entity: Option<Entity>) -> Option<&Unit> {
        self.units.iter().find(|unit| Some(unit.entity) == entity)
    }

    pub fn slots(&self) -> BTreeMap<u64, Slot> {
        self.units.iter().map(|unit| (unit.key, self.slot(unit))).collect()
    }
}

pub fn profile_id(unit: &Unit) -> ProfileId {
    ProfileId::of(&unit.rules.to_string())
}
