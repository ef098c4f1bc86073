//! The one order of candidates, used by the kernel, its bounds, holding, the reference and explanations.

use std::cmp::Ordering;

use crate::rules::plan::Plan;

/// What outranks any score: locked, ordered, unsaturated, hittable now, and tier, from the top bit down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Class(pub u8);

impl Class {
    pub const LOCKED: Self = Self(0x80);
    pub const ORDERED: Self = Self(0x40);
    pub const UNSATURATED: Self = Self(0x20);
    pub const HITTABLE: Self = Self(0x10);
    /// Of any pick by a profile without tiers, claims or a weapon range.
    pub const PLAIN: Self = Self(Self::UNSATURATED.0 | Self::HITTABLE.0);

    /// The best that a search by this plan can find.
    #[inline(always)]
    pub fn best_of(plan: &Plan) -> Self {
        Self(plan.categories.tiers.len() as u8 | Self::PLAIN.0)
    }

    #[inline]
    pub fn with(self, flag: Self, on: bool) -> Self {
        Self(self.0 & !flag.0 | if on { flag.0 } else { 0 })
    }

    #[inline]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    #[inline]
    pub fn is_forced(self) -> bool {
        self >= Self::ORDERED
    }

    #[inline]
    pub fn tier(self) -> u8 {
        self.0 & 0x0f
    }
}

/// Tells equals apart: the lowest key, then the lowest entity id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Zeroable)]
pub(crate) struct Tiebreak {
    pub key: u64,
    pub id: u32,
}

impl Tiebreak {
    pub const FIRST: Self = Self { key: 0, id: 0 };
    pub const LAST: Self = Self { key: u64::MAX, id: u32::MAX };

    /// One that is no later than either.
    #[inline(always)]
    pub fn earliest_of(self, other: Self) -> Self {
        Self { key: self.key.min(other.key), id: self.id.min(other.id) }
    }
}

/// A candidate as it is remembered. Neither number is ever NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Choice {
    pub row: u32,
    pub class: Class,
    /// Which of its aim points.
    pub aim: u8,
    pub score: f32,
    pub distance: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rank {
    pub choice: Choice,
    pub tiebreak: Tiebreak,
}

/// Short lists, such as a multishot's, need no allocation.
pub(crate) type Ranks = smallvec::SmallVec<[Rank; 32]>;

impl Choice {
    pub const NONE: Self = Self { row: u32::MAX, class: Class(0), aim: 0, score: 0.0, distance: 0.0 };
}

impl Rank {
    /// Every candidate beats this.
    pub const NOTHING: Self = Self::bar(Class(0), -1.0);

    /// Only a higher class, or the same class and a strictly higher score, beats this.
    pub const fn bar(class: Class, score: f32) -> Self {
        let choice = Choice { class, score, distance: -1.0, ..Choice::NONE };
        Self { choice, tiebreak: Tiebreak::FIRST }
    }

    /// The highest class, then the highest score, the shortest distance and the lowest key.
    #[inline(always)]
    pub fn beats(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.choice, &other.choice);
        if ours.class != theirs.class {
            ours.class > theirs.class
        } else if ours.score != theirs.score {
            ours.score > theirs.score
        } else if ours.distance != theirs.distance {
            ours.distance < theirs.distance
        } else {
            self.tiebreak < other.tiebreak
        }
    }

    /// For sorting with the best first.
    pub fn best_first(&self, other: &Self) -> Ordering {
        other.beats(self).cmp(&self.beats(other))
    }
}
