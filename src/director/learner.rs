//! Tabular Q-learning of where the player misses.
//!
//! The state is the region of the target before, and the action is the region of the next. A miss earns 1
//! and a hit loses 1, so a pair that was never tried looks better than one that the player has mastered.

use std::array::from_fn;

use super::dice::Dice;
use super::layout::{Block, Layout};
use crate::base::checksum::impl_hash;
use crate::base::error::{Checker, Error};
use crate::base::version::FormatVersion;

const DEFAULT_REGIONS: u32 = 5;
const MAX_REGIONS: u32 = 1024;
const MAX_DISCOUNT: f32 = 0.99;
/// Well above what rewards of 1 add up to at the greatest discount.
const MAX_VALUE: f32 = 1000.0;

/// How the director learns where the player misses. See [`DirectorSettings::learner`](crate::DirectorSettings::learner).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[must_use]
pub struct Learning {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::optional_array"))]
    regions: Option<[u32; 3]>,
    rate: f32,
    discount: f32,
    exploration: f32,
}

impl_hash!(Learning { floats: rate, discount, exploration; others: regions });

impl Default for Learning {
    fn default() -> Self {
        Self { regions: None, rate: 0.2, discount: 0.3, exploration: 0.1 }
    }
}

impl Learning {
    /// With the defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The regions along x, y and z, up to 1,024 in all. By default, 5 along each of the two longest sides.
    pub fn regions(self, regions: [u32; 3]) -> Self {
        Self { regions: Some(regions), ..self }
    }

    /// How far one outcome moves a value, from 0 (the table is frozen) to 1; 0.2 by default.
    pub fn rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// How much the misses that a region leads to count, from 0 to 0.99; 0.3 by default.
    pub fn discount(self, discount: f32) -> Self {
        Self { discount, ..self }
    }

    /// The share of choices left to chance, from 0 to 1; 0.1 by default.
    pub fn exploration(self, exploration: f32) -> Self {
        Self { exploration, ..self }
    }

    pub(super) fn check(&self, checker: &mut Checker, layout: Option<Layout>) {
        checker.between("rate", self.rate, 0.0, 1.0);
        checker.between("discount", self.discount, 0.0, MAX_DISCOUNT);
        checker.between("exploration", self.exploration, 0.0, 1.0);
        let Some(regions) = self.regions else { return };
        check_regions(checker, regions);
        if let Some(Layout { counts, .. }) = layout
            && (0..3).any(|axis| regions[axis] > counts[axis])
        {
            checker.report(
                "regions",
                format_args!("{regions:?} is finer than the areas; use at most {counts:?}"),
            );
        }
    }

    pub(super) fn regions_of(&self, layout: &Layout) -> Regions {
        let areas = layout.counts;
        let shortest = (0..3).rev().min_by_key(|&axis| areas[axis]);
        let usual = |axis| if Some(axis) == shortest { 1 } else { areas[axis].min(DEFAULT_REGIONS) };
        Regions { counts: self.regions.unwrap_or_else(|| from_fn(usual)), areas }
    }

    pub(super) fn explores(&self, dice: &mut Dice) -> bool {
        dice.fraction() < self.exploration
    }
}

/// Returns how many regions there are, if that is allowed.
fn check_regions(checker: &mut Checker, regions: [u32; 3]) -> Option<u32> {
    let count =
        regions.into_iter().try_fold(1, u32::checked_mul).filter(|count| (1..=MAX_REGIONS).contains(count));
    if count.is_none() {
        checker.report("regions", format_args!("{regions:?} is not allowed; use 1 to {MAX_REGIONS} in all"));
    }
    count
}

/// The coarse division of the largest volume. Regions are numbered as areas are.
#[derive(Clone, Copy)]
pub(super) struct Regions {
    pub counts: [u32; 3],
    areas: [u32; 3],
}

impl Regions {
    pub fn count(self) -> u32 {
        Block::of_size(self.counts).count()
    }

    pub fn of(self, area: u32) -> u32 {
        let cell = Block::of_size(self.areas).cell(area);
        let along =
            |axis: usize| u64::from(cell[axis]) * u64::from(self.counts[axis]) / u64::from(self.areas[axis]);
        Block::of_size(self.counts).index(from_fn(|axis| along(axis) as u32))
    }

    pub fn areas_in(self, region: u32) -> Block {
        let cell = Block::of_size(self.counts).cell(region);
        let start = |axis: usize, index: u32| {
            (u64::from(index) * u64::from(self.areas[axis])).div_ceil(self.counts[axis].into()) as u32
        };
        Block {
            low: from_fn(|axis| start(axis, cell[axis])),
            high: from_fn(|axis| start(axis, cell[axis] + 1)),
        }
    }
}

/// What a director has learnt about a player. It can be saved alone, and given to another director.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub struct LearnerTable {
    version: FormatVersion,
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::array"))]
    regions: [u32; 3],
    /// A row for each previous region.
    values: Vec<f32>,
}

impl_hash!(LearnerTable { floats: values; others: version, regions });

impl LearnerTable {
    pub(super) fn new(regions: Regions) -> Self {
        let count = regions.count() as usize;
        Self { version: FormatVersion, regions: regions.counts, values: vec![0.0; count * count] }
    }

    /// The regions along x, y and z. They are numbered along x first, then y, then z.
    pub fn regions(&self) -> [u32; 3] {
        self.regions
    }

    /// The worth of following a target in region `previous` with one in `next`: higher for more misses.
    pub fn value(&self, previous: u32, next: u32) -> Option<f32> {
        self.row(previous).get(next as usize).copied()
    }

    /// Empty if there is no such row, as in a damaged table that no director has checked yet.
    fn row(&self, previous: u32) -> &[f32] {
        self.values.chunks(self.values.len().isqrt().max(1)).nth(previous as usize).unwrap_or_default()
    }

    /// Checks that a loaded table is whole, and made for `wanted`.
    pub(super) fn check(&self, wanted: Regions) -> Result<(), Error> {
        let (found, count) = (self.regions, wanted.count() as usize);
        let problem = if found != wanted.counts {
            format!("the table is for {found:?} regions, not {:?}; set `regions` to match", wanted.counts)
        } else if self.values.len() != count * count
            || !self.values.iter().all(|value| value.abs() <= MAX_VALUE)
        {
            format!(
                "the table is damaged: it needs {} values from -{MAX_VALUE} to {MAX_VALUE}",
                count * count
            )
        } else {
            return Ok(());
        };
        Err(Error::at(&["director", "learner"], problem))
    }

    /// The open region of the highest value, by chance among equals.
    pub(super) fn best(&self, previous: u32, is_open: impl Fn(u32) -> bool, dice: &mut Dice) -> Option<u32> {
        let open = || (0..).zip(self.row(previous)).filter(|&(region, _)| is_open(region));
        let highest = open().map(|(_, &value)| value).reduce(f32::max)?;
        let equals = || open().filter(|&(_, &value)| value == highest);
        equals().nth(dice.below(equals().count() as u32) as usize).map(|(region, _)| region)
    }

    pub(super) fn learn(&mut self, learning: &Learning, [previous, next]: [u32; 2], missed: bool) {
        let reward = if missed { 1.0 } else { -1.0 };
        let prospect = self.row(next).iter().copied().fold(f32::MIN, f32::max);
        let at = previous as usize * self.row(previous).len() + next as usize;
        self.values[at] += learning.rate * (reward + learning.discount * prospect - self.values[at]);
    }
}
