//! A set of cells, held both by row and by column so that a run along either is a few bits of one word.

use std::hash::{Hash, Hasher};

use super::lattice::Cell;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct CellSet {
    /// The rows, which run along axis 0, and the columns.
    pub along: [Lines; 2],
}

impl CellSet {
    pub fn new([columns, rows]: [u32; 2]) -> Self {
        Self { along: [Lines::new(rows, columns), Lines::new(columns, rows)] }
    }

    #[inline]
    pub fn has(&self, [column, row]: Cell) -> bool {
        self.along[0].window(row, column) & 1 == 1
    }

    pub fn set(&mut self, [column, row]: Cell, member: bool) {
        self.along[0].set(row, column, member);
        self.along[1].set(column, row, member);
    }
}

impl Hash for CellSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.along[0].bytes.hash(state);
    }
}

/// Lines of bits, each padded with zeros to whole bytes, at least one bit more than it needs.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Lines {
    bytes: Vec<u8>,
    stride: usize,
}

impl Lines {
    /// The bits of a window that can be relied on: a word, less a shift of up to seven.
    pub const WINDOW: u32 = 57;

    fn new(count: u32, length: u32) -> Self {
        let stride = length as usize / 8 + 1;
        Self { bytes: vec![0; count as usize * stride + size_of::<u64>()], stride }
    }

    fn set(&mut self, line: u32, at: u32, bit: bool) {
        let byte = &mut self.bytes[line as usize * self.stride + at as usize / 8];
        *byte = *byte & !(1 << (at % 8)) | u8::from(bit) << (at % 8);
    }

    /// The bits from `start` on, lowest first. After the end of the line come a zero and then any bits.
    #[inline(always)]
    pub fn window(&self, line: u32, start: u32) -> u64 {
        let first = line as usize * self.stride + start as usize / 8;
        let word = self.bytes.get(first..first + 8).and_then(|bytes| bytes.try_into().ok());
        word.map_or(0, u64::from_le_bytes) >> (start % 8)
    }

    /// The first and last of the set bits that adjoin the one at `at`, up to a window's length each way.
    pub fn run_through(&self, line: u32, at: u32) -> [u32; 2] {
        let behind = at.min(Self::WINDOW - 1);
        let ending_here = self.window(line, at - behind) << (u64::BITS - 1 - behind);
        [
            at + 1 - ending_here.leading_ones(),
            at + self.window(line, at).trailing_ones().min(Self::WINDOW) - 1,
        ]
    }
}
