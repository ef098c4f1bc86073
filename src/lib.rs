//! Target selection and ability validation for crowds.
#![cfg_attr(any(doc, doctest), doc = topics::page!("../README.md"))]
#![warn(missing_docs, missing_debug_implementations)]

mod ability;
mod base;
mod debug;
mod director;
mod entity_state;
#[cfg(feature = "toml")]
mod files;
mod index;
mod player;
mod query;
mod rules;
mod scoring;
mod search;
mod select;
mod space;
mod targeting;
pub mod topics;
mod world;

#[cfg(feature = "toml")]
pub use topics::scenario_files::*;
pub use topics::{
    abilities::*, armies::*, debugging::*, determinism::*, director::*, getting_started::*, performance::*,
    players::*, profiles::*,
};
pub use {glam, hecs};

/// What most games use. No name here is also in `hecs::*` or `bevy::prelude::*`; the rest are in [`topics`].
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Abilities, Ability, AbilityId, AbilityPolicy, AutoFire, Cast, Categories, Claims, Distance, Effect,
        Health, Hurt, LineOfSight, Pose, Profile, ProfileId, ReadHealth, ReadPose, Selector, Tags,
        TargetQuery, Targetable, Targeting, Team, Up, ViewAngle, WriteHealth, WritePose,
    };
}

/// Only doctests read these files.
#[cfg(doctest)]
mod doctests {
    #[doc = include_str!("../tests/compile_fail.md")]
    mod compile_fail {}
    #[doc = concat!("```\n", include_str!("../examples/tower_defence.rs"), "```")]
    mod tower_defence {}
}
