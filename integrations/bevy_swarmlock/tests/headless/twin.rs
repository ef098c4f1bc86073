//! One battle kept twice: in Bevy through the plugin, and in hecs through the library alone.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{EffectApplied, Land, Landed, Shield, Ticket};
use swarmlock::{self as library, hecs};

use crate::game::{Game, TICK};

#[derive(Clone, Copy)]
pub struct Unit {
    pub bevy: Entity,
    pub hecs: hecs::Entity,
}

pub struct Twin {
    pub game: Game,
    pub world: hecs::World,
    pub targeting: library::Targeting,
    pub units: Vec<Unit>,
    /// Of the despawned too.
    bevy_of: HashMap<hecs::Entity, Entity>,
    in_flight: Vec<Ticket>,
    /// How often each kind of event and outcome has been compared.
    pub seen: HashMap<String, usize>,
}

impl Twin {
    pub fn new() -> Self {
        Self {
            game: Game::new(),
            world: hecs::World::new(),
            targeting: library::Targeting::new(library::Up::Y),
            units: Vec::new(),
            bevy_of: HashMap::new(),
            in_flight: Vec::new(),
            seen: HashMap::new(),
        }
    }

    pub fn add_profile(&mut self, name: &str, profile: Profile) {
        self.game.targeting().add_profile(name, profile.clone()).unwrap();
        self.targeting.add_profile(name, profile).unwrap();
    }

    pub fn add_ability(&mut self, name: &str, ability: Ability) {
        self.game.targeting().add_ability(name, ability.clone()).unwrap();
        self.targeting.add_ability(name, ability).unwrap();
    }

    pub fn spawn(&mut self) -> Unit {
        let key = self.bevy_of.len() as u64;
        let unit = Unit {
            bevy: self.game.spawn(bevy_swarmlock::Key(key)),
            hecs: self.world.spawn((library::Key(key),)),
        };
        self.bevy_of.insert(unit.hecs, unit.bevy);
        self.units.push(unit);
        unit
    }

    pub fn despawn(&mut self, number: usize) {
        let unit = self.units.swap_remove(number);
        self.game.entity(unit.bevy).despawn();
        self.world.despawn(unit.hecs).unwrap();
    }

    pub fn insert(&mut self, unit: Unit, bevy: impl Bundle, hecs: impl hecs::Component) {
        self.game.entity(unit.bevy).insert(bevy);
        self.world.insert_one(unit.hecs, hecs).unwrap();
    }

    pub fn remove<B: Component, H: hecs::Component>(&mut self, unit: Unit) {
        self.game.entity(unit.bevy).remove::<B>();
        _ = self.world.remove_one::<H>(unit.hecs);
    }

    pub fn place(&mut self, unit: Unit, transform: Transform) {
        let pose = library::Pose::at(transform.translation).facing(transform.rotation * Vec3::NEG_Z);
        self.insert(unit, transform, pose);
    }

    /// Does nothing to a unit with no selector.
    pub fn edit_slot(
        &mut self,
        unit: Unit,
        bevy: impl FnOnce(&mut Slot),
        hecs: impl FnOnce(&mut library::Slot),
    ) {
        if let Some(mut selector) = self.game.world_mut().get_mut::<Selector>(unit.bevy) {
            bevy(&mut selector);
            hecs(&mut self.world.get::<&mut library::Selector>(unit.hecs).unwrap());
        }
    }

    /// Plays a tick on both sides, and asserts that all that it tells and changes is equal.
    pub fn tick(&mut self) {
        let tickets = std::mem::take(&mut self.in_flight);
        tickets.iter().for_each(|ticket| self.game.write(Land(*ticket)));
        self.game.update();

        self.targeting.update(&mut self.world, TICK);
        self.compare_events();
        self.compare_targets();
        let landings: Vec<_> =
            tickets.iter().map(|ticket| self.targeting.land(&mut self.world, *ticket)).collect();
        assert_eq!(self.game.messages::<Landed>().iter().map(|it| it.landing).collect::<Vec<_>>(), landings);
        landings.iter().for_each(|landing| self.note(landing));
        self.compare_casts();
        self.compare_effects();
    }

