//! Sight as selectors meet it.

use swarmlock::*;

use crate::game::Game;

fn sighted() -> Profile {
    Profile::within(99.0).policy(LineOfSight::new())
}

#[test]
fn corners_block_end_cells_do_not_and_both_sides_agree() {
    let cases: [(&[[i32; 2]], _, _, _); 7] = [
        (&[[2, 0]], [0.5, 0.5], [4.5, 0.5], false),
        (&[[1, 0], [0, 1]], [0.5, 0.5], [1.5, 1.5], false),
        (&[[1, 0]], [0.5, 0.5], [2.5, 2.5], false),
        (&[[2, -1]], [0.5, 0.0], [4.5, 0.0], false),
        (&[[0, 0], [4, 0]], [0.5, 0.5], [4.5, 0.5], true),
        (&[[-1, 0]], [0.0, 0.5], [4.5, 0.5], true),
        (&[[31, 0]], [33.0, -9.0], [33.0, 9.0], true),
    ];
    for (walls, a, b, sees) in cases {
        let mut game = Game::new();
        game.walls(walls.iter().copied());
        let profile = game.profile(sighted());
        let [a, b] =
            [(a, 0), (b, 1)].map(|(at, team)| game.enemy_with(at, (Team(team), Selector::new(profile))));
        assert_eq!([game.pick(a), game.target(b)], [sees.then_some(b), sees.then_some(a)], "{walls:?}");
    }
}

#[test]
fn the_one_in_sight_wins_over_any_number_of_better_hidden_ones() {
    for hidden in [1, 9, 65, 500] {
        let (mut game, tank) = Game::with(sighted().policy(Hurt::new()));
        game.walls((-32..32).map(|y| [2, y]));
        for at in 0..hidden {
            game.enemy_with([(4 + at % 20) as f32, (at / 20) as f32], (Health::new(1.0, 9.0),));
        }
        let seen = game.enemy([-30.0, 0.0]);
        assert_eq!(game.pick(tank), Some(seen));
    }
}

#[test]
fn a_new_wall_counts_at_the_next_scan_and_not_between_scans() {
    let (mut game, eager) = Game::with(sighted());
    let lazy = game.selector(sighted().scan_interval_seconds(1e5), [0.0; 2]);
    let enemy = game.enemy([5.5, 0.5]);
    game.walls([]);
    game.tick();
    game.targeting.sight_grid_mut().unwrap().set_blocked(34, 32, true).unwrap();
    assert_eq!(game.pick(lazy), Some(enemy));
    assert_eq!(game.changes(), [Change::Lost(enemy, Loss::SightBlocked)]);
    game.targeting.sight_grid_mut().unwrap().set_blocked(34, 32, false).unwrap();
    assert_eq!(game.pick(eager), Some(enemy));
}

#[test]
fn hills_hide_and_aircraft_and_tall_eyes_clear_them() {
    let (mut game, gunner) = Game::with(sighted());
    game.walls([]);
    game.targeting.sight_grid_mut().unwrap().set_heights(37, 32, 2.0, 1.0).unwrap();
    let enemy = game.enemy([10.5, 0.5]);
    assert_eq!(game.pick(gunner), None);
    game.set(enemy, Pose::at([10.5, 0.5, 9.0]));
    assert_eq!(game.pick(gunner), Some(enemy));
    game.place(enemy, [10.5, 0.5]);
    assert_eq!(game.pick(gunner), None);
    game.set(gunner, Eyes::new([0.0, 0.0, 9.0]));
    assert_eq!(game.pick(gunner), Some(enemy));
}

#[test]
fn a_building_is_hidden_by_walls_but_not_by_its_own_cells() {
    for body in [Body::round(4.5), Body::boxed([3.0, 3.0, 3.0])] {
        let (mut game, ram) = Game::with(sighted().edge_to_edge(true));
        game.walls((17..23).flat_map(|x| (-3..3).map(move |y| [x, y])));
        let keep = game.enemy_with([20.0, 0.5], (body,));
        assert_eq!(game.pick(ram), Some(keep));
        game.targeting.sight_grid_mut().unwrap().set_blocked(40, 32, true).unwrap();
        assert_eq!(game.pick(ram), None);
    }
}
