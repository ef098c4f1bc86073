//! Eight targets as SIMD columns.

use bytemuck::{Zeroable, cast, cast_ref};
use wide::{f32x4, f32x8};

use super::row::{NONE, Status};
use super::table::Table;
use crate::rules::relation::Side;
use crate::space::simd::Simd;
use crate::space::simd::lanes::LANES;

/// The columns of a [`Row`](super::row::Row). An unused lane repeats the first, and has the row [`NONE`].
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Leaf {
    pub position: [f32x8; 3],
    pub health: f32x8,
    pub extent: f32x8,
    pub rows: [u32; LANES],
    /// These two hold whole numbers.
    pub names: f32x8,
    pub status: f32x8,
}

/// The two halves of each of eight rows.
pub(super) type RowWords = [[f32x4; LANES]; 2];

impl Leaf {
    /// Of one to eight rows.
    #[inline(always)]
    pub fn of(table: &Table, rows: &[u32]) -> Self {
        let mut leaf = Self::of_full(table, padded(rows));
        leaf.rows[rows.len()..].fill(NONE);
        leaf
    }

    #[inline(always)]
    pub fn of_full(table: &Table, rows: [u32; LANES]) -> Self {
        Self::of_words(words_of(table, rows), rows)
    }

    #[inline(always)]
    pub(super) fn of_words([points, rest]: RowWords, rows: [u32; LANES]) -> Self {
        let ([x, y, z, health], [extent, names, _, status]) = (transposed(points), transposed(rest));
        Self { position: [x, y, z], health, extent, rows, names, status }
    }

    #[inline(always)]
    fn row_or_first(&self, lane: usize) -> usize {
        (if self.rows[lane] == NONE { self.rows[0] } else { self.rows[lane] }) as usize
    }

    #[inline(always)]
    pub fn side(&self, lane: usize) -> Side {
        cast_ref::<_, [Status; LANES]>(&self.status)[lane].side
    }

    /// The mask of the lanes that have the side of this one.
    #[inline(always)]
    pub fn with_side_of<S: Simd>(&self, lane: usize) -> S {
        let (status, side) = (S::load(&self.status), S::of_word(Status::side_byte()));
        (status & side).same_words(S::of_word(status.words()[lane]) & side)
    }

    /// The mask of the lanes that are unused, or hold one of these rows.
    #[inline(always)]
    pub fn unused_or<S: Simd>(&self, [a, b]: [u32; 2]) -> S {
        let rows = S::of_words(self.rows);
        rows.same_words(S::of_word(a)) | rows.same_words(S::of_word(b)) | rows.same_words(S::of_word(NONE))
    }

    /// Its rows' items of another column of the table.
    #[inline(always)]
    pub fn gather(&self, column: &[f32]) -> f32x8 {
        f32x8::from_array(std::array::from_fn(|lane| column[self.row_or_first(lane)]))
    }
}

/// One to eight rows, filled up with the first.
#[inline(always)]
pub(crate) fn padded(rows: &[u32]) -> [u32; LANES] {
    rows.try_into().unwrap_or_else(|_| std::array::from_fn(|lane| *rows.get(lane).unwrap_or(&rows[0])))
}

#[inline(always)]
pub(super) fn words_of(table: &Table, rows: [u32; LANES]) -> RowWords {
    let mut words = [[f32x4::ZERO; LANES]; 2];
    for (lane, row) in rows.into_iter().enumerate() {
        [words[0][lane], words[1][lane]] = *table.rows[row as usize].words();
    }
    words
}

#[inline(always)]
fn transposed([a, b, c, d, e, f, g, h]: [f32x4; LANES]) -> [f32x8; 4] {
    let (low, high) = (f32x4::transpose([a, b, c, d]), f32x4::transpose([e, f, g, h]));
    [cast([low[0], high[0]]), cast([low[1], high[1]]), cast([low[2], high[2]]), cast([low[3], high[3]])]
}
