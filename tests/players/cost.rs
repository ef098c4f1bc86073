use swarmlock::*;

use crate::game::*;

#[test]
fn a_warm_update_allocates_nothing() {
    let lock = LockOn::new().shared(true).break_on_sight(true);
    let profile = Profile::soulslike().lock(lock).engagement(Engagement::within(10.0));
    let mut game = Game::new(profile.flick(Flick::new().cooldown_seconds(0.0)));
    game.targeting.set_verify(false);
    (-20..20).for_each(|degrees| _ = game.enemy(at(degrees as f32, 8.0)));
    (0..7).for_each(|_| _ = game.join(1));
    let mut events = 0;
    let mut round = || {
        for (presses, push) in [(true, 0.0), (false, 1.0), (false, 0.0), (true, 0.0)] {
            for player in game.world.query_mut::<&mut Player>() {
                player.set_flick_stick([push, 0.0]);
                presses.then(|| player.press_lock());
            }
            game.targeting.update(&mut game.world, TICK);
            events += game.targeting.player_events().len();
        }
    };
    round();
    assert_eq!(allocation_counter::measure(&mut round).count_total, 0);
    assert_eq!(events, 8 + 2 * 3 * 8 * 8);
}
