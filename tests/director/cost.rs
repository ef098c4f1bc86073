use swarmlock::{Beat, Pose};

use crate::{Game, grid};

const TARGETS: u32 = 5000;

fn crowded() -> Game {
    let mut game = Game::new(grid(200, 200));
    assert_eq!(game.beat_with(Beat::new().spawn(TARGETS)).spawned.len(), TARGETS as usize);
    // Lists that were filled exactly grow once.
    game.beat_with(Beat::new().spawn(1));
    game
}

#[test]
fn spawning_one_target_does_not_sort_the_others() {
    let mut game = crowded();
    let spent =
        allocation_counter::measure(|| assert_eq!(game.beat_with(Beat::new().spawn(1)).spawned.len(), 1));
    // A copy of the spheres alone would take 16 bytes each.
    assert!(spent.bytes_total < 4 * u64::from(TARGETS), "{spent:?}");
}

#[test]
fn an_update_of_moved_targets_allocates_nothing() {
    let mut game = crowded();
    game.update(0.1);
    game.world.query_mut::<&mut Pose>().into_iter().for_each(|pose| pose.position.x += 0.1);
    assert_eq!(allocation_counter::measure(|| _ = game.update(0.1)).count_total, 0);
}

#[test]
fn a_ring_beat_takes_no_more_memory_on_a_larger_map() {
    // The second count fills the ring, so that every area on offer is listed and tested.
    for count in [100, u32::MAX] {
        let [small, large] = [100, 2000].map(|side| {
            let mut game = Game::new(grid(side, side).ring(30.0, 40.0));
            let players = [game.world.spawn((Pose::at([0.0; 3]),))];
            let beat =
                || assert!(game.beat_with(Beat::new().players(&players).spawn(count)).spawned.len() >= 100);
            allocation_counter::measure(beat).bytes_total
        });
        assert!(large < small + small / 4, "{small} bytes, then {large}");
    }
}
