//! The optional tests of a search's prefilter. Those that no search of a batch needs are left out of its loops.

use std::ops::BitOr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tests(u8);

impl Tests {
    pub const NONE: Self = Self(0);
    /// Team, fog and names.
    pub const FILTER: Self = Self(1);
    /// Bodies, and a minimum range.
    pub const EDGES: Self = Self(2);
    pub const ANGLE: Self = Self(4);
    pub const HEALTH: Self = Self(8);
    pub const VALUE: Self = Self(16);
    /// Targets that claims have saturated.
    pub const CLOSED: Self = Self(32);
    pub const ANGLE_AND_HEALTH: Self = Self(Self::ANGLE.0 | Self::HEALTH.0);

    #[inline(always)]
    pub fn only_if(self, condition: bool) -> Self {
        Self(self.0 * u8::from(condition))
    }

    #[inline(always)]
    pub fn has(self, test: Self) -> bool {
        self.0 & test.0 != 0
    }
}

impl BitOr for Tests {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
