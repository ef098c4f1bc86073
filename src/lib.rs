#![doc = include_str!("../README.md")]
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
mod world;

pub use ability::attribute::{AttributeId, CustomAttribute};
pub use ability::authoring::area::AbilityArea;
pub use ability::authoring::definition::Ability;
pub use ability::authoring::effect::{Effect, TagId};
pub use ability::authoring::policy::AbilityPolicy;
pub use ability::cast::Cast;
pub use ability::commit::events::{EffectChange, EffectEvent};
pub use ability::components::{Abilities, Attributes, AutoFire};
pub use ability::grant::AbilityStatus;
pub use ability::report::{CastReport, Cause, Landing, Outcome, Rejection, Ticket};
pub use base::checksum::Checksum;
pub use base::error::{Error, Problem};
pub use base::threads::Threads;
pub use debug::audit::finding::Finding;
pub use debug::canvas::{Canvas, Drawing, Layer};
pub use debug::explanation::{AbilityPreview, Appraisal, Explanation, Mistake, PolicyWeight};
pub use debug::holding::PassedOver;
pub use debug::ruled_out::{Check, RuledOut};
pub use director::beat::{Beat, SpawnSite};
pub use director::learner::LearnerTable;
pub use director::report::{DamageCause, DirectedTarget, DirectorReport, SpawnArea, TargetDamage};
pub use director::settings::amount::Amount;
pub use director::settings::learning::Learning;
pub use director::settings::motion::{Heading, TargetMotion};
pub use director::settings::response::TargetResponse;
pub use director::settings::root::DirectorSettings;
pub use director::settings::tables::{CentreRule, SpawnSpread, TargetTrigger};
pub use director::state::Director;
pub use entity_state::EntityState;
#[cfg(feature = "toml")]
pub use files::file::TomlFile;
#[cfg(feature = "toml")]
pub use files::rules::Rules;
pub use player::ask::Answer;
pub use player::component::{Player, SharedLock};
pub use player::engagement::Engaged;
pub use player::event::{LockReason, PlayerChange, PlayerEvent};
pub use player::report::TargetReport;
pub use query::area::Area;
pub use query::columns::{ColumnSearch, Columns, RowPick};
pub use query::request::{Found, TargetQuery};
pub use rules::claims::Claims;
pub use rules::controls::{Engagement, Flick, LockOn, Orders, StickAim};
pub use rules::gate::{AbilityId, Positions, Reason, Verdict};
pub use rules::policy::Policy;
pub use rules::policy_builders::{
    AimDirection, Alignment, CategoryTable, Condition, Custom, Distance, Hurt, InputDirection, LastAttacker,
    Lead, LineOfFire, LineOfSight, Random, ScreenBox, Splash, Value, ViewAngle,
};
pub use rules::profile::{Profile, ProfileId};
pub use rules::relation::{Relation, Team, Teams};
pub use rules::viewpoint::Viewpoint;
pub use scoring::work::ProfileCounters;
pub use select::guard::{Guard, Guarded};
pub use select::in_flight::ClaimId;
pub use select::report::{Change, Counters, Event, Fault, Loss, Skipped};
pub use select::selector::Selector;
pub use select::slot::{Slot, Stance};
pub use select::why_not::WhyNot;
pub use space::aim::AimPoints;
pub use space::body::{Body, Turns};
pub use space::camera::Camera;
pub use space::intercept::intercept;
pub use space::mount::Mount;
pub use space::sight::SightGrid;
pub use space::up::Up;
pub use targeting::{State, Targeting};
pub use world::adapters::{ReadHealth, ReadPose, WriteHealth, WritePose};
pub use world::arguments::{Batch, Pair, Ray};
pub use world::components::{
    ActorPosition, AttackerCap, Categories, Eyes, Health, Key, Pose, Region, SeenBy, Shield, Tags,
    Targetable, Values, Velocity,
};
pub use world::scale::CastScale;
pub use world::view::{CustomGate, CustomPolicy, Frame, Occluder, View};
pub use {glam, hecs};

/// Runs the Rust blocks of the manual, and its game. Only doctests read these files; a build needs none.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../docs/abilities.md")]
    mod abilities {}
    #[doc = include_str!("../docs/architecture.md")]
    mod architecture {}
    #[doc = include_str!("../docs/armies.md")]
    mod armies {}
    #[doc = include_str!("../docs/debugging.md")]
    mod debugging {}
    #[doc = include_str!("../docs/determinism.md")]
    mod determinism {}
    #[doc = include_str!("../docs/director.md")]
    mod director {}
    #[doc = include_str!("../docs/getting-started.md")]
    mod getting_started {}
    #[doc = include_str!("../docs/players.md")]
    mod players {}
    #[doc = include_str!("../docs/profiles.md")]
    mod profiles {}
    #[cfg(feature = "toml")]
    #[doc = include_str!("../docs/scenario-files.md")]
    mod scenario_files {}
    #[doc = concat!("```\n", include_str!("../examples/tower_defence.rs"), "```")]
    mod tower_defence {}
}
