//! Tabular Q-learning of where the player misses.
//!
//! The state is the region of the target before, and the action is the region of the next. A miss earns 1
//! and a hit loses 1, so a pair that was never tried looks better than one that the player has mastered.

use super::areas::regions::Regions;
use super::random::Random;
use super::settings::learning::Learning;
use crate::base::{Error, FormatVersion, impl_hash};

/// Well above what rewards of 1 add up to at the greatest discount.
const MAX_VALUE: f32 = 1000.0;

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
        Self { version: FormatVersion, regions: regions.counts.into(), values: vec![0.0; count * count] }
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

    pub(super) fn check(&self, wanted: Regions) -> Result<(), Error> {
        let (found, counts, len) = (self.regions, wanted.counts.to_array(), (wanted.count() as usize).pow(2));
        let problem = if found != counts {
            format!("the table is for {found:?} regions, not {counts:?}; set `regions` to match")
        } else if self.values.len() != len || !self.values.iter().all(|value| value.abs() <= MAX_VALUE) {
            format!("the table is damaged: it needs {len} values from -{MAX_VALUE} to {MAX_VALUE}")
        } else {
            return Ok(());
        };
        Err(Error::at(&["director", "learner"], problem))
    }

    /// The open region of the highest value, by chance among equals.
    pub(super) fn best(
        &self,
        previous: u32,
        is_open: impl Fn(u32) -> bool,
        random: &mut Random,
    ) -> Option<u32> {
        let open = || (0..).zip(self.row(previous)).filter(|&(region, _)| is_open(region));
        let highest = open().map(|(_, &value)| value).reduce(f32::max)?;
        let equals = || open().filter(|&(_, &value)| value == highest);
        equals().nth(random.below(equals().count() as u32) as usize).map(|(region, _)| region)
    }

    pub(super) fn learn(&mut self, learning: &Learning, [previous, next]: [u32; 2], missed: bool) {
        let reward = if missed { 1.0 } else { -1.0 };
        let best_next = self.row(next).iter().copied().fold(f32::MIN, f32::max);
        let at = previous as usize * self.row(previous).len() + next as usize;
        self.values[at] += learning.rate * (reward + learning.discount * best_next - self.values[at]);
    }
}
