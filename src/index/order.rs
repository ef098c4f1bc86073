//! Keeps a layer's targets in the order of their cells from one update to the next, by moving only those that have left
//! their block of cells. That affects speed alone.

use super::curve::{CELL_BITS, Grid};
use super::sort::{CROWDED, Entry, Sorter, squares};
use super::{Row, Table, Tree};
use crate::base::{Workers, reserve_snugly, resize_snugly};
use crate::space::{GROUP, Kernel, LANES, Simd, Up, run_widest, set_bits};

/// After so many builds of the tree the grid is fitted anew.
const BUILDS_PER_SORT: u32 = 16;
/// Sorting all is cheaper than moving more than one in so many.
const TARGETS_PER_MOVER: usize = 5;
/// It is also cheaper than reading more than so many rows for each.
const ROWS_PER_TARGET: usize = 16;
/// And than leaving more than one in so many outside the grid.
const TARGETS_PER_STRAY: usize = 64;
/// A block covers no more cells than the run of so many targets that it was sorted in.
const TARGETS_PER_BLOCK: usize = 32;
/// The bits of a square that hold the level of its block.
const LEVEL: u32 = 0xf << CELL_BITS;

#[derive(Debug, Default)]
pub(super) struct Order {
    pub sorter: Sorter,
    /// The buffers of the layer's tree while that is not built.
    pub spare: Tree,
    movers: Vec<Entry>,
    /// By row, for each full eight: its side, its [`LEVEL`] and its [square](Grid::square), and a bit if its block or
    /// side is new.
    squares: Vec<[u32; LANES]>,
    moved: Vec<u8>,
    /// `None` while no order is kept.
    pub grid: Option<Grid>,
    builds_since_sort: u32,
    /// How many times since then a target has moved outside the grid, which cannot order it.
    strays: usize,
    /// How many more sorts keep no order, since the last one served no update.
    pause: u32,
}

impl Order {
    /// Sorts what its sorter has listed, and keeps that order if it is likely to pay.
    pub fn sort(&mut self, crowd @ (table, up): (&Table, Up), workers: Workers) {
        let (targets, rows) = (self.sorter.order.len(), table.rows.len());
        if targets <= LANES {
            return;
        }
        let grid = self.sorter.sort(Some(self.spare.scratch(targets, table)), &table.rows, up, workers, true);
        if targets * ROWS_PER_TARGET < rows {
            return;
        }
        // Even in a pause, so that no later update allocates.
        reserve_snugly(&mut self.movers, targets / TARGETS_PER_MOVER + LANES + GROUP);
        self.resize(rows);
        self.pause = self.pause.saturating_sub(1);
        if self.pause > 0 || is_stacked(&self.sorter.order, targets) {
            return;
        }
        (self.grid, self.builds_since_sort, self.strays) = (Some(grid), 0, 0);
        self.find_moved(grid, crowd, workers);
        let squares = self.squares.as_flattened_mut();
        for run in self.sorter.order.chunks(TARGETS_PER_BLOCK) {
            let level = (run[run.len() - 1].cell.abs_diff(run[0].cell) + 1).ilog2() / 2;
            for entry in run {
                let square = squares.get_mut(entry.item as usize);
                square.into_iter().for_each(|square| *square = *square & !LEVEL | level << CELL_BITS);
            }
        }
    }

    fn resize(&mut self, rows: usize) {
        resize_snugly(&mut self.squares, rows / LANES, [0; _]);
        resize_snugly(&mut self.moved, (rows / LANES + 1).next_multiple_of(size_of::<u64>()), 0);
    }

