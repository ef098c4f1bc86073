//! The golden run, and a hash of all that a game can observe. `.ci/golden` builds this for other targets.
//!
//! It reads public getters and names entities by key, so neither handles nor private layout reach it.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Debug;
use std::hash::{Hash, Hasher};

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::{Game, News, scripted_buttons};

/// Enough that the crowd stays above the size at which threads are used.
pub const GOLDEN_UNITS: u64 = 5600;
pub const GOLDEN_TICKS: u32 = 24;

#[derive(Clone, Default)]
pub struct Trace {
    checksum: Checksum,
    /// Of the despawned too, since events name them.
    keys: HashMap<Entity, Key>,
    /// How often each kind of thing has happened.
    pub tally: BTreeMap<String, u32>,
}

impl Trace {
    pub fn of(game: &mut Game, ticks: u32) -> Self {
        let mut trace = Self::default();
        (0..ticks).for_each(|_| trace.step(game));
        trace
    }

    pub fn checksum(&self) -> u64 {
        self.checksum.finish()
    }

    /// Plays one tick of the script, and takes in all that came of it.
    pub fn step(&mut self, game: &mut Game) {
        self.keys.extend(game.roll().iter().map(|(key, entity)| (*entity, *key)));
        let news = game.advance([0, 1].map(|player| scripted_buttons(player, game.tick)));
        let roll = game.roll();
        self.keys.extend(roll.iter().map(|(key, entity)| (*entity, *key)));

        roll.iter().for_each(|(_, entity)| self.unit(game, *entity));
        self.selection(&game.targeting);
        self.players(&game.targeting);
        self.casts(&game.targeting, &news);
        self.horde(&game.director, &news);
    }

    fn unit(&mut self, game: &Game, entity: Entity) {
        let unit = game.world.entity(entity).expect("it is on the roll");
        self.entities([entity]);
        self.floats(unit.get::<&Pose>().iter().flat_map(|pose| pose.position.to_array()));
        self.floats(unit.get::<&Health>().map(|health| health.current));
        self.floats(unit.get::<&Attributes>().and_then(|attributes| attributes.get("mana")));
        self.value(unit.get::<&Tags>().is_some_and(|tags| tags.contains("marked")));
        self.entities(unit.get::<&Player>().and_then(|player| player.lock()));
        self.entities(unit.get::<&Selector>().and_then(|selector| selector.last_attacker()));
        for slot in unit.get::<&Selector>().iter().flat_map(|selector| selector.slots()) {
            self.entities(slot.target());
            self.entities(slot.last_seen().map(|(lost, _)| lost));
            self.floats(slot.score().into_iter().chain(slot.distance()));
            self.value((slot.can_hit(), slot.has_claim()));
            if slot.has_claim() {
                self.note(format_args!("claim"));
            }
        }
        for ability in unit.get::<&Abilities>().iter().flat_map(|abilities| abilities.iter()) {
            let status = game.targeting.ability_status(&game.world, entity, ability).expect("it is granted");
            self.value((status.cooldown, status.charges, status.next_charge));
        }
    }

    fn selection(&mut self, targeting: &Targeting) {
        assert_eq!(targeting.skipped(), []);
        self.value(targeting.counters().selectors_searched);
        for event in targeting.events() {
            let target = match event.change {
                Change::Acquired(target) | Change::Switched { to: target, .. } => target,
                Change::Lost(target, loss) => {
                    self.note(format_args!("lost {loss}"));
                    target
                }
                other => panic!("the trace does not know {other:?}"),
            };
            self.note_variant(event.change);
            self.entities([event.selector, target]);
            self.value(event.slot);
        }
    }

    fn players(&mut self, targeting: &Targeting) {
        for event in targeting.player_events() {
            self.entities([event.selector]);
            self.note_variant(event.change);
            if let PlayerChange::Unlocked(_, reason) | PlayerChange::LockRefused(reason) = event.change {
                self.note(format_args!("lock {reason}"));
            }
        }
    }

    fn casts(&mut self, targeting: &Targeting, news: &News) {
        for report in targeting.cast_reports() {
            let cast = report.cast();
            self.entities([cast.source(), cast.target()]);
            let ability = targeting.ability_name(cast.ability()).expect("it was added");
            self.note(format_args!("{ability} {}", report.outcome()));
        }
        news.landings.iter().for_each(|landing| self.note_variant(landing));
        self.entities(targeting.open_tickets().flat_map(|(_, cast)| [cast.source(), cast.target()]));
    }

    fn horde(&mut self, director: &Director, news: &News) {
        for report in &news.horde {
            for damage in &report.damage {
                self.note(format_args!("horde {:?}", damage.cause));
                self.value((damage.key.0, damage.area, damage.destroyed));
                self.floats([damage.amount]);
            }
            report.spawned.iter().for_each(|_| self.note(format_args!("horde spawned")));
            self.entities(report.activated.iter().copied());
        }
        self.value(director.streak());
        let table = director.learner_table().expect("the horde learns");
        self.floats((0..16).filter_map(|at| table.value(at / 4, at % 4)));
    }

    /// The name of a variant, without the handles inside it.
    fn note_variant(&mut self, value: impl Debug) {
        let text = format!("{value:?}");
        self.note(format_args!("{}", text.split(['(', ' ']).next().unwrap_or_default()));
    }

    fn note(&mut self, what: std::fmt::Arguments<'_>) {
        let what = what.to_string();
        self.checksum.write(what.as_bytes());
        *self.tally.entry(what).or_default() += 1;
    }

    fn entities(&mut self, entities: impl IntoIterator<Item = Entity>) {
        entities.into_iter().for_each(|entity| self.checksum.write_u64(self.keys[&entity].0));
        self.checksum.write_u8(b';');
    }

    fn floats(&mut self, floats: impl IntoIterator<Item = f32>) {
        floats.into_iter().for_each(|float| self.checksum.write_u32(float.to_bits()));
        self.checksum.write_u8(b';');
    }

    fn value(&mut self, value: impl Hash) {
        value.hash(&mut self.checksum);
    }
}
