//! What a lockstep or rollback game relies on: one result everywhere, saves that carry on, and hostile worlds.

#[path = "../../examples/rollback/game/mod.rs"]
mod game;
#[path = "../../examples/rollback/peers.rs"]
mod peers;
#[path = "../../examples/rollback/session.rs"]
mod session;

#[cfg(feature = "serde")]
mod alone;
#[cfg(feature = "serde")]
mod formats;
mod golden;
mod panics;
mod rollback;
mod saves;
mod soak;
mod trace;
