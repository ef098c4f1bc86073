//! Puts the search's rejections into words.

use std::fmt;

use crate::base::keywords;
use crate::rules::{Kind, Profile, Reason};
use crate::scoring::{Candidate, Occasion, Rejection, Seeker};
use crate::space::Miss;

keywords! {
    /// The kinds of thing that rule an entity out.
    #[non_exhaustive]
    pub enum Check as "check" {
        /// It was despawned, or has become targetable, since the last update.
        Snapshot = "snapshot",
        /// The query excludes it.
        Excluded = "excluded",
        /// The selector's team does not see it.
        Fog = "fog",
        /// Its health is 0 or less.
        Dead = "dead",
        /// Its [`Targetable`](crate::Targetable) is missing or off.
        Untargetable = "untargetable",
        /// It was skipped for bad data.
        BadData = "bad_data",
        /// Its team is not wanted.
        Team = "team",
        /// Its categories are not allowed.
        Category = "category",
        /// The slot's stance.
        Stance = "stance",
        /// It is too near or too far.
        Range = "range",
        /// The slot's leash.
        Leash = "leash",
        /// The arc of the slot's mount.
        Arc = "arc",
        /// A policy or the target tags of the profile's ability.
        Ability = "ability",
        /// A policy of the profile.
        Veto = "veto",
        /// The profile drops a score of 0.
        ZeroScore = "zero_score",
        /// Others have claimed all of it.
        Saturation = "saturation",
        /// The profile's pitch, or its largest difference in height.
        Height = "height",
        /// It is in another region.
        Region = "region",
    }
}

/// The exact thing that ruled an entity out. Its `Display` says so in one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct RuledOut {
    /// Its kind.
    pub check: Check,
    /// One word for it: a vetoing policy's kind or custom name, an ability policy's id, or else the check's word.
    pub rule: String,
    /// The place of the policy in the profile or in its ability, from 0.
    pub policy_index: Option<usize>,
    /// The particulars.
    pub why: String,
}

impl fmt::Display for RuledOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.check {
            Check::Veto => write!(f, "{} (veto)", self.why),
            check => write!(f, "{check}: {}", self.why),
        }
    }
}

impl RuledOut {
    pub(super) fn by(check: Check, why: impl fmt::Display) -> Self {
        Self { check, rule: check.to_string(), policy_index: None, why: why.to_string() }
    }

    /// For a row that is not broken.
    pub(super) fn of(
        rejection: Rejection,
        seeker: &Seeker<'_>,
        row: u32,
        profile: &Profile,
        occasion: Occasion,
    ) -> Self {
        let ability = profile.ability.as_deref().unwrap_or_default();
        match rejection {
            Rejection::Fog => Self::by(Check::Fog, "this team does not see it"),
            Rejection::Dead => Self::by(Check::Dead, "it has no health left"),
            Rejection::Untargetable => Self::by(Check::Untargetable, "its `Targetable` is missing or off"),
            Rejection::Team => Self::by(Check::Team, format_args!("the profile picks `{}`", profile.teams)),
            Rejection::Category => Self::by(Check::Category, categories(profile)),
            Rejection::OnlyOnOrder => Self::by(
                Check::Category,
                format_args!("the profile picks {} only on an order", profile.only_on_order.join(", ")),
            ),
            Rejection::Height(Reason::OutsidePitch) => {
                Self::by(Check::Height, "the weapon cannot pitch so far")
            }
            Rejection::Height(_) => Self::by(Check::Height, "too far above or below"),
            Rejection::Region => Self::by(Check::Region, "it cannot be walked to"),
            Rejection::Stance => Self::by(Check::Stance, "the slot holds fire, or only returns it"),
            Rejection::Range(Miss::TooNear) => {
                Self::by(Check::Range, format_args!("nearer than {}", seeker.band.min))
            }
            Rejection::Range(Miss::TooFar) => {
                let [max, _] =
                    seeker.ranges_toward(occasion.radius(seeker), Candidate::new(seeker, row).offset);
                Self::by(Check::Range, format_args!("beyond {max}"))
            }
            Rejection::Leash => Self::by(Check::Leash, "too far from the post"),
            Rejection::Arc => Self::by(Check::Arc, "the mount cannot turn so far"),
            Rejection::AbilityTags => Self::by(Check::Ability, format_args!("`{ability}` refuses its tags")),
            Rejection::Gate(at, reason) => {
                let gates = seeker.plan.ability.as_ref().map_or(&[][..], |rules| &rules.gates);
                let id = gates[usize::from(at)].0.clone();
                let why = format!("`{id}` of `{ability}` says {reason}");
                Self { check: Check::Ability, rule: id, policy_index: Some(at.into()), why }
            }
            Rejection::Veto(at) => {
                let policy = &profile.policies[usize::from(at)];
                let why = policy.to_string();
                let name = policy.name.clone().filter(|_| policy.kind == Kind::Custom);
                let rule = name.unwrap_or_else(|| policy.kind.to_string());
                Self { check: Check::Veto, rule, policy_index: Some(at.into()), why }
            }
            Rejection::ZeroScore => Self::by(Check::ZeroScore, "the profile has `drop_zero_score`"),
            Rejection::Itself | Rejection::Broken | Rejection::Outranked => {
                unreachable!("the seeker is not listed, a broken row has a fault, and no floor is set")
            }
        }
    }
}

fn categories(profile: &Profile) -> String {
    let lists = [("allows only", &profile.allow), ("forbids", &profile.forbid)];
    let lists = lists.iter().filter(|(_, names)| !names.is_empty());
    let parts: Vec<_> = lists.map(|(verb, names)| format!("{verb} {}", names.join(", "))).collect();
    format!("the profile {}", parts.join(" and "))
}
