//! A set of cells, held both by row and by column so that a run along either is a few bits of one word.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::digest::Digest;
use super::lattice::Cell;
use super::shared::Shared;

/// The lines in a band, which is what a write copies.
const BAND: u32 = 32;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct CellSet {
    digest: Digest,
    pub len: usize,
    /// The rows, which run along axis 0, and the columns.
    pub along: [Lines; 2],
}

impl CellSet {
    pub fn new([columns, rows]: [u32; 2]) -> Self {
        Self {
            digest: Digest::default(),
            len: 0,
            along: [Lines::new(rows, columns), Lines::new(columns, rows)],
        }
    }

    #[inline]
    pub fn has(&self, [column, row]: Cell) -> bool {
        self.along[0].window(row, column) & 1 == 1
    }

    pub fn set(&mut self, cell @ [column, row]: Cell, member: bool) {
        if self.has(cell) == member {
            return;
        }
        self.along[0].flip(row, column);
        self.along[1].flip(column, row);
        if member {
            self.len += 1;
            self.digest.add(cell, &[]);
        } else {
            self.len -= 1;
            self.digest.remove(cell, &[]);
        }
    }
}

impl Hash for CellSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

/// Lines of bits, each padded with zeros to whole bytes, at least one bit more than it needs.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lines {
    bands: Vec<Shared<[u8]>>,
    stride: usize,
}

impl Lines {
    /// The bits of a window that can be relied on: a word, less a shift of up to seven.
    pub const WINDOW: u32 = 57;

    fn new(count: u32, length: u32) -> Self {
        let stride = length as usize / 8 + 1;
        let empty = Shared(vec![0; count.min(BAND) as usize * stride + size_of::<u64>()].into());
        Self { bands: vec![empty; count.div_ceil(BAND) as usize], stride }
    }

    /// The band that holds a bit, and the byte of that band.
    #[inline(always)]
    fn locate(&self, line: u32, at: u32) -> (usize, usize) {
        ((line / BAND) as usize, (line % BAND) as usize * self.stride + at as usize / 8)
    }

    fn flip(&mut self, line: u32, at: u32) {
        let (band, byte) = self.locate(line, at);
        Arc::make_mut(&mut self.bands[band].0)[byte] ^= 1 << (at % 8);
    }

    /// The bits from `start` on, lowest first. After the end of the line come a zero and then any bits.
    #[inline(always)]
    pub fn window(&self, line: u32, start: u32) -> u64 {
        let (band, first) = self.locate(line, start);
        let word = self.bands.get(band).and_then(|band| band.get(first..first + 8)?.try_into().ok());
        word.map_or(0, u64::from_le_bytes) >> (start % 8)
    }

    /// Whether a range of lines has no bit in a range that fits a window. Both include their ends.
    #[inline(always)]
    pub fn are_empty(&self, [first, last]: [u32; 2], [start, end]: [u32; 2]) -> bool {
        (first..last + 1).fold(0, |bits, line| bits | self.window(line, start)) & ((2 << (end - start)) - 1)
            == 0
    }
}
