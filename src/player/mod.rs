//! Players: lock-on, flick, engagement, reports and shared locks.
//!
//! Input is plain data on a [`Player`](component::Player), and is acted on at the next update. So whatever it
//! causes is among that update's events, and a save between two updates loses nothing.

pub(crate) mod ask;
mod component;
mod engagement;
mod event;
mod flick;
mod lock;
mod pilot;
mod report;
mod system;

pub(crate) use self::flick::preview as preview_flick;
pub(crate) use self::pilot::Arena;
pub(crate) use self::system::PlayerSystem;

pub(crate) mod exports {
    pub use super::ask::Answer;
    pub use super::component::{Player, SharedLock};
    pub use super::engagement::Engaged;
    pub use super::event::{LockReason, PlayerChange, PlayerEvent};
    pub use super::report::TargetReport;
    pub use crate::rules::controls::{Engagement, Flick, LockOn, StickAim};
}
