//! The manual, a module to a page, each with the items that it describes.
//!
//! Every item is also at the crate's root.

// The pages share one root name, since `use swarmlock::*` would make a game's own `abilities` or `players` ambiguous.

/// Points the links between pages at these modules. The first definition of a label wins, so these replace the pages'
/// own, which name files. Pictures are not packaged, so they become a blank.
#[cfg(any(doc, doctest))]
macro_rules! links {
    ($($page:ident $($anchor:literal)*,)+) => {
        concat!(
            // A definition cannot continue a paragraph, and rustdoc drops the first blank line.
            "\n\n[picture]: data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==\n",
            "[plugin]: #bevy\n",
            $(
                "[", stringify!($page), ".md]: crate::topics::", stringify!($page), "\n",
                $("[", stringify!($page), "#", $anchor, "]: crate::topics::", stringify!($page), "#", $anchor, "\n",)*
            )+
        )
    };
}

#[cfg(any(doc, doctest))]
macro_rules! page {
    ($file:literal) => {
        concat!(
            $crate::topics::links!(
                abilities "policies",
                architecture "one-update" "why-it-is-exact",
                armies "areas-multishots-and-chains" "categories-and-tiers" "height" "line-of-fire"
                    "orders-and-stances" "overkill-prevention-and-attacker-caps" "persistence"
                    "the-search-budget" "turrets" "what-it-gains",
                debugging "auditing-a-world" "the-viewer",
                determinism "conditions",
                director "keys" "saving" "the-learner",
                getting_started,
                performance "threads" "what-makes-an-update-dear",
                players "lock-on" "viewpoint-and-aim-points" "warnings",
                profiles "policies" "queries" "sight" "the-games-own-policies" "what-the-snapshot-holds",
                scenario_files "commands",
            ),
            "\n",
            include_str!($file)
        )
    };
}
#[cfg(any(doc, doctest))]
pub(crate) use {links, page};

/// A first game loop, with your own components.
#[cfg_attr(any(doc, doctest), doc = page!("../docs/getting-started.md"))]
pub mod getting_started {
    pub use crate::base::error::{Error, Problem};
    pub use crate::rules::relation::Team;
    pub use crate::select::selector::Selector;
    pub use crate::space::up::Up;
    pub use crate::targeting::Targeting;
    pub use crate::world::adapters::{ReadHealth, ReadPose, WriteHealth, WritePose};
    pub use crate::world::components::{Health, Pose, Targetable};
}

/// Who is picked and why; sight, queries and events.
#[cfg_attr(any(doc, doctest), doc = page!("../docs/profiles.md"))]
pub mod profiles {
    pub use crate::query::request::{Found, TargetQuery};
    pub use crate::rules::policy::Policy;
    pub use crate::rules::policy_builders::{
        Alignment, CategoryTable, Condition, Custom, Distance, Hurt, LastAttacker, Lead, LineOfFire,
        LineOfSight, Random, Splash, Value, ViewAngle,
    };
    pub use crate::rules::profile::{Profile, ProfileId};
    pub use crate::rules::relation::{Relation, Teams};
    pub use crate::select::report::{Change, Counters, Event, Fault, Loss, Skipped};
    pub use crate::space::aim::AimPoints;
    pub use crate::space::sight::SightGrid;
    pub use crate::world::arguments::{Batch, Pair, Ray};
    pub use crate::world::components::{Eyes, Tags, Values};
    pub use crate::world::view::{CustomPolicy, Frame, Occluder, View};
}

/// Tiers, fog, orders, weapons, turrets, overkill prevention; recipes.
#[cfg_attr(any(doc, doctest), doc = page!("../docs/armies.md"))]
pub mod armies {
    pub use crate::query::area::Area;
    pub use crate::rules::claims::Claims;
    pub use crate::rules::controls::Orders;
    pub use crate::select::guard::{Guard, Guarded};
    pub use crate::select::in_flight::ClaimId;
    pub use crate::select::slot::{Slot, Stance};
    pub use crate::select::why_not::WhyNot;
    pub use crate::space::body::{Body, Turns};
    pub use crate::space::intercept::intercept;
    pub use crate::space::mount::Mount;
    pub use crate::world::components::{AttackerCap, Categories, Region, SeenBy, Shield, Velocity};
}

