//! Abilities: gates, effects and the queue.

mod access;
pub(crate) mod attribute;
pub(crate) mod authoring;
pub(crate) mod cast;
pub(crate) mod check;
mod columns;
pub(crate) mod commit;
pub(crate) mod components;
pub(crate) mod context;
pub(crate) mod grant;
pub(crate) mod queue;
pub(crate) mod report;
pub(crate) mod system;
pub(crate) mod wind_ups;

use self::access::MIN_BATCHED;
pub(crate) use self::access::{Batched, HealthColumn, Mode, MutableColumn, PerAccess};
pub(crate) use self::attribute::{AnyAttribute, Attribute, AttributeId, CustomAttribute};
pub(crate) use self::authoring::compiled::{CompiledAbility, Role};
pub(crate) use self::authoring::definition::Ability;
pub(crate) use self::authoring::effect::{Operation, Recipient, TagId};
pub(crate) use self::authoring::policy::AbilityPolicy;
pub(crate) use self::authoring::registry::AbilityRegistry;
pub(crate) use self::cast::Cast;
pub(crate) use self::check::precheck::{Precheck, Prechecker};
pub(crate) use self::columns::{MutableColumns, NewTags, OldValue};
pub(crate) use self::commit::attempt::Stage;
pub(crate) use self::commit::committer::{CommitState, Committer};
pub(crate) use self::commit::events::EffectEvent;
pub(crate) use self::components::{Abilities, Attributes, AutoFire, Trigger};
pub(crate) use self::context::Context;
pub(crate) use self::grant::{AbilityStatus, Grant, UseLimits};
pub(crate) use self::queue::auto_fire::Readiness;
pub(crate) use self::queue::batch::{CastQueue, ListedCast};
pub(crate) use self::report::{CastReport, Cause, Failure, Landing, Outcome, PolicyLabel, Success, Ticket};
pub(crate) use self::system::{AbilityExtras, AbilityState, AbilitySystem};
pub(crate) use self::wind_ups::{VictimList, WindUp, WindUps};
