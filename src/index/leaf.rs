//! Eight targets as SIMD columns.

use bytemuck::{Pod, Zeroable, cast, cast_ref};
use wide::{f32x4, f32x8};

use super::{NONE, Row, Status, Table};
use crate::rules::Side;
use crate::space::{LANES, Simd};

/// The columns of a [`Row`]. An unused lane repeats the first, and has the row [`NONE`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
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
        let mut leaf = Self::of_full::<f32x8>(table, &padded(rows));
        leaf.rows[rows.len()..].fill(NONE);
        leaf
    }

    #[inline(always)]
    pub fn of_full<S: Simd>(table: &Table, rows: &[u32; LANES]) -> Self {
        Self::of_words::<S>(words_of(|lane| &table.rows[rows[lane] as usize]), *rows)
    }

    #[inline(always)]
    pub(super) fn of_words<S: Simd>([points, rest]: RowWords, rows: [u32; LANES]) -> Self {
        let ([x, y, z, health], [extent, names, _, status]) = (S::transposed(points), S::transposed(rest));
        let (position, health, extent) = ([cast(x), cast(y), cast(z)], cast(health), cast(extent));
        Self { position, health, extent, rows, names: cast(names), status: cast(status) }
    }

    #[inline(always)]
    pub fn side(&self, lane: usize) -> Side {
        cast_ref::<_, [Status; LANES]>(&self.status)[lane].side
    }

    /// The mask of the lanes that have this side.
    #[inline(always)]
    pub fn of_side<S: Simd>(&self, side: Side) -> S {
        let byte = Status::side_byte();
        (S::load(&self.status) & S::of_word(byte)).same_words(S::of_word(Status::of_side(side) & byte))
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
        let mut items = [column[self.rows[0] as usize]; LANES];
        for (item, row) in items.iter_mut().zip(self.rows) {
            *item = *column.get(row as usize).unwrap_or(item);
        }
        items.into()
    }
}

#[inline(always)]
pub(crate) fn words_of<'a>(row: impl Fn(usize) -> &'a Row) -> RowWords {
    let [mut points, mut rest] = [[f32x4::ZERO; LANES]; 2];
    for lane in 0..LANES {
        [points[lane], rest[lane]] = *row(lane).words();
    }
    [points, rest]
}

/// One to eight items, and then the first again.
#[inline(always)]
pub(super) fn padded<T: Copy>(items: &[T]) -> [T; LANES] {
    std::array::from_fn(|lane| *items.get(lane).unwrap_or(&items[0]))
}
