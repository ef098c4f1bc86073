//! Plays the golden run, and prints the hash of its behaviour and the checksum of its last save.

#[path = "../../../examples/rollback/game/mod.rs"]
#[expect(dead_code, unused_imports, reason = "nothing is loaded here")]
mod game;
#[path = "../../../tests/lockstep/trace.rs"]
mod trace;

use std::sync::LazyLock;

static HASHES: LazyLock<[u64; 2]> = LazyLock::new(|| {
    let mut game = game::Game::new(trace::GOLDEN_UNITS);
    [trace::Trace::of(&mut game, trace::GOLDEN_TICKS).checksum(), game.save().checksum()]
});

/// Bare WebAssembly cannot print, so `run.mjs` asks for the hashes.
#[cfg(target_family = "wasm")]
#[unsafe(no_mangle)]
pub extern "C" fn golden_hash(index: usize) -> u64 {
    HASHES[index]
}

fn main() {
    println!("{:016x} {:016x}", HASHES[0], HASHES[1]);
}
