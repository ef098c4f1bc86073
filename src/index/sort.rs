//! Sorts rows or searches by their cell of a uniform grid: into coarse tiles, and then each tile. That affects speed alone.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use wide::f32x8;

use super::Row;
use super::curve::{CELL_BITS, Grid};
use crate::base::{Workers, reserve_snugly, resize_snugly, spread};
use crate::space::{LANES, Real, Simd, Up};

const TILE_BITS: u32 = 6;
const TILES: usize = 1 << TILE_BITS;
pub(crate) const MOST_PARTS: usize = 8;
const SAMPLE: usize = 64;
pub(super) const CROWDED: usize = 16;

/// What is sorted: a number of the caller's, and the cell that the sort gives it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Entry {
    /// The row that it stands at, until it is sorted.
    pub(super) cell: u32,
    pub item: u32,
}

impl Entry {
    #[inline(always)]
    pub fn new(item: u32, row: u32) -> Self {
        Self { cell: row, item }
    }

    #[inline(always)]
    fn tile(self) -> usize {
        (self.cell >> (CELL_BITS - TILE_BITS)) as usize % TILES
    }
}

/// The items that one thread lists.
#[derive(Clone, Debug)]
struct Part {
    entries: Range<usize>,
    /// Where each tile starts within it, and where the last ends.
    starts: [u32; TILES + 1],
}

#[derive(Debug, Default)]
pub(crate) struct Sorter {
    pub(super) order: Vec<Entry>,
    scratch: Vec<Entry>,
    parts: Vec<Part>,
}

impl Sorter {
    /// Takes the items in up to [`MOST_PARTS`] of these `sizes`. `list` fills in those of the part with a number.
    pub fn list(
        &mut self,
        sizes: impl Iterator<Item = usize>,
        workers: Workers,
        list: impl Fn(usize, &mut [Entry]) + Sync,
    ) {
        self.parts.clear();
        let mut total = 0;
        for size in sizes {
            self.parts.push(Part { entries: total..total + size, starts: [0; TILES + 1] });
            total += size;
        }
        resize_snugly(&mut self.order, total, Entry::default());
        let size = |part: &Part| part.entries.len();
        workers.for_parts(&mut self.parts, &mut self.order[..], size, |number, _, entries| {
            list(number, entries)
        });
    }

    /// Sorts what was listed, with `scratch` memory of the same length or else its own. It `refines_crowds` that
    /// share a cell only for items that are rows.
    pub fn sort(
        &mut self,
        scratch: Option<&mut [Entry]>,
        rows: &[Row],
        up: Up,
        workers: Workers,
        refines_crowds: bool,
    ) -> Grid {
        let grid = grid_around(&self.order, rows, up);
        let scratch = scratch.unwrap_or_else(|| {
            resize_snugly(&mut self.scratch, self.order.len(), Entry::default());
            &mut self.scratch
        });
        let buffers = (&mut self.order[..], &mut *scratch);
        workers.for_parts(
            &mut self.parts,
            buffers,
            |part| part.entries.len(),
            |_, part, (entries, by_tile)| {
                find_cells(entries, rows, grid, up);
                part.starts = split_into_tiles(entries, by_tile);
            },
        );

        let (parts, by_tile) = (&self.parts, &*scratch);
        let of_tile = |tile: usize| {
            parts.iter().map(move |part| {
                &by_tile[part.entries.clone()][part.starts[tile] as usize..part.starts[tile + 1] as usize]
            })
        };
        let mut sizes: [usize; TILES] = std::array::from_fn(|tile| of_tile(tile).map(<[_]>::len).sum());
        workers.for_parts(
            &mut sizes,
            &mut self.order[..],
            |size| *size,
            |tile, _, sorted| {
                sort_tile(of_tile(tile), sorted, &|crowd| {
                    if refines_crowds {
                        sort_crowd(crowd, rows, up)
                    }
                })
            },
        );
        grid
    }

    /// Sorts `count` items by `rank`, which must begin with their `key`. It is asked only where keys are close.
    pub fn sort_by_key<R: Ord>(
        &mut self,
        (items, count): (impl Iterator<Item = u32> + Clone, usize),
        key: impl Fn(u32) -> u64,
        rank: impl Fn(u32) -> R,
    ) -> &[Entry] {
        let (any, all) =
            items.clone().map(&key).fold((0, u64::MAX), |(any, all), key| (any | key, all & key));
        // An entry has room for the highest 32 of the bits in which the keys differ.
        let shift = u32::BITS.saturating_sub((any ^ all).leading_zeros());
        self.order.clear();
        reserve_snugly(&mut self.order, count);
        items.for_each(|item| self.order.push(Entry { cell: (key(item) >> shift) as u32, item }));
        self.order.sort_unstable_by_key(|entry| entry.cell);
        for close in self.order.chunk_by_mut(|a, b| a.cell == b.cell) {
            close.sort_unstable_by_key(|entry| rank(entry.item));
        }
        &self.order
    }

    pub fn order(&self) -> &[Entry] {
        &self.order
    }
}

/// The `number`th of `parts` nearly equal shares of so many items.
pub(crate) fn share(items: usize, number: usize, parts: usize) -> Range<usize> {
    items * number / parts..items * (number + 1) / parts
}

/// A grid that covers all but the strays among unsorted entries.
fn grid_around(entries: &[Entry], rows: &[Row], up: Up) -> Grid {
    let (mut xs, mut ys, taken) = ([0.0; SAMPLE], [0.0; SAMPLE], SAMPLE.min(entries.len()));
    for draw in 0..taken {
        let entry = entries[(((spread(draw as u64) >> 32) * entries.len() as u64) >> 32) as usize];
        [xs[draw], ys[draw]] = up.ground(rows[entry.cell as usize].position).to_array();
    }
    let [(left, right), (bottom, top)] = [&xs[..taken], &ys[..taken]].map(span_of_most);
    Grid::covering(Vec2::new(left, bottom), Vec2::new(right, top))
}

