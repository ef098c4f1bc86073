//! The learner finds a shooter's weak side.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use swarmlock::{Beat, CentreRule, DirectorSettings, Learning, TargetResponse, TargetTrigger};

use crate::{Game, grid};

fn wall(seed: u64) -> DirectorSettings {
    DirectorSettings::new([30.0, 0.0, 5.0], [0.0, 20.0, 10.0], 0.5).seed(seed).lifespan_seconds(1.0)
}

/// Plays a shooter who hits 9 targets in 10, but 4 in 10 on one half of the wall. Returns how many went there.
fn play(game: &mut Game, targets: u32, weak_side: f32, seed: u64) -> u32 {
    let mut luck = Pcg32::seed_from_u64(!seed);
    let mut on_weak_side = 0;
    for _ in 0..targets {
        let target = game.beat().activated[0];
        let is_weak = game.position(target).y * weak_side > 0.0;
        on_weak_side += u32::from(is_weak);
        if luck.next_u32() % 10 < if is_weak { 4 } else { 9 } {
            game.hurt(target, 100.0);
        }
        game.update(1.0);
    }
    on_weak_side
}

/// The fewest, the total and the most of 500 targets that go to the weak side, over 10 seeds.
fn over_seeds(settings: impl Fn(u64) -> DirectorSettings, weak_side: f32) -> [u32; 3] {
    let counts = (0..10).map(|seed| play(&mut Game::new(settings(seed)), 500, weak_side, seed));
    counts
        .fold([500, 0, 0], |[fewest, total, most], count| [fewest.min(count), total + count, most.max(count)])
}

#[test]
fn the_learner_spawns_more_targets_on_the_weak_side_than_chance_does() {
    for weak_side in [-1.0, 1.0] {
        let chance = over_seeds(wall, weak_side);
        let learnt = over_seeds(|seed| wall(seed).learner(Learning::new()), weak_side);
        println!("side {weak_side}: by chance {chance:?}, with the learner {learnt:?}");
        assert!((2350..2650).contains(&chance[1]));
        assert!(learnt[0] > chance[2] && learnt[1] > 3500);
    }
}

#[test]
fn the_learner_activates_more_targets_on_the_weak_side_too() {
    let settings = |seed| {
        let board = grid(10, 10).seed(seed).spawn_at_start(100).lifespan_seconds(1.0).destroy_on([]);
        let board = board.deactivate_on([TargetTrigger::ZeroHealth]);
        board.on_deactivation(TargetResponse::new().heal(true)).learner(Learning::new())
    };
    assert!(over_seeds(settings, 1.0)[1] > 3500);
}

#[test]
fn full_exploration_is_chance() {
    let total = over_seeds(|seed| wall(seed).learner(Learning::new().exploration(1.0)), 1.0)[1];
    assert!((2350..2650).contains(&total), "{total}");
}

#[test]
fn values_follow_the_q_learning_rule_once_for_each_activation() {
    let learning = Learning::new().rate(0.5).discount(0.5);
    let mut game = Game::new(grid(1, 1).lifespan_seconds(1.0).learner(learning));
    let values = [true, true, true, false].map(|misses| {
        let target = game.beat().spawned[0];
        if !misses {
            game.hurt(target, 1.0);
        }
        game.update(1.0);
        game.director.learner_table().unwrap().value(0, 0).unwrap()
    });
    assert_eq!(values, [0.0, 0.5, 0.875, 0.15625]);
}

#[test]
fn the_learner_picks_only_free_areas_and_yields_to_the_centre() {
    let settings = grid(7, 11).learner(Learning::new().exploration(0.0)).prefer_centre(CentreRule::WhenFree);
    let mut game = Game::new(settings.lifespan_seconds(1.0));
    assert_eq!(game.director.learner_table().unwrap().regions(), [5, 5, 1]);
    assert_eq!([0, 6, 76].map(|area| game.director.area(area).unwrap().region), [0, 4, 24].map(Some));
    for _ in 0..3 {
        let spawned = game.beat_with(Beat::new().spawn(99)).spawned;
        assert_eq!((game.area_of(spawned[0]), game.areas_of(&spawned)), (38, (0..77).collect()));
        game.update(1.0);
    }
}

#[test]
fn a_table_carries_over_to_a_director_with_the_same_regions() {
    let mut first = Game::new(wall(1).learner(Learning::new()));
    play(&mut first, 2000, 1.0, 1);
    let table = first.director.learner_table().unwrap();
    #[cfg(feature = "serde")]
    let table =
        &postcard::from_bytes::<swarmlock::LearnerTable>(&postcard::to_allocvec(table).unwrap()).unwrap();

    let frozen = wall(2).learner(Learning::new().rate(0.0));
    let mut second = Game::new(frozen.clone());
    second.director.set_learner_table(table.clone()).unwrap();
    assert!(play(&mut second, 200, 1.0, 2) > 150 && play(&mut Game::new(frozen), 200, 1.0, 2) < 125);

    let refusal =
        |settings| Game::new(settings).director.set_learner_table(table.clone()).unwrap_err().to_string();
    assert!(refusal(wall(2)).contains("there is no learner"));
    assert!(
        refusal(wall(2).learner(Learning::new().regions([1, 3, 3])))
            .contains("[1, 5, 5] regions, not [1, 3, 3]")
    );
}
