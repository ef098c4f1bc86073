use std::fmt;

use glam::Vec3;
use hecs::Entity;

use super::audit::finding::Finding;
use super::holding::PassedOver;
use super::ruled_out::RuledOut;
use crate::ability::CastReport;
use crate::select::{Fault, WhyNot};

/// Why a slot or a query picked what it did. Its `Display` is a table.
///
/// [The manual](crate::topics::debugging#explaining-in-a-game) says what is listed, and how to show more.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Explanation {
    /// The name of the profile, if it is known.
    pub profile: Option<String>,
    /// The profile's policies, in authored order.
    pub policies: Vec<PolicyWeight>,
    /// The real pick.
    pub target: Option<Entity>,
    /// Whether the target can be hit now. A slot fires only if so.
    pub can_hit: bool,
    /// Why not, for a slot that has a target.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub why_not: Option<WhyNot>,
    /// The slot's order, if that waits: its target is hidden, or has yielded to one that can be hit.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub waiting_order: Option<Entity>,
    /// The candidate of the highest rank, leaving locks and orders aside.
    pub best: Option<Entity>,
    /// Why the target is not the best, if it is not.
    pub passed_over: Option<PassedOver>,
    /// The candidates from the best down, then those ruled out from the nearest, with the wrong teams last.
    pub candidates: Vec<Appraisal>,
    /// How many entities are too far away to be listed.
    pub unlisted: usize,
    /// What would become of a cast on the target now: for the abilities that the slot fires, or else the one that
    /// its profile names, or else all that the unit is granted.
    pub abilities: Vec<AbilityPreview>,
    /// What keeps it from picking anything at all.
    pub mistakes: Vec<Mistake>,
    /// What an [audit](crate::Targeting::audit) finds of its profile, of a slot's own entity, and of the keys of
    /// the target and the best.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub findings: Vec<Finding>,
}

impl Explanation {
    /// The line of one entity, if it is listed.
    pub fn candidate(&self, entity: Entity) -> Option<&Appraisal> {
        self.candidates.iter().find(|candidate| candidate.entity == entity)
    }

    /// Gives the listed entities the game's own names. One that gets `None` keeps its handle as its name.
    #[must_use]
    pub fn named(mut self, mut name_of: impl FnMut(Entity) -> Option<String>) -> Self {
        for candidate in &mut self.candidates {
            if let Some(name) = name_of(candidate.entity) {
                candidate.name = name;
            }
        }
        self
    }
}

/// One policy of the profile.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct PolicyWeight {
    /// What it does, in words.
    pub policy: String,
    /// Its share of the score. At 0 it only vetoes.
    pub weight: f32,
}

/// What the rules make of one entity. It has either a score or something that rejected it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Appraisal {
    /// Which.
    pub entity: Entity,
    /// Its handle as text, until [`Explanation::named`] replaces it.
    pub name: String,
    /// Where it was judged to be. `None` if its data is bad.
    pub position: Option<Vec3>,
    /// By the profile's range rule. `None` if its data is bad.
    pub distance: Option<f32>,
    /// The weighted average of its ratings, or its nearness if no policy has weight.
    pub score: Option<f32>,
    /// One for each policy, from 0 to 1. Empty if it was rejected.
    pub ratings: Vec<f32>,
    /// Whether others have claimed all of it. That outranks the next two, and the score.
    pub saturated: bool,
    /// Whether it is a candidate within weapon range. That outranks the tier and the score.
    pub can_hit: bool,
    /// Its place in the profile's tiers, with 0 as the highest. That outranks the score.
    pub tier: Option<usize>,
    /// The first thing that ruled it out.
    pub rejected_by: Option<RuledOut>,
}

/// What would become of a cast on the target.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AbilityPreview {
    /// The ability's name; empty if it was never added.
    pub ability: String,
    /// As [`Targeting::preview`](crate::Targeting::preview) gives it.
    pub report: CastReport,
    /// Whether the slot fires it by itself, through [`AutoFire`](crate::AutoFire).
    pub automatic: bool,
}

#[cfg(feature = "serde")]
impl serde::Serialize for AbilityPreview {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct as _;
        let mut fields = serializer.serialize_struct("AbilityPreview", 4)?;
        fields.serialize_field("ability", &self.ability)?;
        fields.serialize_field("outcome", &self.report.outcome())?;
        fields.serialize_field("why", &self.report.to_string())?;
        fields.serialize_field("automatic", &self.automatic)?;
        fields.end()
    }
}

/// A mistake in setting up. Its `Display` gives the remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Mistake {
    /// The entity does not exist.
    NoEntity,
    /// The entity has no [`Selector`](crate::Selector).
    NoSelector,
    /// Its selector has no slot of that number.
    NoSlot,
    /// It is skipped, as when it has no position or its profile belongs to another `Targeting`.
    Skipped(Fault),
    /// It is dead.
    Dead,
    /// No update has seen it yet; for a query, none has seen anything.
    NotUpdated,
    /// A number of the query, or of its entity, is out of bounds.
    BadQuery,
    /// No other entity is targetable, alive and well placed.
    NothingTargetable,
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoEntity => "it does not exist in this world",
            Self::NoSelector => "it has no `Selector`; add one with a profile",
            Self::NoSlot => "its `Selector` has no slot of that number; slots count from 0",
            Self::Skipped(fault) => return fault.fmt(f),
            Self::Dead => "it is dead, and the dead pick nothing",
            Self::NotUpdated => "no update has seen it yet; call `update` first",
            Self::BadQuery => "the query or its entity has a negative range, a team above 63 or a number that is not finite",
            Self::NothingTargetable => {
                "nothing else can be targeted; a target needs `Targetable`, a position, and health above 0 or none"
            }
        })
    }
}