/// A span that holds all but the strays of the crowd that `sample` was drawn from.
fn span_of_most(sample: &[f32]) -> (f32, f32) {
    // The two lowest and the two highest.
    let (mut lows, mut highs) = ([f32::MAX; 2], [f32::MIN; 2]);
    for &at in sample {
        lows = [lows[0].at_most(at), lows[1].at_most(lows[0].at_least(at))];
        highs = [highs[0].at_least(at), highs[1].at_least(highs[0].at_most(at))];
    }
    let strays = usize::from(sample.len() == SAMPLE);
    let (low, high) = (lows[strays], highs[strays]);
    let margin = high / 8.0 - low / 8.0;
    ((low - margin).max(f32::MIN), (high + margin).min(f32::MAX))
}

fn find_cells(entries: &mut [Entry], rows: &[Row], grid: Grid, up: Up) {
    let (eights, rest) = entries.as_chunks_mut::<LANES>();
    for eight in eights {
        let squares: f32x8 = squares(eight.map(|entry| &rows[entry.cell as usize]), grid, up);
        eight.iter_mut().zip(squares.words()).for_each(|(entry, square)| entry.cell = Grid::number(square));
    }
    rest.iter_mut().for_each(|entry| entry.cell = grid.cell(up.ground(rows[entry.cell as usize].position)));
}

#[inline(always)]
pub(super) fn squares<S: Simd>(rows: [&Row; LANES], grid: Grid, up: Up) -> S {
    let [x, y, z, _] = S::transposed(rows.map(|row| row.words()[0]));
    grid.square(x, if up == Up::Y { z } else { y })
}

/// Returns where each tile starts.
#[inline(never)]
fn split_into_tiles(entries: &[Entry], by_tile: &mut [Entry]) -> [u32; TILES + 1] {
    let mut starts = [0; TILES + 1];
    entries.iter().for_each(|entry| starts[entry.tile()] += 1);
    counts_to_starts(&mut starts);
    let mut next = starts;
    for &entry in entries {
        let next = &mut next[entry.tile()];
        (by_tile[*next as usize], *next) = (entry, *next + 1);
    }
    starts
}

/// Returns the largest count.
#[inline]
fn counts_to_starts(counts: &mut [u32]) -> u32 {
    let (mut total, mut largest) = (0, 0);
    for count in counts {
        largest = largest.max(*count);
        total += std::mem::replace(count, total);
    }
    largest
}

fn sort_tile<'a>(
    parts: impl Iterator<Item = &'a [Entry]> + Clone,
    sorted: &mut [Entry],
    sort_crowd: &dyn Fn(&mut [Entry]),
) {
    match sorted.len() {
        0 => {}
        1..=4 => sort_into_cells::<1>(parts, sorted, sort_crowd),
        5..=24 => sort_into_cells::<16>(parts, sorted, sort_crowd),
        25..=128 => sort_into_cells::<64>(parts, sorted, sort_crowd),
        129..=512 => sort_into_cells::<256>(parts, sorted, sort_crowd),
        513..=2048 => sort_into_cells::<1024>(parts, sorted, sort_crowd),
        2049..=6144 => sort_into_cells::<4096>(parts, sorted, sort_crowd),
        _ => sort_into_cells::<8192>(parts, sorted, sort_crowd),
    }
}

#[inline(never)]
fn sort_into_cells<'a, const CELLS: usize>(
    parts: impl Iterator<Item = &'a [Entry]> + Clone,
    sorted: &mut [Entry],
    sort_crowd: &dyn Fn(&mut [Entry]),
) {
    let cell = |entry: &Entry| (entry.cell >> (CELL_BITS - TILE_BITS - CELLS.ilog2())) as usize % CELLS;
    let mut next = [0; CELLS];
    for entries in parts.clone() {
        entries.iter().for_each(|entry| next[cell(entry)] += 1);
    }
    let largest = counts_to_starts(&mut next);
    for entries in parts {
        for &entry in entries {
            let next = &mut next[cell(&entry)];
            (sorted[*next as usize], *next) = (entry, *next + 1);
        }
    }
    if largest as usize > CROWDED {
        let mut start = 0;
        for end in next.iter().map(|end| *end as usize) {
            if end - start > CROWDED {
                sort_crowd(&mut sorted[start..end]);
            }
            start = end;
        }
    }
}

/// Sorts a crowd fully, on ever finer grids wherever many share a cell.
fn sort_crowd(crowd: &mut [Entry], rows: &[Row], up: Up) {
    let position = |entry: &Entry| rows[entry.item as usize].position;
    crowd.sort_unstable_by_key(|entry| entry.cell);
    for stack in crowd.chunk_by_mut(|a, b| a.cell == b.cell).filter(|stack| stack.len() > 2 * CROWDED) {
        let (min, max) = stack
            .iter()
            .map(position)
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
        // A tower on one spot is told apart by height.
        let is_tower = up.ground(min) == up.ground(max);
        let flat = |at: Vec3| if is_tower { Vec2::new(up.height(at), 0.0) } else { up.ground(at) };
        if flat(min) != flat(max) {
            let (grid, cell) = (Grid::covering(flat(min), flat(max)), stack[0].cell);
            stack.iter_mut().for_each(|entry| entry.cell = grid.cell(flat(position(entry))));
            if stack.iter().any(|entry| entry.cell != stack[0].cell) {
                sort_crowd(stack, rows, up);
            }
            stack.iter_mut().for_each(|entry| entry.cell = cell);
        }
    }
}