/// Aim, lock-on, flick, engagement, multiplayer.
#[cfg_attr(any(doc, doctest), doc = page!("../docs/players.md"))]
pub mod players {
    pub use crate::player::ask::Answer;
    pub use crate::player::component::{Player, SharedLock};
    pub use crate::player::engagement::Engaged;
    pub use crate::player::event::{LockReason, PlayerChange, PlayerEvent};
    pub use crate::player::report::TargetReport;
    pub use crate::rules::controls::{Engagement, Flick, LockOn, StickAim};
    pub use crate::rules::policy_builders::{AimDirection, InputDirection, ScreenBox};
    pub use crate::rules::viewpoint::Viewpoint;
    pub use crate::space::camera::Camera;
}

/// Gates, costs, the queue, the veto harness.
#[cfg_attr(any(doc, doctest), doc = page!("../docs/abilities.md"))]
pub mod abilities {
    pub use crate::ability::attribute::{AttributeId, CustomAttribute};
    pub use crate::ability::authoring::area::AbilityArea;
    pub use crate::ability::authoring::definition::Ability;
    pub use crate::ability::authoring::effect::{Effect, TagId};
    pub use crate::ability::authoring::policy::AbilityPolicy;
    pub use crate::ability::cast::Cast;
    pub use crate::ability::commit::events::{EffectChange, EffectEvent};
    pub use crate::ability::components::{Abilities, Attributes, AutoFire};
    pub use crate::ability::grant::AbilityStatus;
    pub use crate::ability::report::{CastReport, Cause, Landing, Outcome, Rejection, Ticket};
    pub use crate::rules::gate::{AbilityId, Positions, Reason, Verdict};
    pub use crate::world::components::ActorPosition;
    pub use crate::world::scale::CastScale;
    pub use crate::world::view::CustomGate;
}

/// Spawning targets in waves.
#[cfg_attr(any(doc, doctest), doc = page!("../docs/director.md"))]
pub mod director {
    pub use crate::director::beat::{Beat, SpawnSite};
    pub use crate::director::learner::LearnerTable;
    pub use crate::director::report::{DamageCause, DirectedTarget, DirectorReport, SpawnArea, TargetDamage};
    pub use crate::director::settings::amount::Amount;
    pub use crate::director::settings::learning::Learning;
    pub use crate::director::settings::motion::{Heading, TargetMotion};
    pub use crate::director::settings::response::TargetResponse;
    pub use crate::director::settings::root::DirectorSettings;
    pub use crate::director::settings::tables::{CentreRule, SpawnSpread, TargetTrigger};
    pub use crate::director::state::Director;
}

/// The `swarmlock` command and its files.
#[cfg_attr(any(all(doc, not(doctest)), all(doctest, feature = "toml")), doc = page!("../docs/scenario-files.md"))]
pub mod scenario_files {
    #[cfg(feature = "toml")]
    pub use crate::files::file::TomlFile;
    #[cfg(feature = "toml")]
    pub use crate::files::rules::Rules;
}

/// Explanations, the viewer, faults by symptom.
#[cfg_attr(any(doc, doctest), doc = page!("../docs/debugging.md"))]
pub mod debugging {
    pub use crate::debug::audit::finding::Finding;
    pub use crate::debug::canvas::{Canvas, Drawing, Layer};
    pub use crate::debug::explanation::{AbilityPreview, Appraisal, Explanation, Mistake, PolicyWeight};
    pub use crate::debug::holding::PassedOver;
    pub use crate::debug::ruled_out::{Check, RuledOut};
}

/// The promise, saves and rollback.
#[cfg_attr(any(doc, doctest), doc = page!("../docs/determinism.md"))]
pub mod determinism {
    pub use crate::base::checksum::Checksum;
    pub use crate::entity_state::EntityState;
    pub use crate::targeting::State;
    pub use crate::world::components::Key;
}

/// Measured figures, what makes an update dear, and threads.
#[cfg_attr(any(doc, doctest), doc = page!("../docs/performance.md"))]
pub mod performance {
    pub use crate::base::threads::Threads;
    pub use crate::query::columns::{ColumnSearch, Columns, RowPick};
    pub use crate::scoring::work::ProfileCounters;
}

/// How the code fits together.
#[cfg(any(doc, doctest))]
#[doc = page!("../docs/architecture.md")]
pub mod architecture {}
