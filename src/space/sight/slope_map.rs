//! The corners of the cells that slope, in the blocks of the height map.

use std::sync::Arc;

use super::digest::Digest;
use super::height_map::{BLOCK, block_of, index_in_block};
use super::lattice::Cell;
use super::shared::Shared;
use super::slope::CornerHeights;

/// A write copies one block and the list of its row of blocks, if they are shared.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct SlopeMap {
    pub digest: Digest,
    len: usize,
    rows: Vec<Shared<[Block]>>,
}

/// A cell that does not slope has the default, which is level.
type Block = Shared<[CornerHeights; (BLOCK * BLOCK) as usize]>;

impl SlopeMap {
    pub fn new(size: [u32; 2]) -> Self {
        let [columns, rows] = size.map(|cells| cells.div_ceil(BLOCK) as usize);
        let level = Shared(Arc::new([CornerHeights::default(); _]));
        Self { digest: Digest::default(), len: 0, rows: vec![Shared(vec![level; columns].into()); rows] }
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> Option<CornerHeights> {
        let [column, row] = block_of(cell);
        Some(self.rows[row][column][index_in_block(cell)]).filter(|slope| !slope.is_level())
    }

    /// `slope` must not be level.
    pub fn set(&mut self, cell: Cell, slope: Option<CornerHeights>) {
        let old = self.get(cell);
        if old == slope {
            return;
        }
        if let Some(old) = old {
            self.digest.remove(cell, &old.0);
            self.len -= 1;
        }
        if let Some(slope) = slope {
            self.digest.add(cell, &slope.0);
            self.len += 1;
        }
        let [column, row] = block_of(cell);
        let block = &mut Arc::make_mut(&mut self.rows[row].0)[column];
        Arc::make_mut(&mut block.0)[index_in_block(cell)] = slope.unwrap_or_default();
    }
}
