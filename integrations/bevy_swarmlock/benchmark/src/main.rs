//! Times the plugin's tick against the library's own, by turns, on the games in which units only pick targets.
//!
//! Arguments keep it to the games whose name contains one of them.

mod in_bevy;

use std::process::ExitCode;

use swarmlock_benches::games::{self, Game, Rules, Runner, Side, TICKS, play_by_turns};
use swarmlock_benches::print_row;
use swarmlock_benches::report::{checksum_text, print_head};

use crate::in_bevy::InBevy;

fn main() -> ExitCode {
    let mut games = games::named(&std::env::args().skip(1).collect::<Vec<_>>(), 1);
    games.retain(|game| game.rules == Rules::Picking);
    if games.is_empty() {
        eprintln!("error: no game matches; name one of {}, except the last", games::names());
        return ExitCode::FAILURE;
    }
    println!("One thread, median microseconds of {TICKS} ticks.");
    print_head(&["game", "plugin", "library", "plugin / library", "checksum"]);
    games.iter().for_each(compare);
    ExitCode::SUCCESS
}

fn compare(game: &Game) {
    let runners =
        [Runner::warm_session(Box::new(InBevy::new(game)), 1), Runner::warm(game, Side::Swarmlock, 1)];
    let [(plugin, checksum), (library, expected)] = play_by_turns(runners, TICKS);
    assert_eq!(checksum, expected, "the picks differ in {}", game.name);
    print_row!(game.name, plugin, library, plugin / library, checksum_text(checksum));
}
