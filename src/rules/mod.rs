//! What designers author, and the checked forms that it is compiled into.

pub(crate) mod claims;
pub(crate) mod controls;
mod custom_policies;
pub(crate) mod gate;
mod linear_bound;
mod name_bits;
mod needs;
mod overrides;
mod plan;
mod player_plan;
pub(crate) mod policy;
pub(crate) mod policy_builders;
mod policy_text;
mod prefilter;
mod preset;
pub(crate) mod profile;
#[cfg(feature = "serde")]
mod profile_file;
pub(crate) mod relation;
mod rulebook;
mod term;
pub(crate) mod value_columns;
pub(crate) mod viewpoint;
mod warnings;

pub(crate) use self::claims::{ClaimKind, Claims, WhenSaturated};
pub(crate) use self::gate::{
    AbilityId, Gate, GateHost, Participant, Party, Positions, RangeOverride, Reason, Refusal, TagRule,
    TargetRules, Verdict,
};
pub(crate) use self::linear_bound::LinearBound;
pub(crate) use self::name_bits::{ANYONE, NameBits, NameMask};
pub(crate) use self::needs::{NameKind, Needs};
pub(crate) use self::overrides::{Leash, SlotOverrides, TurretHeading};
pub(crate) use self::plan::{Known, NameRules, Plan};
pub(crate) use self::player_plan::{PlayerPlan, Sight};
pub(crate) use self::policy::{Kind, Policy};
pub(crate) use self::prefilter::Tests;
pub(crate) use self::profile::{Profile, ProfileId};
pub(crate) use self::relation::{Diplomacy, Relation, Side, Sides, Team, Teams, WantedTable, fold_teams};
pub(crate) use self::rulebook::{Entry, Rulebook};
pub(crate) use self::term::{Curve, Measure, Pointer, SplashRule, Term, Veto, compile_terms};
pub(crate) use self::viewpoint::{DEAD_ZONE, Viewpoint};
