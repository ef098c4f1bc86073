//! Sorts rows by layer, and within a layer by grid cell.
//!
//! It must keep friends out of a search, size itself, and survive strays and distant clusters. Its order
//! affects speed alone.
//!
//! 1. A sample of the rows sizes the grid, leaving out its few extremes, and gives each large team a layer.
//!    Small teams share one.
//! 2. Each chunk of rows is counting-sorted into coarse tiles; then each tile into cells of about one row.
//!    Chunks and tiles are independent, so both steps run in parallel.
//! 3. A cell that is still crowded gets a grid of its own.

use std::ops::Range;

use bytemuck::{cast, cast_ref};
use glam::{Vec2, Vec3};
use wide::f32x4;

use super::curve::{CELL_BITS, Grid};
use super::table::{Row, Standing, resize_snugly};
use crate::base::checksum::spread;
use crate::base::parallel::Workers;
use crate::base::prefetch::warm;
use crate::rules::relation::Side;
use crate::space::up::Up;

/// Up to four large teams, and one layer for the rest.
pub(super) const TARGET_LAYERS: usize = 5;
const TILE_BITS: u32 = 6;
/// Rows that cannot be picked follow in a layer of their own, since they may still search.
const TILES: usize = (TARGET_LAYERS + 1) << TILE_BITS;
const SAMPLE: usize = 128;
const CROWDED: usize = 12;

/// A row and its layer and cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Entry {
    place: u32,
    pub row: u32,
}

impl Entry {
    #[inline(always)]
    fn tile(self) -> usize {
        (self.place >> (CELL_BITS - TILE_BITS)) as usize % TILE_SLOTS
    }
}

/// Where each tile starts in a run of entries, and where the last ends.
type Starts = [u32; TILE_SLOTS];
/// A power of two, so that an index needs no check.
const TILE_SLOTS: usize = (TILES + 1).next_power_of_two();

#[derive(Debug, Default)]
pub(super) struct Sorter {
    pub order: Vec<Entry>,
    chunks: Vec<Chunk>,
    tiles: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
struct Chunk {
    rows: Range<usize>,
    by_tile: Vec<Entry>,
    starts: Starts,
}

impl Chunk {
    fn tile(&self, tile: usize) -> &[Entry] {
        &self.by_tile[self.starts[tile] as usize..self.starts[tile + 1] as usize]
    }
}

impl Sorter {
    pub fn sort(&mut self, rows: &[Row], up: Up, workers: Workers) {
        resize_snugly(&mut self.order, rows.len(), Entry::default());
        let count = (rows.len() / 4096).clamp(1, 8);
        self.chunks.resize(count, Chunk { rows: 0..0, by_tile: Vec::new(), starts: [0; TILE_SLOTS] });
        for (at, chunk) in self.chunks.iter_mut().enumerate() {
            chunk.rows = rows.len() * at / count..rows.len() * (at + 1) / count;
        }
        let layout = Layout::sample(rows, up);
        let split =
            |_, chunk: &mut Chunk, scratch: &mut [Entry]| layout.split_into_tiles(rows, chunk, scratch);
        workers.for_parts(&mut self.chunks, &mut self.order[..], |chunk| chunk.rows.len(), split);

        let chunks = &self.chunks;
        let start = |tile: usize| chunks.iter().map(|chunk| chunk.starts[tile] as usize).sum::<usize>();
        self.tiles.clear();
        self.tiles.extend((0..TILES).map(|tile| start(tile)..start(tile + 1)));
        workers.for_parts(&mut self.tiles, &mut self.order[..], Range::len, |tile, _, sorted| {
            sort_tile(chunks, tile, sorted, &|crowd| untangle(crowd, rows, up));
        });
    }

    /// The part of [`order`](Self::order) that holds a layer.
    pub fn layer(&self, layer: usize) -> Range<usize> {
        self.tiles[layer << TILE_BITS].start..self.tiles[((layer + 1) << TILE_BITS) - 1].end
    }
}

#[derive(Clone, Copy)]
struct Layout {
    up: Up,
    grid: Grid,
    /// By standing and side.
    layers: [[u8; 256]; 4],
}

impl Layout {
    fn sample(rows: &[Row], up: Up) -> Self {
        let (mut xs, mut ys, mut taken) = ([0.0; SAMPLE], [0.0; SAMPLE], 0);
        let mut members = [0; Side::COUNT];
        for draw in 0..SAMPLE.min(rows.len()) {
            let row = &rows[(((spread(draw as u64) >> 32) * rows.len() as u64) >> 32) as usize];
            if row.is_active() {
                [xs[taken], ys[taken]] = up.ground(row.position).to_array();
                taken += 1;
                members[row.side.index()] += usize::from(row.standing == Standing::Target);
            }
        }
        let [(left, right), (bottom, top)] = [&mut xs[..taken], &mut ys[..taken]].map(span_of_most);
        let targets: usize = members.iter().sum();
        let mut next_layer = 0;
        let mut layers = [[TARGET_LAYERS as u8; 256]; 4];
        for (layer, count) in layers[Standing::Target as usize].iter_mut().zip(members) {
            let is_large = count * TARGET_LAYERS > targets;
            next_layer += u8::from(is_large);
            *layer = if is_large { next_layer } else { 0 };
        }
        Self { up, grid: Grid::covering(Vec2::new(left, bottom), Vec2::new(right, top)), layers }
    }

