//! The saved form of a grid. Loading replays it through the checks that built the grid.
//!
//! A grid with sloped cells is saved as version 2, which has one more field. Any other is saved as version 1.

use serde::de::{self, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SightGrid;
use crate::base::extended::{Extended, next_field};
use crate::base::{Error, ExtendedVersion, extended};
use crate::space::set_bits;

const FIELDS: &[&str] = &["version", "columns", "rows", "cell_size", "origin", "walls", "heights", "slopes"];

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    version: ExtendedVersion,
    columns: u32,
    rows: u32,
    cell_size: f32,
    origin: [f32; 2],
    /// A bit a cell, lowest first, with each row padded to whole words.
    walls: Vec<u32>,
    /// Column, row, ground and obstacle, of the level cells.
    heights: Vec<(u32, u32, f32, f32)>,
    /// Column, row, corners and obstacle.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    slopes: Vec<(u32, u32, [f32; 4], f32)>,
}

impl<'de> Extended<'de> for Saved {
    const WHAT: &'static str = "a saved sight grid";

    fn from_seq<A: SeqAccess<'de>>(mut fields: A) -> Result<Self, A::Error> {
        let version = next_field(&mut fields)?;
        Ok(Self {
            version,
            columns: next_field(&mut fields)?,
            rows: next_field(&mut fields)?,
            cell_size: next_field(&mut fields)?,
            origin: next_field(&mut fields)?,
            walls: next_field(&mut fields)?,
            heights: next_field(&mut fields)?,
            slopes: if version == ExtendedVersion::EXTENDED { next_field(&mut fields)? } else { Vec::new() },
        })
    }
}

impl<'de> Deserialize<'de> for SightGrid {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        extended::read::<Saved, D>(deserializer, "Saved", FIELDS)?.load().map_err(de::Error::custom)
    }
}

/// The column and row at which each word of `Saved::walls` starts.
fn word_starts(columns: u32, rows: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |row| (0..columns).step_by(32).map(move |column| (column, row)))
}

impl Serialize for SightGrid {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (columns, rows) = (self.columns(), self.rows());
        let word = |(column, row)| self.walls_along(0, column)(row);
        let (mut heights, mut slopes) = (Vec::new(), Vec::new());
        if let Some(relief) = &self.relief {
            for cell @ [column, row] in (0..rows * columns).map(|at| [at % columns, at / columns]) {
                let Some([ground, obstacle]) = relief.get(cell) else { continue };
                match relief.slope(cell) {
                    Some(slope) => slopes.push((column, row, slope.0, obstacle)),
                    None => heights.push((column, row, ground, obstacle)),
                }
            }
        }
        let saved = Saved {
            version: ExtendedVersion::of(!slopes.is_empty()),
            columns,
            rows,
            cell_size: self.cell_size(),
            origin: self.origin().into(),
            walls: word_starts(columns, rows).map(word).collect(),
            heights,
            slopes,
        };
        saved.serialize(serializer)
    }
}

impl Saved {
    fn load(self) -> Result<SightGrid, Error> {
        if self.version != ExtendedVersion::of(!self.slopes.is_empty()) {
            let (ExtendedVersion(version), count) = (self.version, self.slopes.len());
            let damage =
                format_args!("the save is damaged: it is of version {version}, but has {count} slopes");
            return Err(Error::at(&["slopes"], damage));
        }
        let mut grid = SightGrid::new(self.columns, self.rows, self.cell_size, self.origin)?;
        let (found, wanted) = (self.walls.len(), (self.columns.div_ceil(32) * self.rows) as usize);
        if found != wanted {
            let damage =
                format_args!("the save is damaged: it has {found} words, and its size needs {wanted}");
            return Err(Error::at(&["walls"], damage));
        }
        for ((column, row), word) in word_starts(self.columns, self.rows).zip(self.walls) {
            for bit in set_bits(word) {
                grid.set_blocked(column + bit as u32, row, true)?;
            }
        }
        for (column, row, ground, obstacle) in self.heights {
            grid.set_heights(column, row, ground, obstacle)?;
        }
        for (column, row, corners, obstacle) in self.slopes {
            grid.set_slope(column, row, corners, obstacle)?;
        }
        Ok(grid)
    }
}
