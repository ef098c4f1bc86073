use std::fmt;
use std::sync::Arc;

use hecs::Entity;

use super::Cast;
use crate::base::keywords;
use crate::rules::{Reason, Refusal};

keywords! {
    /// The first check that a cast failed, or that it passed them all. Up to `Activated`, in the order of checking.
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
        /// It passed, and has begun its [wind-up](crate::Ability::wind_up_seconds). Nothing is paid yet.
        WindingUp = "winding_up",
        /// It passed and would wind up, but the source is winding up another cast.
        Busy = "busy",
        /// The game [interrupted](crate::Targeting::interrupt) its wind-up.
        Interrupted = "interrupted",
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
        /// Its team, health, body, eyes, aim points, slot or scale are out of bounds, or the point is not finite.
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
    pub(super) result: CastResult,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CastResult {
    Activated(Option<Ticket>),
    /// With the victims that the source's team sees.
    Hit(Arc<[Entity]>),
    WindingUp,
    Rejected(Rejection),
    Failed(Outcome, Option<Cause>),
}

impl CastResult {
    /// Most results replace one of their own kind. Changing that in place spares a drop and a copy.
    #[inline(always)]
    pub(super) fn set_activated(&mut self, ticket: Option<Ticket>) {
        match self {
            Self::Activated(old) => *old = ticket,
            _ => *self = Self::Activated(ticket),
        }
    }
}

pub(crate) enum Success {
    Activated(Option<Ticket>),
    Hit(Arc<[Entity]>),
    WindingUp,
}

impl From<Success> for CastResult {
    #[inline(always)]
    fn from(success: Success) -> Self {
        match success {
            Success::Activated(ticket) => Self::Activated(ticket),
            Success::Hit(victims) => Self::Hit(victims),
            Success::WindingUp => Self::WindingUp,
        }
    }
}

/// Why a cast fails. Unlike a [`CastResult`] it owns nothing, so it can stay in registers.
#[derive(Clone, Copy)]
pub(crate) enum Failure<'a> {
    Rejected(&'a Arc<PolicyLabel>, Refusal),
    Failed(Outcome, Option<Cause>),
}

impl From<Failure<'_>> for CastResult {
    #[inline(always)]
    fn from(failure: Failure<'_>) -> Self {
        match failure {
            Failure::Rejected(policy, refusal) => {
                Self::Rejected(Rejection { policy: Arc::clone(policy), refusal })
            }
            Failure::Failed(outcome, cause) => Self::Failed(outcome, cause),
        }
    }
}

impl CastReport {
    #[inline(always)]
    pub(super) fn new(cast: Cast, result: Result<Success, Failure<'_>>) -> Self {
        Self { cast, result: result.map_or_else(CastResult::from, CastResult::from) }
    }

    /// What was asked.
    #[inline]
    pub fn cast(&self) -> Cast {
        self.cast
    }

    /// How far it got.
    #[inline]
    pub fn outcome(&self) -> Outcome {
        match self.result {
            CastResult::Activated(_) | CastResult::Hit(_) => Outcome::Activated,
            CastResult::WindingUp => Outcome::WindingUp,
            CastResult::Rejected(_) => Outcome::PolicyRejected,
            CastResult::Failed(outcome, _) => outcome,
        }
    }

    /// Whether the outcome is [`Outcome::Activated`].
    #[inline]
    pub fn is_activated(&self) -> bool {
        self.outcome() == Outcome::Activated
    }

    /// Which policy rejected the target, and why.
    pub fn rejection(&self) -> Option<&Rejection> {
        if let CastResult::Rejected(rejection) = &self.result { Some(rejection) } else { None }
    }

    /// Why the source or target is invalid, or that the ability is unknown.
    pub fn cause(&self) -> Option<Cause> {
        if let CastResult::Failed(_, cause) = self.result { cause } else { None }
    }

    /// Whom an area or a list took in, in order, leaving out those that the source's team does not see.
    ///
    /// It is empty for a cast on one target, a deferred cast, a preview and a rejection.
    pub fn victims(&self) -> &[Entity] {
        if let CastResult::Hit(victims) = &self.result { victims } else { &[] }
    }

    /// The ticket of a deferred activation. A preview has none.
    pub fn ticket(&self) -> Option<Ticket> {
        if let CastResult::Activated(ticket) = self.result { ticket } else { None }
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
pub(crate) struct PolicyLabel {
    pub index: usize,
    pub id: String,
}

/// Which policy rejected a cast's target, and why.
#[derive(Clone, Debug, PartialEq)]
pub struct Rejection {
    policy: Arc<PolicyLabel>,
    refusal: Refusal,
}

impl Rejection {
    /// The policy's index in the ability's list, from 0.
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

/// Stands for the effects of a deferred cast, until it is landed or cancelled, or expires.
///
/// Keep it on the projectile. It stays good across saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ticket(pub(super) u64);

/// What came of landing a [`Ticket`]. The ticket is closed in every case, and nothing is refunded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Landing {
    /// The effects were applied; those on the source only if it still lives.
    Hit,
    /// No effect was applied, most often because the target has died or gone.
    Missed(Cause),
    /// It had already landed, been cancelled or expired.
    Closed,
}
