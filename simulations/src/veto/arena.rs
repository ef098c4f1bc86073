//! A world and its model, which every disturbance changes alike.

use std::hash::{Hash, Hasher};
use std::time::Duration;

use swarmlock::hecs::{Component, Entity, World};
use swarmlock::{
    Abilities, AbilityId, ActorPosition, Attributes, Body, Cast, CastScale, Checksum, Health, Key, Pose,
    Relation, SeenBy, Shield, SightGrid, Tags, Targetable, Targeting, Team, Up,
};

use super::dice::Dice;
use super::model::{LONG_OVER, MAX_HEALTH, Model, Request, Stats, TRUCE, Timers, Unit};
use super::probes::{Probe, Purse, WALL_X};
use super::spec::{ATTRIBUTES, GOLD, HEALTH, KINDS, LEVEL, MANA, Spec, TAGS, TICK_MS, Test};

const ABILITIES: usize = 8;
/// Units stand this far from the origin at most.
const REACH: i32 = 7;

pub struct Arena {
    pub targeting: Targeting,
    pub world: World,
    pub model: Model,
    pub probe: Probe,
    /// The shared policies, one of each kind.
    pub shared: [Test; KINDS.len()],
    abilities: Vec<AbilityId>,
    units: Vec<Entity>,
    /// Handles whose slots others have taken.
    stale: Vec<Entity>,
    spawned: u64,
}

/// A game with the probe as its own policy and resource, and a wall as its occluder or on its grid.
pub fn game(probe: &Probe, probes_sight: bool) -> Targeting {
    let mut targeting = Targeting::new(Up::Z);
    targeting.add_custom_gate("custom", probe.clone());
    targeting.add_custom_attribute(ATTRIBUTES[GOLD], probe.clone()).expect("it is not health");
    targeting.set_relation(Team(TRUCE[0]), Team(TRUCE[1]), Relation::Neutral).expect("the teams exist");
    if probes_sight {
        targeting.set_occluder(probe.clone());
    } else {
        // Thin, so that no body stands on it.
        let (cell, rows) = (0.25, 8 * (REACH as u32 + 1));
        let origin = [WALL_X - cell / 2.0, -(REACH + 1) as f32];
        let mut grid = SightGrid::new(1, rows, cell, origin).expect("the grid is small");
        (0..rows).for_each(|row| grid.set_blocked(0, row, true).expect("the cell exists"));
        targeting.set_sight_grid(grid);
    }
    targeting
}

impl Arena {
    pub fn generate(dice: &mut Dice) -> Self {
        let (probe, custom_code) = (Probe::default(), dice.one_in(2));
        let mut model = Model { probes_sight: custom_code && dice.one_in(2), ..Model::default() };
        let mut targeting = game(&probe, model.probes_sight);
        let shared = std::array::from_fn(|kind| Test::generate(kind, dice));
        for (name, test) in KINDS.iter().zip(&shared) {
            targeting.add_ability_policy(name, test.policy()).expect("generated policies are valid");
        }
        for number in 0..ABILITIES {
            let spec = Spec::generate(&shared, custom_code, dice);
            let id = targeting.add_ability(&format!("ability {number}"), spec.ability());
            model.specs.insert(id.expect("generated abilities are valid"), spec);
        }
        let abilities = model.specs.keys().copied().collect();
        let (world, units, stale) = (World::new(), Vec::new(), Vec::new());
        let mut arena = Self { targeting, world, model, probe, shared, abilities, units, stale, spawned: 0 };
        (0..dice.pick(&[4, 30, 150])).for_each(|_| arena.spawn(dice));
        arena.targeting.refresh(&arena.world);
        arena.model.survey();
        arena
    }

    fn spawn(&mut self, dice: &mut Dice) {
        self.spawned += 1;
        let granted = self.model.specs.iter().filter(|_| !dice.one_in(12));
        let grants = granted
            .map(|(id, spec)| (*id, Timers { cooldown_ms: LONG_OVER, charges: spec.charges, next_charge: 0 }))
            .collect();
        let unit = Unit {
            // Unique, and in another order than the ids.
            key: (dice.below(1 << 16) as u64) << 32 | self.spawned,
            position: dice.mostly(30, place),
            actor: dice.mostly(3, place),
            facing: dice.pick(&[[1.0, 0.0], [0.0, 2.0], [-1.0, 0.0], [1.0, -1.0]]),
            radius: dice.pick(&[0.0, 0.25]),
            team: team(dice),
            seen_by: None,
            scale: dice.sometimes(6, scale),
            stats: Stats {
                attributes: attributes(dice),
                shield: shield(dice),
                tags: TAGS.map(|_| dice.one_in(6)),
                grants,
            },
        };
        let granted = Abilities::new(unit.stats.grants.keys().copied());
        let entity =
            self.world.spawn((Key(unit.key), Body::round(unit.radius), Targetable::default(), granted));
        self.model.units.insert(entity, unit);
        self.units.push(entity);
        self.mirror(entity);
    }