    /// Gives the sorter the order of so many `targets`, whose sides are `members`. Returns false if they must be sorted.
    pub fn update(
        &mut self,
        (targets, members): (usize, &[bool; 256]),
        crowd @ (table, up): (&Table, Up),
        workers: Workers,
    ) -> bool {
        self.builds_since_sort = self.builds_since_sort.saturating_add(1);
        let Some(grid) = self.grid.take().filter(|_| self.builds_since_sort < BUILDS_PER_SORT) else {
            return false;
        };
        // In case this update fails.
        self.pause = if self.builds_since_sort == 1 { BUILDS_PER_SORT } else { 0 };
        self.find_moved(grid, crowd, workers);
        let Self { sorter: Sorter { order, .. }, movers, .. } = self;
        movers.clear();
        for (first, bytes) in (0..).step_by(64).zip(self.moved.as_chunks().0) {
            for row in set_bits(u64::from_le_bytes(*bytes)).map(|bit| first + bit) {
                if table.target_sides.get(row).is_some_and(|side| members[usize::from(*side)]) {
                    let point = up.ground(table.rows[row].position);
                    movers.push(Entry { cell: grid.cell(point), item: row as u32 });
                    self.strays += usize::from(!grid.covers(point));
                }
            }
            if movers.len() > targets / TARGETS_PER_MOVER + LANES {
                return false;
            }
        }
        movers.sort_unstable_by_key(|entry| entry.cell);
        if self.strays > CROWDED + targets / TARGETS_PER_STRAY || is_stacked(movers, targets) {
            return false;
        }
        merge(order, &self.moved, movers);
        debug_assert_eq!(order.len(), targets);
        (self.grid, self.pause) = (Some(grid), 0);
        true
    }

    fn find_moved(&mut self, grid: Grid, (table, up): (&Table, Up), workers: Workers) {
        let (rows, sides) = (table.rows.as_chunks().0, table.target_sides.as_chunks().0);
        self.resize(table.rows.len());
        let (moved, rest) = self.moved.split_at_mut(rows.len());
        rest.fill(u8::MAX);
        workers.for_stretches((&mut self.squares[..], moved), 1024, |first, (squares, moved)| {
            let (rows, sides) = (&rows[first..], &sides[first..]);
            run_widest(FindMoved { grid, up, rows, sides, squares, moved }, table.rows.len());
        });
    }
}

/// Whether these sorted entries of a layer of so many `targets` share cells so much that the grid cannot order them.
fn is_stacked(entries: &[Entry], targets: usize) -> bool {
    let (mut pairs, mut before) = (0, 0_u64);
    for next in entries.windows(2) {
        before = if next[0].cell == next[1].cell { before + 1 } else { 0 };
        pairs += before;
    }
    pairs > (CROWDED * targets) as u64
}

/// Takes the entries that have `moved` out of `order`, and puts the `movers` in their places among the rest.
#[inline(never)]
fn merge(order: &mut Vec<Entry>, moved: &[u8], movers: &[Entry]) {
    let (entries, mut len) = (&mut order[..], 0);
    for at in 0..entries.len() {
        let (row, has_left) = (entries[at].item as usize, u8::MAX);
        entries[len] = entries[at];
        len += usize::from(moved.get(row / LANES).unwrap_or(&has_left) >> (row % LANES) & 1 == 0);
    }
    resize_snugly(order, len + movers.len(), Entry::default());
    let entries = &mut order[..];
    for (earlier, mover) in movers.iter().enumerate().rev() {
        while len > 0 && entries[len - 1].cell > mover.cell {
            (entries[len + earlier], len) = (entries[len - 1], len - 1);
        }
        entries[len + earlier] = *mover;
    }
}

struct FindMoved<'a> {
    grid: Grid,
    up: Up,
    rows: &'a [[Row; LANES]],
    sides: &'a [[u8; LANES]],
    squares: &'a mut [[u32; LANES]],
    moved: &'a mut [u8],
}

impl Kernel for FindMoved<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let old = self.squares.iter_mut().zip(self.moved);
        for ((old, moved), (rows, sides)) in old.zip(self.rows.iter().zip(self.sides)) {
            let sides = S::of_words(sides.map(|side| u32::from(side) << 24));
            let (before, ignored) =
                (S::of_words(*old), old.map(|word| Grid::bits_within_block((word & LEVEL) >> CELL_BITS)));
            let new = squares::<S>(rows.each_ref(), self.grid, self.up).plus_words(sides)
                | before & S::of_word(LEVEL);
            *moved = !(new | S::of_words(ignored)).same_words(before | S::of_words(ignored)).bits();
            *old = new.words();
        }
    }
}

#[cfg(test)]
#[path = "order_tests.rs"]
mod tests;
