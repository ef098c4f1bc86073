//! Players, through the public API.

mod aim_points;
mod context;
mod cost;
mod engagement;
#[cfg(feature = "toml")]
mod files;
mod flick;
mod game;
mod lock;
mod modes;
mod multiplayer;
mod orthographic;
mod passing;
mod policies;
mod presets;
#[cfg(feature = "serde")]
mod saves;
mod shaking_off;
mod stick_aim;
mod validation;
