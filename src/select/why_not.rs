//! Why a slot cannot hit its target.

use crate::base::keywords;
use crate::rules::{Measure, Plan, Reason};
use crate::scoring::Rejection;
use crate::space::Miss;

keywords! {
    /// Why a slot cannot hit its target. See [`Slot::why_not`](crate::Slot::why_not).
    #[non_exhaustive]
    pub enum WhyNot as "reason for not hitting" {
        /// It is beyond reach: close in.
        TooFar = "too_far",
        /// It is within the minimum range: back off.
        TooNear = "too_near",
        /// Terrain, an obstacle or a friend is in the way: move.
        Blocked = "blocked",
        /// It is outside the mount's arc, or a cone: turn the hull.
        OutsideArc = "outside_arc",
        /// It is too far or too steeply above or below.
        Height = "height",
        /// The turret does not point at it yet: wait.
        NotAimed = "not_aimed",
        /// Another policy of the profile or of its ability rules it out.
        Vetoed = "vetoed",
    }
}

impl WhyNot {
    /// For a forced target that the judge has rejected.
    pub(super) fn of(rejection: Rejection, plan: &Plan) -> Self {
        match rejection {
            Rejection::Range(Miss::TooFar) => Self::TooFar,
            Rejection::Range(Miss::TooNear) => Self::TooNear,
            Rejection::Arc => Self::OutsideArc,
            Rejection::Height(reason) | Rejection::Gate(_, reason) => match reason {
                Reason::BeyondMaximumRange => Self::TooFar,
                Reason::BelowMinimumRange => Self::TooNear,
                Reason::SightBlocked | Reason::FriendInTheWay => Self::Blocked,
                Reason::OutsideCone => Self::OutsideArc,
                Reason::OutsidePitch | Reason::HeightDifference => Self::Height,
                _ => Self::Vetoed,
            },
            Rejection::Veto(at) => match plan.terms[usize::from(at)].measure {
                Measure::Distance { .. } => Self::TooFar,
                Measure::Sight { .. } | Measure::LineOfFire => Self::Blocked,
                Measure::Angle { .. } => Self::OutsideArc,
                _ => Self::Vetoed,
            },
            _ => Self::Vetoed,
        }
    }

    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::TooFar => "it is too far",
            Self::TooNear => "it is too near",
            Self::Blocked => "the shot is blocked",
            Self::OutsideArc => "it is outside the arc",
            Self::Height => "it is too high or too low",
            Self::NotAimed => "the turret is not yet aimed",
            Self::Vetoed => "a policy vetoes it",
        }
    }
}
