use crate::base::setters::setters;
use crate::base::{Checker, impl_hash};

const MAX_REGIONS: u32 = 1024;
const MAX_DISCOUNT: f32 = 0.99;

/// How the director learns where the player misses. See [`DirectorSettings::learner`](crate::DirectorSettings::learner).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[must_use]
pub struct Learning {
    #[cfg_attr(feature = "serde", serde(deserialize_with = "crate::base::list::optional_array"))]
    pub(crate) regions: Option<[u32; 3]>,
    pub(crate) rate: f32,
    pub(crate) discount: f32,
    pub(crate) exploration: f32,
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

    setters! {
        /// The regions along x, y and z, up to 1,024 in all. By default, 5 along each of the two longest sides.
        regions(regions: [u32; 3]);
        /// How far one outcome moves a value, from 0 (the table is frozen) to 1; 0.2 by default.
        rate(rate: f32);
        /// How much the misses that a region leads to count, from 0 to 0.99; 0.3 by default.
        discount(discount: f32);
        /// The share of choices left to chance, from 0 to 1; 0.1 by default.
        exploration(exploration: f32);
    }

    pub(crate) fn check(&self, checker: &mut Checker, area_counts: Option<[u32; 3]>) {
        checker.between("rate", self.rate, 0.0, 1.0);
        checker.between("discount", self.discount, 0.0, MAX_DISCOUNT);
        checker.between("exploration", self.exploration, 0.0, 1.0);
        let Some(regions) = self.regions else { return };
        let count = regions.into_iter().try_fold(1, u32::checked_mul);
        if !count.is_some_and(|count| (1..=MAX_REGIONS).contains(&count)) {
            checker
                .report("regions", format_args!("{regions:?} is not allowed; use 1 to {MAX_REGIONS} in all"));
        }
        if let Some(counts) = area_counts
            && (0..3).any(|axis| regions[axis] > counts[axis])
        {
            checker.report(
                "regions",
                format_args!("{regions:?} is finer than the areas; use at most {counts:?}"),
            );
        }
    }
}
