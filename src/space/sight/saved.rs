//! The saved form of a grid. Loading replays it through the checks that built the grid.

use serde::{Deserialize, Serialize, Serializer};

use super::SightGrid;
use crate::base::error::Error;
use crate::base::version::FormatVersion;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Saved {
    version: FormatVersion,
    columns: u32,
    rows: u32,
    cell_size: f32,
    origin: [f32; 2],
    /// A bit a cell, lowest first, with each row padded to whole words.
    walls: Vec<u32>,
    /// Column, row, ground and obstacle.
    heights: Vec<(u32, u32, f32, f32)>,
}

/// The column and row at which each word of `Saved::walls` starts.
fn word_starts(columns: u32, rows: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).step_by(32).map(move |column| (column, row)))
}

impl Serialize for SightGrid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (columns, rows) = (self.columns(), self.rows());
        let word = |(column, row)| {
            self.walls.along[0].window(row, column) as u32 & (u32::MAX >> (32 - (columns - column).min(32)))
        };
        let cells =
            self.relief.iter().flat_map(|_| (0..rows * columns).map(|at| (at % columns, at / columns)));
        let heights = cells.filter_map(|(column, row)| {
            self.heights(column, row).map(|(ground, obstacle)| (column, row, ground, obstacle))
        });
        let saved = Saved {
            version: FormatVersion,
            columns,
            rows,
            cell_size: self.cell_size(),
            origin: self.origin().into(),
            walls: word_starts(columns, rows).map(word).collect(),
            heights: heights.collect(),
        };
        saved.serialize(serializer)
    }
}

impl TryFrom<Saved> for SightGrid {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self, Error> {
        let mut grid = Self::new(saved.columns, saved.rows, saved.cell_size, saved.origin)?;
        let (found, wanted) = (saved.walls.len(), (saved.columns.div_ceil(32) * saved.rows) as usize);
        if found != wanted {
            let damage =
                format_args!("the save is damaged: it has {found} words, and its size needs {wanted}");
            return Err(Error::at(&["walls"], damage));
        }
        for ((column, row), mut word) in word_starts(saved.columns, saved.rows).zip(saved.walls) {
            while word != 0 {
                grid.set_blocked(column + word.trailing_zeros(), row, true)?;
                word &= word - 1;
            }
        }
        for (column, row, ground, obstacle) in saved.heights {
            grid.set_heights(column, row, ground, obstacle)?;
        }
        Ok(grid)
    }
}
