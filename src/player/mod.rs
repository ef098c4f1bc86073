//! Players: lock-on, flick, engagement, reports and shared locks.
//!
//! Input is plain data on a [`Player`](component::Player), and is acted on at the next update. So whatever it
//! causes is among that update's events, and a save between two updates loses nothing.

pub(crate) mod ask;
pub(crate) mod component;
mod context;
pub(crate) mod engagement;
pub(crate) mod event;
pub(crate) mod flick;
mod lock;
pub(crate) mod report;
mod system;

pub(crate) use self::context::PlayerInputs;
pub(crate) use self::system::PlayerSystem;
