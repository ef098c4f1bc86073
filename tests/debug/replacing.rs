//! Profiles and abilities, replaced between ticks.

use swarmlock::*;

use crate::game::Game;

#[test]
fn a_profile_is_checked_and_then_swapped_for_the_next_update() {
    let (mut game, hero) =
        Game::with_hero(Profile::within(10.0).policy(Distance::new()).policy(Hurt::new().weight(0.0)));
    let (near, hurt) = (game.enemy(1.0, 0.0), game.enemy_with(8.0, 0.0, (Health::new(1.0, 10.0),)));
    let mut target_with_weight = |weight| {
        let mut profile = game.targeting.profile(ProfileId::of("hero")).unwrap().clone();
        profile.policies_mut()[1].set_weight(weight);
        (game.targeting.add_profile("hero", profile).is_ok(), game.explain(hero).target.unwrap())
    };
    assert_eq!(
        [0.0, 5.0, -1.0, 0.0].map(&mut target_with_weight),
        [(true, near), (true, hurt), (false, hurt), (true, near)]
    );
}

#[test]
fn a_replaced_ability_changes_both_the_pick_and_the_hit() {
    let bolt = |min, damage| {
        Ability::new().policy("reach", AbilityPolicy::range(10.0).min(min)).effect(Effect::damage(damage))
    };
    let mut game = Game::new();
    let id = game.targeting.add_ability("bolt", bolt(0.0, 1.0)).unwrap();
    let hero = game.hero(Profile::within(10.0).ability("bolt"));
    game.world.insert(hero, (Abilities::new([id]), AutoFire::instant(id))).unwrap();
    let enemies = [1.0, 6.0].map(|x| game.enemy_with(x, 0.0, (Health::full(100.0),)));
    let mut healths_after = |ability| {
        let is_taken = game.targeting.add_ability("bolt", ability).is_ok();
        game.update();
        game.targeting.execute(&mut game.world);
        (is_taken, enemies.map(|enemy| game.world.get::<&Health>(enemy).unwrap().current))
    };
    assert_eq!(healths_after(bolt(0.0, 1.0)), (true, [99.0, 100.0]));
    assert_eq!(healths_after(bolt(3.0, 10.0)), (true, [99.0, 90.0]));
    assert_eq!(healths_after(bolt(-3.0, 50.0)), (false, [99.0, 80.0]));
}

#[cfg(feature = "toml")]
#[test]
fn a_broken_file_leaves_every_old_profile() {
    let (mut game, hero) = Game::with_hero(Profile::within(1.0));
    let enemy = game.enemy(5.0, 0.0);
    let file = "version = 1\n[profiles.hero]\nradius = 9\n";
    assert!(game.targeting.load_toml(&format!("{file}[profiles.other]\nradius = -1")).is_err());
    assert_eq!(game.explain(hero).target, None);
    game.targeting.load_toml(file).unwrap();
    assert_eq!(game.explain(hero).target, Some(enemy));
}
