//! What became of a cast.

use std::fmt;
use std::sync::Arc;

use super::cast::Cast;
use super::tickets::Ticket;
use crate::base::keyword::keywords;
use crate::rules::gate::{Reason, Refusal};

keywords! {
    /// The first check that a cast failed, or that it passed them all. They are listed in the order of checking.
    #[non_exhaustive]
    pub enum Outcome as "outcome" {
        /// The source is gone or dead. See [`CastReport::cause`].
        InvalidSource = "invalid_source",
        /// The source's [`Abilities`](crate::Abilities) lack the ability, or it was never added.
        NotGranted = "not_granted",
        /// The target is gone, hidden or dead. See [`CastReport::cause`].
        InvalidTarget = "invalid_target",
        /// See [`CastReport::rejection`].
        PolicyRejected = "policy_rejected",
        /// The source or the target lacks a required tag, or has a blocking one.
        BlockedByTags = "blocked_by_tags",
        /// The cooldown has not ended.
        OnCooldown = "on_cooldown",
        /// Every charge is spent.
        NoCharges = "no_charges",
        /// The source has too little of a required attribute.
        RequirementNotMet = "requirement_not_met",
        /// The source cannot pay every cost.
        CannotAfford = "cannot_afford",
        /// It was committed; in a preview, it would be.
        Activated = "activated",
    }
}

keywords! {
    /// Why an entity cannot take part in a cast.
    #[non_exhaustive]
    pub enum Cause as "cause" {
        /// It was despawned, or is hidden by fog.
        Gone = "gone",
        /// Its health is 0 or less.
        Dead = "dead",
        /// Its team, health, body, eyes, aim points or slot are out of bounds.
        BadData = "bad_data",
        /// Its selector lacks the slot that the cast names.
        NoSuchSlot = "no_such_slot",
        /// The ability would change its health, whose type needs
        /// [`Targeting::write_health`](crate::Targeting::write_health) for that.
        ReadOnlyHealth = "read_only_health",
        /// The ability was not added to this [`Targeting`](crate::Targeting).
        UnknownAbility = "unknown_ability",
    }
}

/// A cast and its outcome. Its `Display` says in one line why it failed.
#[derive(Clone, Debug, PartialEq)]
pub struct CastReport {
    pub(super) cast: Cast,
    pub(super) finding: Finding,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Finding {
    Activated(Option<Ticket>),
    Rejected(Rejection),
    Failed(Outcome, Option<Cause>),
}

/// Why a cast fails. Unlike a [`Finding`] it owns nothing, so it can stay in registers.
#[derive(Clone, Copy)]
pub(super) enum Denial<'a> {
    Rejected(&'a Arc<PolicyLabel>, Refusal),
    Failed(Outcome, Option<Cause>),
}

impl From<Denial<'_>> for Finding {
    #[inline(always)]
    fn from(denial: Denial<'_>) -> Self {
        match denial {
            Denial::Rejected(policy, refusal) => {
                Self::Rejected(Rejection { policy: Arc::clone(policy), refusal })
            }
            Denial::Failed(outcome, cause) => Self::Failed(outcome, cause),
        }
    }
}

impl CastReport {
    pub(super) fn new(cast: Cast, result: Result<Option<Ticket>, Denial<'_>>) -> Self {
        Self { cast, finding: result.map_or_else(Finding::from, Finding::Activated) }
    }

    /// What was asked.
    #[inline]
    pub fn cast(&self) -> Cast {
        self.cast
    }

    /// How far it got.
    #[inline]
    pub fn outcome(&self) -> Outcome {
        match self.finding {
            Finding::Activated(_) => Outcome::Activated,
            Finding::Rejected(_) => Outcome::PolicyRejected,
            Finding::Failed(outcome, _) => outcome,
        }
    }

    /// Whether the outcome is [`Outcome::Activated`].
    #[inline]
    pub fn is_activated(&self) -> bool {
        self.outcome() == Outcome::Activated
    }

    /// Which policy rejected the target, and why.
    pub fn rejection(&self) -> Option<&Rejection> {
        if let Finding::Rejected(rejection) = &self.finding { Some(rejection) } else { None }
    }

    /// Why the source or target is invalid, or that the ability is unknown.
    pub fn cause(&self) -> Option<Cause> {
        if let Finding::Failed(_, cause) = self.finding { cause } else { None }
    }

    /// The ticket of a deferred activation. A preview has none.
    pub fn ticket(&self) -> Option<Ticket> {
        if let Finding::Activated(ticket) = self.finding { ticket } else { None }
    }
}

impl fmt::Display for CastReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.outcome())?;
        self.cause().map_or(Ok(()), |cause| write!(f, ": {cause}"))?;
        self.rejection().map_or(Ok(()), |rejection| write!(f, ": {rejection}"))
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct PolicyLabel {
    pub index: usize,
    pub id: String,
}

/// A policy's no.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    policy: Arc<PolicyLabel>,
    refusal: Refusal,
}

impl Rejection {
    /// The policy's place in the ability's list, from 0.
    pub fn policy_index(&self) -> usize {
        self.policy.index
    }

    /// The policy's id, which stays the same when the list is reordered.
    pub fn policy_id(&self) -> &str {
        &self.policy.id
    }

    /// Why.
    pub fn reason(&self) -> Reason {
        self.refusal.reason
    }

    /// What a policy of the game's own gave in [`Verdict::DenyBecause`](crate::Verdict::DenyBecause).
    pub fn game_reason(&self) -> Option<&'static str> {
        self.refusal.game_reason
    }

    /// The distance, if this is a range policy and it had both positions.
    pub fn distance(&self) -> Option<f32> {
        self.refusal.distance
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` says {}", self.policy_id(), self.reason())?;
        self.game_reason().map_or(Ok(()), |reason| write!(f, " ({reason})"))?;
        self.distance().map_or(Ok(()), |distance| write!(f, " at {distance}"))
    }
}