    fn note(&mut self, kind: impl std::fmt::Debug) {
        let name = format!("{kind:?}").chars().take_while(char::is_ascii_alphabetic).collect();
        *self.seen.entry(name).or_default() += 1;
    }

    fn compare_events(&mut self) {
        let bevy_of = |entity| self.bevy_of[&entity];
        let expected = self.targeting.events().iter().map(|event| {
            let change = match event.change {
                library::Change::Acquired(target) => TargetChange::Acquired(bevy_of(target)),
                library::Change::Switched { from, to } => {
                    TargetChange::Switched { from: bevy_of(from), to: bevy_of(to) }
                }
                library::Change::Lost(target, loss) => TargetChange::Lost(bevy_of(target), loss),
                other => panic!("the plugin has no message for {other:?}"),
            };
            (bevy_of(event.selector), event.slot, change)
        });
        let messages = self.game.messages::<TargetChanged>();
        let actual: Vec<_> = messages.iter().map(|it| (it.selector, it.slot, it.change)).collect();
        assert_eq!(actual, expected.collect::<Vec<_>>());
        for message in messages {
            match message.change {
                TargetChange::Lost(_, loss) => self.note(loss),
                change => self.note(change),
            }
        }
    }

    fn compare_targets(&self) {
        for unit in &self.units {
            let selector = self.world.get::<&library::Selector>(unit.hecs).ok();
            let target = self.game.world().get::<Target>(unit.bevy);
            for number in 0..2 {
                let expected =
                    selector.as_ref().and_then(|it| it.slot(number)?.target()).map(|it| self.bevy_of[&it]);
                assert_eq!(target.and_then(|target| target.of_slot(number)), expected);
            }
            let order = selector.and_then(|selector| selector.order()).map(|order| self.bevy_of[&order]);
            assert_eq!(
                self.game.world().get::<Selector>(unit.bevy).and_then(|selector| selector.order()),
                order
            );
        }
    }

    fn compare_casts(&mut self) {
        let (expected, actual) =
            (self.targeting.execute(&mut self.world).to_vec(), self.game.messages::<CastReport>());
        assert_eq!(actual.len(), expected.len());
        for (actual, expected) in actual.iter().zip(&expected) {
            let cast = expected.cast();
            assert_eq!(
                (actual.source(), actual.target()),
                (self.bevy_of[&cast.source()], self.bevy_of[&cast.target()])
            );
            assert_eq!((actual.ability(), actual.to_string()), (cast.ability(), expected.to_string()));
            assert_eq!(actual.ticket(), expected.ticket());
            assert!(actual.victims().eq(expected.victims().iter().map(|victim| self.bevy_of[victim])));
            self.in_flight.extend(actual.ticket());
            self.note(actual.outcome());
        }
    }

    fn compare_effects(&mut self) {
        let effects = self.game.messages::<EffectApplied>();
        let actual: Vec<_> = effects.iter().map(|it| (it.source, it.entity, it.change)).collect();
        let expected = self.targeting.effect_events().iter();
        let expected: Vec<_> =
            expected.map(|it| (self.bevy_of[&it.source], self.bevy_of[&it.entity], it.change)).collect();
        assert_eq!(actual, expected);
        effects.iter().for_each(|effect| self.note(effect.change));

        for unit in &self.units {
            let (bevy, hecs) = (self.game.world().entity(unit.bevy), self.world.entity(unit.hecs).unwrap());
            assert_eq!(
                bevy.get::<Health>().map(|it| it.current),
                hecs.get::<&library::Health>().map(|it| it.current)
            );
            assert_eq!(bevy.get::<Shield>().map(|it| it.0), hecs.get::<&library::Shield>().map(|it| it.0));
            assert_eq!(bevy.get::<Tags>().map(|it| &**it), hecs.get::<&library::Tags>().as_deref());
            assert_eq!(
                bevy.get::<Attributes>().map(|it| &**it),
                hecs.get::<&library::Attributes>().as_deref()
            );
        }
    }
}
