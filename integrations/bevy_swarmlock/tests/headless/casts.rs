//! Casts, and the game's own health.

use bevy::prelude::*;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{AbilityArea, CastScale, Cause, Land, Outcome, ReadHealth, WriteHealth};

use crate::game::{Game, at};

#[derive(Component, Clone, Debug, PartialEq)]
pub struct Life {
    pub points: f32,
    pub armour: u32,
}

impl ReadHealth for Life {
    fn health(&self) -> f32 {
        self.points
    }

    fn max_health(&self) -> f32 {
        100.0
    }
}

impl WriteHealth for Life {
    fn from_max_health(points: f32) -> Self {
        Self { points, armour: 0 }
    }

    fn set_health(&mut self, points: f32) {
        self.points = points;
    }
}

/// A mage with 50 mana, whose `bolt` costs 20, reaches 10 and deals 60.
fn mage(game: &mut Game) -> Entity {
    let bolt = Ability::new().policy("reach", AbilityPolicy::range(10.0)).cost("mana", 20.0);
    game.targeting().add_ability("bolt", bolt.effect(Effect::damage(60.0))).unwrap();
    game.spawn((Team(1), Selector::new("near"), Abilities::new(["bolt"]), Attributes::new([("mana", 50.0)])))
}

pub fn cast(game: &mut Game, cast: Cast) -> CastReport {
    game.write(cast);
    game.update();
    game.messages().pop().unwrap()
}

#[test]
fn a_rejected_cast_changes_nothing() {
    let mut game = Game::new();
    let (mage, orc) = (mage(&mut game), game.orc(at(12.0, 0.0, 0.0)));
    game.write(Cast::new(mage, "bolt", orc));
    assert!(!game.tick_changes::<Attributes>(mage));
    assert_eq!(
        game.messages::<CastReport>()[0].to_string(),
        "policy_rejected: `reach` says beyond_maximum_range at 12"
    );
    assert_eq!(game.get::<Health>(orc).current, 100.0);
}

#[test]
fn the_games_own_health_is_read_and_damaged() {
    let mut game = Game::new();
    game.write_health::<Life>();
    let (mage, orc) =
        (mage(&mut game), game.spawn((at(5.0, 0.0, 0.0), Team(2), Life { points: 100.0, armour: 1 })));
    assert_eq!(game.pick(mage), Some(orc));
    game.get_mut::<Life>(orc).armour = 2;
    assert!(cast(&mut game, Cast::new(mage, "bolt", orc)).is_activated());
    assert_eq!(game.get::<Life>(orc), &Life { points: 40.0, armour: 2 });
    assert_eq!(game.get::<Attributes>(mage), &Attributes::new([("mana", 30.0)]));
    game.get_mut::<Life>(orc).points = 0.0;
    assert_eq!(game.pick(mage), None);
}

#[test]
fn health_that_is_only_read_refuses_damage() {
    let mut game = Game::new();
    game.read_health::<Life>();
    let (mage, orc) = (mage(&mut game), game.spawn((Team(2), Life::from_max_health(100.0))));
    assert_eq!(cast(&mut game, Cast::new(mage, "bolt", orc)).cause(), Some(Cause::ReadOnlyHealth));
}

#[test]
fn what_the_game_changes_between_the_stages_is_not_undone() {
    let mut game = Game::new();
    let (mage, orc) = (mage(&mut game), game.orc(at(5.0, 0.0, 0.0)));
    let poison = |mut health: Single<&mut Health>| health.current -= 1.0;
    game.add_systems(FixedUpdate, poison.after(SwarmlockSystems::Select).before(SwarmlockSystems::Cast));
    cast(&mut game, Cast::new(mage, "bolt", orc));
    assert_eq!(game.get::<Health>(orc).current, 39.0);
}