    #[inline(always)]
    fn squares(&self, rows: &[Row; 4]) -> [[u32; 4]; 2] {
        let [xs, ys, zs, _] = f32x4::transpose(rows.each_ref().map(|row| cast_ref::<_, [f32x4; 2]>(row)[0]));
        self.grid.squares(xs, if self.up == Up::Y { zs } else { ys })
    }

    #[inline(never)]
    fn split_into_tiles(&self, rows: &[Row], chunk: &mut Chunk, scratch: &mut [Entry]) {
        /// Rows whose squares are found before any is looked up, which keeps both loops short.
        const BATCH: usize = 64;
        let (mut next, mut row): (Starts, _) = ([0; TILE_SLOTS], chunk.rows.start as u32);
        let (mut coarse, mut fine) = ([[0; 4]; BATCH / 4], [[0; 4]; BATCH / 4]);
        for (rows, entries) in rows[chunk.rows.clone()].chunks(BATCH).zip(scratch.chunks_mut(BATCH)) {
            let (fours, rest) = rows.as_chunks::<4>();
            for (four, (coarse, fine)) in fours.iter().zip(coarse.iter_mut().zip(&mut fine)) {
                [*coarse, *fine] = self.squares(four);
            }
            if !rest.is_empty() {
                let padded = std::array::from_fn(|at| rest[at % rest.len()]);
                [coarse[fours.len()], fine[fours.len()]] = self.squares(&padded);
            }
            let squares = coarse.as_flattened().iter().zip(fine.as_flattened());
            for ((own, entry), (coarse, fine)) in rows.iter().zip(entries).zip(squares) {
                let layer = self.layers[own.standing as usize][usize::from(cast::<_, u8>(own.side))];
                *entry = Entry { place: u32::from(layer) << CELL_BITS | Grid::number(*coarse, *fine), row };
                next[entry.tile()] += 1;
                row += 1;
            }
        }
        counts_to_starts(&mut next);
        chunk.starts = next;
        resize_snugly(&mut chunk.by_tile, scratch.len(), Entry::default());
        let by_tile = &mut chunk.by_tile[..];
        warm(by_tile);
        for &mut entry in scratch {
            let next = &mut next[entry.tile()];
            by_tile[*next as usize] = entry;
            *next += 1;
        }
    }
}

/// A span that holds all but the strays of the crowd that `sample` was drawn from.
fn span_of_most(sample: &mut [f32]) -> (f32, f32) {
    let Some(last) = sample.len().checked_sub(1) else { return (0.0, 0.0) };
    let strays = sample.len() / 50;
    let low = *sample.select_nth_unstable_by(strays, f32::total_cmp).1;
    let high = *sample.select_nth_unstable_by(last - strays, f32::total_cmp).1;
    let margin = high / 8.0 - low / 8.0;
    ((low - margin).max(f32::MIN), (high + margin).min(f32::MAX))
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

fn sort_tile(chunks: &[Chunk], tile: usize, sorted: &mut [Entry], untangle: &impl Fn(&mut [Entry])) {
    match sorted.len() {
        0 => {}
        1..=64 => sort_into_cells::<64>(chunks, tile, sorted, untangle),
        65..=256 => sort_into_cells::<256>(chunks, tile, sorted, untangle),
        257..=2048 => sort_into_cells::<1024>(chunks, tile, sorted, untangle),
        2049..=6144 => sort_into_cells::<4096>(chunks, tile, sorted, untangle),
        _ => sort_into_cells::<16384>(chunks, tile, sorted, untangle),
    }
}

#[inline(never)]
fn sort_into_cells<const CELLS: usize>(
    chunks: &[Chunk],
    tile: usize,
    sorted: &mut [Entry],
    untangle: &impl Fn(&mut [Entry]),
) {
    let cell = |entry: &Entry| (entry.place >> (CELL_BITS - TILE_BITS - CELLS.ilog2())) as usize % CELLS;
    let mut next = [0; CELLS];
    warm(sorted);
    for chunk in chunks {
        for entry in chunk.tile(tile) {
            next[cell(entry)] += 1;
        }
    }
    let largest = counts_to_starts(&mut next);
    for chunk in chunks {
        for &entry in chunk.tile(tile) {
            let next = &mut next[cell(&entry)];
            sorted[*next as usize] = entry;
            *next += 1;
        }
    }
    if largest as usize > CROWDED {
        let crowds = sorted.chunk_by_mut(|a, b| cell(a) == cell(b)).filter(|crowd| crowd.len() > CROWDED);
        crowds.for_each(untangle);
    }
}

/// Sorts a crowd fully, on ever finer grids wherever many share a cell.
fn untangle(crowd: &mut [Entry], rows: &[Row], up: Up) {
    crowd.sort_unstable_by_key(|entry| entry.place);
    for stack in crowd.chunk_by_mut(|a, b| a.place == b.place).filter(|stack| stack.len() > 2 * CROWDED) {
        let position = |entry: &Entry| rows[entry.row as usize].position;
        let (min, max) = stack
            .iter()
            .map(position)
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), at| (min.min(at), max.max(at)));
        // A tower on one spot is told apart by height.
        let is_tower = up.ground(min) == up.ground(max);
        let flat = |at: Vec3| if is_tower { Vec2::new(up.height(at), 0.0) } else { up.ground(at) };
        if flat(min) != flat(max) {
            let grid = Grid::covering(flat(min), flat(max));
            stack.iter_mut().for_each(|entry| entry.place = grid.cell(flat(position(entry))));
            if stack.iter().any(|entry| entry.place != stack[0].place) {
                untangle(stack, rows, up);
            }
        }
    }
}
