//! The optional data that profiles read. A snapshot copies only this.

use std::iter::Sum;
use std::ops::Range;

use super::ClaimKind;
use super::value_columns;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameKind {
    Category,
    Tag,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs {
    columns: u32,
    pub name_bits: u32,
}

impl Needs {
    pub const NONE: Self = Self { columns: 0, name_bits: 0 };
    pub const VELOCITY: Self = Self::values(value_columns::VELOCITY);
    pub const AIM_OFFSETS: Self = Self::values(value_columns::AIM_OFFSETS);
    pub const ACTOR: Self = Self::column(0);
    /// Where each target is in its tree.
    pub const PLACES: Self = Self::column(1);
    pub const LOWEST: Self = Self::column(2);
    /// The first column of each group.
    const VALUES: usize = 3;
    const CAPACITIES: usize = Self::VALUES + value_columns::COUNT;
    const NAMES: usize = Self::CAPACITIES + ClaimKind::EACH.len();
    const NAME_SETS: usize = Self::NAMES + 2;

    const fn column(number: usize) -> Self {
        Self { columns: 1 << number, name_bits: 0 }
    }

    const fn values(columns: Range<usize>) -> Self {
        Self { columns: Self::value(columns.end).columns - Self::value(columns.start).columns, name_bits: 0 }
    }

    pub const fn value(index: usize) -> Self {
        Self::column(Self::VALUES + index)
    }

    /// How much of a kind of claim saturates each target.
    pub const fn capacity(kind: ClaimKind) -> Self {
        Self::column(Self::CAPACITIES + kind as usize)
    }

    pub const fn names(kind: NameKind, bits: u32) -> Self {
        Self { name_bits: bits, ..Self::column(Self::NAMES + kind as usize) }
    }

    /// The whole set of names, for those that have no bit.
    pub const fn name_set(kind: NameKind) -> Self {
        Self::column(Self::NAME_SETS + kind as usize)
    }

    #[inline]
    pub fn covers(self, other: Self) -> bool {
        self.union(other) == self
    }

    /// Whether any of its columns is copied from health, beyond the fraction that every row has.
    pub fn reads_health(self) -> bool {
        let amounts = [value_columns::CURRENT_HEALTH, value_columns::MAX_HEALTH].map(Self::value);
        ClaimKind::EACH.map(Self::capacity).into_iter().chain(amounts).any(|column| self.covers(column))
    }

    /// What must be read to add these to a table that has `present`.
    pub fn missing_from(self, present: Self) -> Self {
        let name_columns = Self::names(NameKind::Category, 0).union(Self::names(NameKind::Tag, 0)).columns;
        Self {
            columns: self.columns & (!present.columns | name_columns),
            name_bits: self.name_bits & !present.name_bits,
        }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { columns: self.columns | other.columns, name_bits: self.name_bits | other.name_bits }
    }
}

impl Sum for Needs {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::NONE, Self::union)
    }
}