#[test]
fn a_deferred_cast_at_a_point_finds_its_victims_when_it_lands() {
    let mut game = Game::new();
    let shell = Ability::new().area(AbilityArea::sphere(2.0)).effect(Effect::damage(10.0));
    game.targeting().add_ability("shell", shell).unwrap();
    let (gun, orc) = (game.spawn((Team(1), Abilities::new(["shell"]))), game.orc(at(0.0, 0.0, 0.0)));
    let shot = Cast::at(gun, "shell", Vec3::X * 9.0).with_scale(CastScale { effects: 2.0, rate: 1.0 });
    let ticket = cast(&mut game, shot.deferred()).ticket().unwrap();
    game.get_mut::<Transform>(orc).translation.x = 9.0;
    game.write(Land(ticket));
    game.update();
    assert_eq!(game.get::<Health>(orc).current, 80.0);
}

#[test]
fn a_list_is_paid_for_once() {
    let mut game = Game::new();
    let (mage, orcs) = (mage(&mut game), [5.0, 50.0].map(|x| game.orc(at(x, 0.0, 0.0))));
    assert!(cast(&mut game, Cast::new(mage, "bolt", orcs[0]).with_victims(orcs)).victims().eq(orcs));
    assert_eq!(orcs.map(|orc| game.get::<Health>(orc).current), [40.0; 2]);
    assert_eq!(game.get::<Attributes>(mage), &Attributes::new([("mana", 30.0)]));
}

#[test]
fn a_grant_that_stays_in_the_list_keeps_its_cooldown() {
    let mut game = Game::new();
    game.targeting().add_ability("dash", Ability::new().cooldown_seconds(9.0)).unwrap();
    let hero = game.spawn(Abilities::new(["dash"]));
    let dash = |game: &mut Game| cast(game, Cast::new(hero, "dash", hero)).outcome();
    assert_eq!(dash(&mut game), Outcome::Activated);
    game.get_mut::<Abilities>(hero).push("bolt".into());
    assert_eq!(dash(&mut game), Outcome::OnCooldown);
    game.targeting().refresh_ability(hero, "dash");
    assert_eq!(dash(&mut game), Outcome::Activated);
    game.get_mut::<Abilities>(hero).clear();
    assert_eq!(dash(&mut game), Outcome::NotGranted);
}

#[test]
fn an_interrupted_wind_up_is_reported() {
    let mut game = Game::new();
    game.targeting().add_ability("slam", Ability::new().wind_up_seconds(1.0)).unwrap();
    let ogre = game.spawn(Abilities::new(["slam"]));
    assert_eq!(cast(&mut game, Cast::new(ogre, "slam", ogre)).outcome(), Outcome::WindingUp);
    assert!(game.run(move |queries: TargetQueries| queries.wind_up(ogre).is_some()));
    assert!(game.targeting().interrupt(ogre));
    game.update();
    assert_eq!(game.messages::<CastReport>()[0].outcome(), Outcome::Interrupted);
}

#[test]
fn the_wind_up_of_the_last_caster_ends_though_it_is_despawned() {
    let mut game = Game::new();
    game.targeting().add_ability("slam", Ability::new().wind_up_seconds(0.25)).unwrap();
    let ogre = game.spawn(Abilities::new(["slam"]));
    cast(&mut game, Cast::new(ogre, "slam", ogre));
    game.entity(ogre).despawn();
    let outcomes = (0..6).flat_map(|_| {
        game.update();
        game.messages::<CastReport>()
    });
    assert_eq!(outcomes.map(|report| report.outcome()).collect::<Vec<_>>(), [Outcome::InvalidSource]);
}

#[test]
fn a_write_that_leaves_the_games_own_health_as_it_was_is_kept() {
    #[derive(Component, Clone, Debug, PartialEq)]
    struct Dummy {
        hits: u32,
    }

    impl ReadHealth for Dummy {
        fn health(&self) -> f32 {
            100.0
        }

        fn max_health(&self) -> f32 {
            100.0
        }
    }

    impl WriteHealth for Dummy {
        fn from_max_health(_: f32) -> Self {
            Self { hits: 0 }
        }

        fn set_health(&mut self, _: f32) {
            self.hits += 1;
        }
    }

    let mut game = Game::new();
    game.write_health::<Dummy>();
    let (mage, dummy) = (mage(&mut game), game.spawn((Team(2), Dummy { hits: 0 })));
    cast(&mut game, Cast::new(mage, "bolt", dummy));
    assert_eq!(game.get::<Dummy>(dummy).hits, 1);
}
