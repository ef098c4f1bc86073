//! Rollback with ggrs.

use ggrs::{GgrsError, SessionBuilder};
use swarmlock::Health;

use crate::game::{Game, scripted_buttons};
use crate::peers;
use crate::session::{Log, Rollback, obey};
use crate::trace::Trace;

const UNITS: u64 = 150;
const FRAMES: usize = 40;

/// Rolls back five frames at every frame, and has ggrs compare the checksums.
fn sync_test(meddle: impl Fn(&mut Game)) -> Result<Log, GgrsError> {
    let mut session = SessionBuilder::<Rollback>::new()
        .with_num_players(2)?
        .with_check_distance(5)
        .start_synctest_session()?;
    let (mut game, mut log) = (Game::new(UNITS), Log::default());
    for _ in 0..FRAMES {
        (0..2).try_for_each(|player| session.add_local_input(player, scripted_buttons(player, game.tick)))?;
        obey(&mut game, session.advance_frame()?, &mut log);
        meddle(&mut game);
    }
    Ok(log)
}

fn checksums_without_rollback() -> Vec<u64> {
    let (mut game, mut trace) = (Game::new(UNITS), Trace::default());
    let frame = |_| {
        let checksum = game.save().checksum();
        trace.step(&mut game);
        checksum
    };
    (0..FRAMES).map(frame).collect()
}

#[test]
fn a_ggrs_sync_test_finds_no_desync() {
    let log = sync_test(|_| {}).unwrap();
    assert!(log.rollbacks > FRAMES / 2);
    assert_eq!(log.checksums, checksums_without_rollback());
}

#[test]
fn a_ggrs_sync_test_catches_a_change_outside_the_tick() {
    let result = sync_test(|game| game.world.get::<&mut Health>(game.roll()[0].1).unwrap().current -= 1.0);
    assert!(matches!(result, Err(GgrsError::MismatchedChecksum { .. })));
}

#[test]
fn two_peers_on_loopback_agree_with_a_game_that_never_rolled_back() {
    let straight = checksums_without_rollback();
    for log in peers::play(UNITS, FRAMES).unwrap() {
        assert!(log.rollbacks > 0);
        assert_eq!(log.checksums, straight);
    }
}
