//! Keeps a layer's targets in the order of their cells from one update to the next, by moving only those that have left
//! their block of cells. That affects speed alone.

use super::curve::Grid;
use super::row::Row;
use super::sort::{CROWDED, Entry, Sorter, squares};
use super::table::Table;
use crate::base::{Workers, resize_snugly};
use crate::space::{Kernel, LANES, Simd, Up, run_widest, set_bits};

/// After so many builds of the tree the grid is fitted anew.
const BUILDS_PER_SORT: u32 = 16;
/// Sorting all is cheaper than moving more than one in so many.
const TARGETS_PER_MOVER: usize = 5;
/// It is also cheaper than reading more than so many rows for each.
const ROWS_PER_TARGET: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Order {
    entries: Vec<Entry>,
    /// By row, for each full eight: its side above its [square](Grid::square), and a bit if that block or side is new.
    squares: Vec<[u32; LANES]>,
    moved: Vec<u8>,
    /// The grid, and the bits of a square that tell its block. `None` while no order is kept.
    pub blocks: Option<(Grid, u32)>,
    builds_since_sort: u32,
}

impl Order {
    /// Starts from a sorted order, unless the last was given up less than [`BUILDS_PER_SORT`] builds after its sort.
    pub fn keep(&mut self, sorted: &[Entry], grid: Option<Grid>, crowd: (&Table, Up), workers: Workers) {
        let (rows, is_first) = (crowd.0.rows.len(), self.entries.is_empty());
        self.blocks = None;
        if sorted.len() * ROWS_PER_TARGET < rows {
            return;
        }
        self.store(sorted);
        self.resize(rows);
        if self.builds_since_sort < BUILDS_PER_SORT && !is_first {
            return;
        }
        // Where the crowd is densest, a block holds no more than a crowded cell does.
        let runs = sorted.windows(CROWDED + 1).step_by(sorted.len() / 16 + 1);
        let cells_per_block = runs.map(|run| run[CROWDED].cell.abs_diff(run[0].cell)).min();
        if let (Some(grid), Some(bits)) = (grid, cells_per_block.and_then(u32::checked_ilog2)) {
            (self.blocks, self.builds_since_sort) = (Some((grid, Grid::block_mask(bits / 2))), 0);
            self.find_moved(crowd, workers);
        }
    }

    fn resize(&mut self, rows: usize) {
        resize_snugly(&mut self.squares, rows / LANES, [u32::MAX; _]);
        resize_snugly(&mut self.moved, (rows / LANES + 1).next_multiple_of(size_of::<u64>()), 0);
    }

    fn store(&mut self, entries: &[Entry]) {
        resize_snugly(&mut self.entries, entries.len(), Entry::default());
        self.entries.copy_from_slice(entries);
    }

    /// Gives the sorter the order of so many `targets`, whose sides are `members`. Returns false if they must be sorted.
    pub fn update(
        &mut self,
        sorter: &mut Sorter,
        (targets, members): (usize, &[bool; 256]),
        crowd @ (table, up): (&Table, Up),
        workers: Workers,
    ) -> bool {
        self.builds_since_sort = self.builds_since_sort.saturating_add(1);
        let Some((grid, _)) = self.blocks.filter(|_| self.builds_since_sort < BUILDS_PER_SORT) else {
            return false;
        };
        self.find_moved(crowd, workers);
        let (order, movers) = (&mut sorter.order, &mut sorter.scratch);
        let mut outside = 0;
        movers.clear();
        for (first, bytes) in (0..).step_by(64).zip(self.moved.as_chunks().0) {
            for row in set_bits(u64::from_le_bytes(*bytes)).map(|bit| first + bit) {
                if table.target_sides.get(row).is_some_and(|side| members[usize::from(*side)]) {
                    let point = up.ground(table.rows[row].position);
                    movers.push(Entry { cell: grid.cell(point), item: row as u32 });
                    outside += usize::from(!grid.covers(point));
                }
            }
            if movers.len() > targets / TARGETS_PER_MOVER + LANES {
                return false;
            }
        }
        movers.sort_unstable_by_key(|entry| entry.cell);
        // The grid cannot order these.
        if outside > 2 * CROWDED
            || movers.windows(2 * CROWDED).any(|run| run[0].cell == run[2 * CROWDED - 1].cell)
        {
            return false;
        }
        resize_snugly(order, targets, Entry::default());
        merge(&self.entries, &self.moved, movers, order);
        self.store(order);
        true
    }

    fn find_moved(&mut self, (table, up): (&Table, Up), workers: Workers) {
        let Some((grid, block)) = self.blocks else { return };
        let (rows, sides) = (table.rows.as_chunks().0, table.target_sides.as_chunks().0);
        self.resize(table.rows.len());
        let (moved, rest) = self.moved.split_at_mut(rows.len());
        rest.fill(u8::MAX);
        workers.for_stretches((&mut self.squares[..], moved), 1024, |first, (squares, moved)| {
            let (rows, sides) = (&rows[first..], &sides[first..]);
            run_widest(FindMoved { grid, block, up, rows, sides, squares, moved }, table.rows.len());
        });
    }
}

/// Fills `order` with the `old` entries that have not `moved`, and the `movers` in their places among them.
#[inline(never)]
fn merge(old: &[Entry], moved: &[u8], movers: &[Entry], order: &mut [Entry]) {
    let (mut old, mut len) = (old.iter().peekable(), 0);
    for mover in movers.iter().copied().chain([Entry { cell: u32::MAX, item: 0 }]) {
        while let Some(entry) = old.next_if(|entry| entry.cell <= mover.cell) {
            let Some(out) = order.get_mut(len) else { return };
            let (row, has_left) = (entry.item as usize, u8::MAX);
            *out = *entry;
            len += usize::from(moved.get(row / LANES).unwrap_or(&has_left) >> (row % LANES) & 1 == 0);
        }
        let Some(out) = order.get_mut(len) else { return };
        (*out, len) = (mover, len + 1);
    }
}

struct FindMoved<'a> {
    grid: Grid,
    block: u32,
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
        let (old, block) = (self.squares.iter_mut().zip(self.moved), S::of_word(self.block));
        for ((old, moved), (rows, sides)) in old.zip(self.rows.iter().zip(self.sides)) {
            let sides = S::of_words(sides.map(|side| u32::from(side) << 24));
            let new = squares::<S>(rows.each_ref(), self.grid, self.up).plus_words(sides);
            *moved = !(new & block).same_words(S::of_words(*old) & block).bits();
            *old = new.words();
        }
    }
}

#[cfg(test)]
#[path = "order_tests.rs"]
mod tests;
