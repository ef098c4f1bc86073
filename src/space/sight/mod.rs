//! Sight on a grid of cells.

use super::sight_end::SightEnd;
use super::up::Up;

/// Terrain that blocks sight.
#[derive(Clone, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SightGrid {}

impl SightGrid {
    pub(crate) fn blocks_between(&self, _up: Up, _from: &SightEnd, _to: &SightEnd) -> bool {
        unimplemented!()
    }
}