    /// Moves time on. Some units recover, so that the arena does not run dry.
    pub fn tick(&mut self, dice: &mut Dice) {
        for _ in 0..dice.pick(&[0, 1, 1, 3]) {
            self.targeting.update(&mut self.world, Duration::from_millis(TICK_MS));
            self.model.tick();
        }
        for _ in 0..self.units.len().div_ceil(3) {
            self.change(dice.pick(&self.units), |unit| {
                (unit.stats.attributes, unit.stats.shield) = (attributes(dice), shield(dice))
            });
        }
    }

    /// Moves, kills, converts, hides, tags, scales or replaces the source or target of a cast that is on its way.
    pub fn disturb(&mut self, cast: Cast, dice: &mut Dice) {
        let entity = dice.pick(&[cast.target(), cast.target(), cast.source()]);
        match dice.below(8) {
            0 | 1 => self.change(entity, |unit| unit.position = dice.mostly(30, place)),
            2 => self.change(entity, |unit| unit.stats.attributes[HEALTH] = Some(0.0)),
            3 => self.change(entity, |unit| unit.team = team(dice)),
            4 => self.change(entity, |unit| unit.seen_by = dice.sometimes(2, |dice| dice.below(16) as u64)),
            5 => self.change(entity, |unit| unit.stats.tags[dice.below(TAGS.len())] = dice.one_in(3)),
            6 => self.change(entity, |unit| unit.scale = dice.sometimes(2, scale)),
            _ if self.world.despawn(entity).is_ok() => {
                self.model.units.remove(&entity);
                self.units.retain(|other| *other != entity);
                self.stale.push(entity);
                self.spawn(dice);
            }
            _ => {}
        }
    }

    /// Requests of one pattern: anyone at anyone, many at one target, or one caster overspending.
    pub fn requests(&self, count: usize, dice: &mut Dice) -> Vec<Request> {
        let (focus, pattern, orders) = (dice.pick(&self.units), dice.below(5), dice.pick(&[1, 5, 1 << 20]));
        // A list ends a run of a batch, and some runs should be long.
        let lists_one_in = dice.pick(&[8, 400]);
        let anyone = |dice: &mut Dice| {
            let stale = !self.stale.is_empty() && dice.one_in(50);
            dice.pick(if stale { &self.stale } else { &self.units })
        };
        let request = |_| {
            let source = if pattern == 0 && !dice.one_in(4) { focus } else { anyone(dice) };
            let target = if pattern == 1 && !dice.one_in(4) { focus } else { anyone(dice) };
            let ability =
                dice.mostly(200, |dice| dice.pick(&self.abilities)).unwrap_or(AbilityId::of("unknown"));
            let mut cast = match dice.below(12) {
                0 => Cast::at(source, ability, place(dice)),
                1 => Cast::new(source, ability, source),
                _ => Cast::new(source, ability, target),
            };
            if dice.one_in(10) {
                cast = cast.with_scale(dice.mostly(30, scale).unwrap_or(CastScale::new(f32::NAN, 1.0)));
            }
            cast = cast.with_order(dice.below(orders) as u64);
            let list =
                dice.sometimes(lists_one_in, |dice| (0..dice.below(5)).map(|_| anyone(dice)).collect());
            Request { cast: if dice.one_in(4) { cast.deferred() } else { cast }, list }
        };
        (0..count).map(request).collect()
    }

    fn change(&mut self, entity: Entity, change: impl FnOnce(&mut Unit)) {
        if self.model.units.get_mut(&entity).map(change).is_some() {
            self.mirror(entity);
        }
    }

