//! The first module to know hecs: shared components, adapters for the game's own, and the read-only view.

pub(crate) mod adapters;
pub(crate) mod arguments;
mod between;
pub(crate) mod components;
mod entities;
mod prepared;
pub(crate) mod scale;
pub(crate) mod view;

pub(crate) use self::adapters::{
    AdapterList, Adapters, Editor, Held, ReadHealth, ReadPose, Reader, WriteHealth, WritePose,
};
pub(crate) use self::arguments::{Batch, Pair};
pub(crate) use self::between::{Between, is_blocked};
pub(crate) use self::components::{
    ActorPosition, AttackerCap, Categories, Eyes, Health, Key, Pose, Region, SeenBy, Shield, Tags,
    Targetable, Values, Velocity, is_visible,
};
pub(crate) use self::entities::{Entities, archetypes};
pub(crate) use self::prepared::{CachedQuery, with_view};
pub(crate) use self::scale::CastScale;
pub(crate) use self::view::{CustomGate, CustomPolicy, Frame, Occluder, Setup, View};
