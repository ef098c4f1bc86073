//! Selection acts on the director's targets.

use std::time::Duration;

use swarmlock::{Pose, Profile, Selector, TargetTrigger, Team};

use crate::{Game, grid};

#[test]
fn selectors_pick_just_the_activated_targets() {
    let settings = grid(9, 9).team(Team(2)).spawn_at_start(40).deactivate_on([TargetTrigger::Hit]);
    let mut game = Game::new(settings.max_recent(40));
    let profile = game.targeting.add_profile("turret", Profile::within(20.0)).unwrap();
    let turrets =
        [1, 2].map(|team| game.world.spawn((Pose::at([0.0; 3]), Team(team), Selector::new(profile))));
    let picks = |game: &mut Game| {
        game.targeting.update(&mut game.world, Duration::from_millis(50));
        turrets.map(|turret| game.get::<Selector>(turret).target())
    };
    for damage in [10.0, 100.0].repeat(5) {
        let target = game.beat().activated[0];
        assert_eq!(picks(&mut game), [Some(target), None]);
        game.hurt(target, damage);
        game.update(0.05);
        assert_eq!(picks(&mut game), [None, None]);
    }
    assert_eq!(game.director.targets().len(), 35);
}
