//! The one order of candidates, used by searches, their bounds, holding, brute force and explanations.

use std::cmp::Ordering;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;

use crate::index::{NONE, Table, Unit};
use crate::rules::{NameRules, Plan};

/// What outranks any score: locked, ordered, unsaturated, hittable now, and tier, from the top bit down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Class(pub u8);

impl Class {
    pub const LOCKED: Self = Self(0x80);
    pub const ORDERED: Self = Self(0x40);
    pub const UNSATURATED: Self = Self(0x20);
    pub const HITTABLE: Self = Self(0x10);
    /// That of an ordered target which yields: only what can be hit now outranks it.
    pub const YIELDING: Self = Self(Self::UNSATURATED.0 | 0x0f);

    /// The best that a search by this plan can find.
    #[inline(always)]
    pub fn best_of(plan: &Plan) -> Self {
        Self(plan.names.tiers.len() as u8 | Self::UNSATURATED.0 | Self::HITTABLE.0)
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
    pub fn with_tier(self, tier: u8) -> Self {
        Self(self.0 - self.tier() + tier)
    }

    #[inline]
    pub fn tier(self) -> u8 {
        self.0 & 0x0f
    }
}

/// `None` if it is not allowed, or is forbidden.
#[inline(always)]
pub(super) fn tier_of(rules: &NameRules, unit: Unit<'_>) -> Option<u8> {
    let is_allowed = (rules.allow.is_empty() | unit.has_any(&rules.allow)) & !unit.has_any(&rules.forbid);
    if !is_allowed {
        return None;
    }
    Some(
        (1..).zip(&rules.tiers).fold(0, |best, (tier, names)| best.max(tier * u8::from(unit.has_any(names)))),
    )
}

/// A target and its rank, or with no row a rank that is to be beaten. Neither number is ever NaN.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
pub(crate) struct Pick {
    pub row: u32,
    pub class: Class,
    /// Which of its aim points.
    pub aim: u8,
    pub score: f32,
    pub distance: f32,
}

/// Short lists, such as a multishot's, need no allocation.
pub(crate) type Picks = smallvec::SmallVec<[Pick; 32]>;

impl Pick {
    /// No target. Every candidate beats it, by its class.
    pub const NONE: Self = Self { row: NONE, class: Class(0), aim: 0, score: 0.0, distance: 0.0 };

    /// Only a higher class, or the same class and a strictly higher score, beats this.
    #[inline(always)]
    pub const fn threshold(class: Class, score: f32) -> Self {
        Self { class, score, distance: -1.0, ..Self::NONE }
    }

    #[inline(always)]
    pub fn is_some(&self) -> bool {
        self.row != NONE
    }

    /// The highest class, then the highest score, the shortest distance and the lowest key.
    #[inline(always)]
    pub fn beats(&self, other: &Self, table: &Table) -> bool {
        self.beats_by(other, || table.tiebreak(self.row) < table.tiebreak(other.row))
    }

    /// As [`beats`](Self::beats), where `wins_tie` compares the keys.
    #[inline(always)]
    pub fn beats_by(&self, other: &Self, wins_tie: impl FnOnce() -> bool) -> bool {
        if self.class != other.class {
            self.class > other.class
        } else if self.score != other.score {
            self.score > other.score
        } else if self.distance != other.distance {
            self.distance < other.distance
        } else {
            wins_tie()
        }
    }

    /// For sorting with the best first.
    pub fn best_first(&self, other: &Self, table: &Table) -> Ordering {
        other.beats(self, table).cmp(&self.beats(other, table))
    }
}

/// A [`Pick`] that is written through a shared reference. Picks lie in storage order but are found in cell order, so
/// threads cannot each own a slice of them. Only one thread touches a cell within a stage.
#[derive(Debug, Default)]
pub(crate) struct PickCell([AtomicU32; 4]);

impl PickCell {
    #[inline(always)]
    pub fn new(pick: Pick, tag: u8) -> Self {
        Self(Self::words(pick, tag).map(AtomicU32::new))
    }

    #[inline(always)]
    fn words(Pick { row, class, aim, score, distance }: Pick, tag: u8) -> [u32; 4] {
        [row, u32::from_le_bytes([class.0, aim, tag, 0]), score.to_bits(), distance.to_bits()]
    }

    /// `tag` is the caller's, and fills a spare byte.
    #[inline(always)]
    pub fn set(&self, pick: Pick, tag: u8) {
        self.0.iter().zip(Self::words(pick, tag)).for_each(|(cell, word)| cell.store(word, Relaxed));
    }

    #[inline(always)]
    pub fn get(&self) -> (Pick, u8) {
        let [row, bytes, score, distance] = self.0.each_ref().map(|cell| cell.load(Relaxed));
        let ([class, aim, tag, _], [score, distance]) =
            (bytes.to_le_bytes(), [score, distance].map(f32::from_bits));
        (Pick { row, class: Class(class), aim, score, distance }, tag)
    }
}