    /// Gives an entity the components of its unit, grants aside. What the unit lacks, the entity lacks.
    fn mirror(&mut self, entity: Entity) {
        fn put<T: Component>(world: &mut World, entity: Entity, component: Option<T>) {
            match component {
                Some(component) => world.insert_one(entity, component).expect("it is in the model"),
                None => _ = world.remove_one::<T>(entity),
            }
        }
        let (world, unit) = (&mut self.world, &self.model.units[&entity]);
        let Stats { attributes, shield, tags, .. } = unit.stats;
        let listed = [LEVEL, MANA].into_iter().filter_map(|at| Some((ATTRIBUTES[at], attributes[at]?)));
        let names = TAGS.iter().zip(tags).filter_map(|(name, has)| has.then_some(name));
        put(world, entity, unit.position.map(|at| Pose::at(at).facing_2d(unit.facing)));
        put(world, entity, unit.actor.map(ActorPosition::new));
        put(world, entity, unit.team.map(Team));
        put(world, entity, unit.seen_by.map(SeenBy));
        put(world, entity, attributes[HEALTH].map(|health| Health::new(health, MAX_HEALTH)));
        put(world, entity, shield.map(Shield));
        put(world, entity, unit.scale);
        put(world, entity, attributes[GOLD].map(Purse));
        put(world, entity, Some(Attributes::new(listed)).filter(|listed| *listed != Attributes::default()));
        put(world, entity, tags.contains(&true).then(|| Tags::new(names)));
    }

    /// What the world holds for an entity, in the model's terms.
    pub fn observe(&self, entity: Entity) -> Stats {
        let held = self.world.entity(entity).expect("it is in the model");
        let listed = |at: usize| held.get::<&Attributes>()?.get(ATTRIBUTES[at]);
        let ticks = |wait: Duration| (wait.as_millis() as u64).div_ceil(TICK_MS);
        let timers = |&ability| {
            let status = self.targeting.ability_status(&self.world, entity, ability)?;
            let next_charge = status.next_charge.map_or(0, ticks);
            Some((
                ability,
                Timers {
                    cooldown_ms: status.cooldown.as_millis() as i64,
                    charges: status.charges,
                    next_charge,
                },
            ))
        };
        let (gold, health) =
            (held.get::<&Purse>().map(|it| it.0), held.get::<&Health>().map(|it| it.current));
        Stats {
            attributes: [gold, health, listed(LEVEL), listed(MANA)],
            shield: held.get::<&Shield>().map(|shield| shield.0),
            tags: TAGS.map(|tag| held.get::<&Tags>().is_some_and(|tags| tags.contains(tag))),
            grants: self.abilities.iter().filter_map(timers).collect(),
        }
    }

    /// Of every bit that a cast could change, in the world and outside it.
    pub fn checksum(&self) -> u64 {
        type Stores<'a> =
            (&'a Abilities, Option<&'a Attributes>, Option<&'a Health>, Option<&'a Shield>, Option<&'a Tags>);
        let mut checksum = Checksum::new();
        for (entity, stores, purse) in &mut self.world.query::<(Entity, Stores<'_>, Option<&Purse>)>() {
            (entity, stores, purse.map(|purse| purse.0.to_bits())).hash(&mut checksum);
        }
        (self.targeting.state(), self.targeting.effect_events().len()).hash(&mut checksum);
        checksum.finish()
    }
}

fn place(dice: &mut Dice) -> [f32; 3] {
    let x = dice.sometimes(40, |dice| dice.pick(&[f32::NAN, f32::INFINITY]));
    [x.unwrap_or_else(|| dice.whole(-REACH, REACH)), dice.whole(-REACH, REACH), dice.pick(&[0.0, 0.0, 4.0])]
}

fn scale(dice: &mut Dice) -> CastScale {
    CastScale::new(dice.pick(&[0.0, 0.5, 1.0, 2.0]), dice.pick(&[0.5, 1.0, 2.0]))
}

fn shield(dice: &mut Dice) -> Option<f32> {
    dice.sometimes(3, |dice| dice.whole(0, 40))
}

fn team(dice: &mut Dice) -> Option<u8> {
    dice.mostly(8, |dice| dice.below(4) as u8)
}

fn attributes(dice: &mut Dice) -> [Option<f32>; ATTRIBUTES.len()] {
    [(0, 60), (10, MAX_HEALTH as i32), (1, 4), (0, 150)]
        .map(|(low, high)| dice.mostly(12, |dice| dice.whole(low, high)))
}
