//! The plugin in an app with no window.

#[cfg(feature = "asset")]
mod asset;
mod axes;
mod battle;
mod casts;
mod custom;
mod director;
mod game;
#[cfg(all(feature = "gizmos", feature = "asset"))]
mod gizmos;
mod mirror;
mod players;
mod queries;
mod selectors;
mod twin;
