#![doc = include_str!("../README.md")]
#![warn(missing_docs, missing_debug_implementations)]
// Bevy's queries are written as long types.
#![allow(clippy::type_complexity)]

mod abilities;
#[cfg(feature = "asset")]
mod asset;
mod axes;
#[cfg(feature = "camera")]
mod camera;
mod cast;
mod components;
mod convert;
mod custom;
mod director;
#[cfg(feature = "gizmos")]
mod gizmos;
mod health;
mod hierarchy;
mod mirror;
mod player;
mod plugin;
mod query;
mod selector;
mod stages;
mod targeting;

pub use abilities::{Abilities, Attributes, AutoFire};
#[cfg(feature = "asset")]
pub use asset::{RulesAsset, RulesLoaded, SwarmlockAssetPlugin};
pub use cast::{Cast, CastReport, EffectApplied, Land, Landed};
pub use components::{
    ActorPosition, AimPoints, AttackerCap, Body, CastScale, Categories, Eyes, Guard, Key, Region, SeenBy,
    Shield, Tags, Targetable, Team, Turns, Values, Velocity,
};
pub use custom::{CustomGate, CustomPolicy, Occluder, Pair, SightRay};
pub use director::{DirectedBy, Director, TargetActivated, TargetDamaged, TargetSpawned};
#[cfg(feature = "gizmos")]
pub use gizmos::{DebugDrawing, SwarmlockDebugPlugin, SwarmlockGizmos};
pub use health::{Health, HealthAppExt};
pub use mirror::Mirrored;
pub use player::messages::{PlayerChange, PlayerChanged, ReportToSend};
pub use player::{Engaged, Lock, Player, TargetReport};
pub use plugin::{SwarmlockPlugin, SwarmlockSystems};
pub use query::{Explanation, Finding, Found, SlotState, TargetQueries, TargetQuery, WithWorld, WorldAccess};
pub use selector::{Leash, Mount, Selector, Slot, Stance, Target, TargetChange, TargetChanged};
#[doc(no_inline)]
pub use swarmlock::{
    Ability, AbilityArea, AbilityId, AbilityPolicy, AbilityStatus, AimDirection, Alignment, Amount, Area,
    AttributeId, CategoryTable, Cause, CentreRule, Check, ClaimId, Claims, Condition, Counters, Custom,
    DamageCause, DirectorSettings, Distance, Effect, EffectChange, Engagement, Error, Fault, Flick, Heading,
    Hurt, InputDirection, Landing, LastAttacker, Layer, Lead, LearnerTable, Learning, LineOfFire,
    LineOfSight, LockOn, LockReason, Loss, Mistake, Orders, Outcome, PassedOver, Policy, Positions, Problem,
    Profile, ProfileCounters, Random, ReadHealth, Reason, Rejection, Relation, RuledOut, ScreenBox,
    SightGrid, SpawnSpread, Splash, StickAim, TagId, TargetMotion, TargetResponse, TargetTrigger, Teams,
    Threads, Ticket, Up, Value, Verdict, ViewAngle, WhyNot, WriteHealth,
};
pub use targeting::Targeting;

/// What most games use. No name in it is also in Bevy's prelude.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Abilities, Ability, AbilityPolicy, Area, Attributes, AutoFire, Body, Cast, CastReport, Categories,
        Director, DirectorSettings, Distance, Effect, Health, HealthAppExt, Hurt, LineOfSight, Lock, Player,
        Profile, Selector, Slot, SwarmlockPlugin, SwarmlockSystems, Tags, Target, TargetChange,
        TargetChanged, TargetQueries, TargetQuery, Targetable, Targeting, Team, ViewAngle, WithWorld,
    };
    #[cfg(feature = "gizmos")]
    #[doc(no_inline)]
    pub use crate::{DebugDrawing, SwarmlockDebugPlugin};
    #[cfg(feature = "asset")]
    #[doc(no_inline)]
    pub use crate::{RulesAsset, SwarmlockAssetPlugin};
}
