//! swarmlock
#![warn(missing_docs, missing_debug_implementations)]
#![allow(dead_code, unused_imports)]

mod ability;
mod base;
mod debug;
mod director;
mod entity_state;
#[cfg(feature = "toml")]
mod files;
mod player;
mod rules;
mod search;
mod select;
mod space;
mod targeting;
mod world;

pub use ability::exports::*;
pub use base::checksum::Checksum;
pub use base::error::{Error, Problem};
pub use debug::exports::*;
pub use director::exports::*;
pub use entity_state::EntityState;
#[cfg(feature = "toml")]
pub use files::exports::*;
pub use player::exports::*;
pub use rules::claims::Claims;
pub use rules::gate::{AbilityId, Positions, Reason, Verdict};
pub use rules::policy::Policy;
pub use rules::policy_builders::{
    AimDirection, Alignment, CategoryTable, Condition, Custom, Distance, Hurt, InputDirection, LastAttacker,
    Lead, LineOfSight, ScreenBox, Splash, Value, ViewAngle,
};
pub use rules::profile::{Profile, ProfileId};
pub use rules::relation::{Relation, Team, Teams};
pub use rules::viewpoint::Viewpoint;
pub use search::area::Area;
pub use search::columns::{ColumnSearch, Columns, RowPick};
pub use select::in_flight::ClaimId;
pub use select::query::{Found, TargetQuery};
pub use select::report::{Change, Counters, Event, Fault, Loss, Skipped};
pub use select::selector::Selector;
pub use select::slot::{Slot, Stance};
pub use space::aim::AimPoints;
pub use space::camera::Camera;
pub use space::intercept::intercept;
pub use space::mount::Mount;
pub use space::range::Body;
pub use space::sight::SightGrid;
pub use space::up::Up;
pub use targeting::{State, Targeting};
pub use world::adapters::{ReadHealth, ReadPose, WriteHealth, WritePose};
pub use world::components::{
    ActorPosition, AttackerCap, Categories, Eyes, Health, Key, Pose, SeenBy, Shield, Tags, Targetable,
    Values, Velocity,
};
pub use world::custom::{Batch, CustomGate, CustomPolicy, Occluder, Pair, Ray};
pub use world::view::{Frame, View};
pub use {glam, hecs};
