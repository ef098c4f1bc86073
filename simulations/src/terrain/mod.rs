//! The ground that armies walk on.

mod heights;
mod moving_ai;
mod regions;

use std::sync::Arc;

use swarmlock::glam::{IVec2, Vec2};

use self::heights::Corners;
pub(crate) use self::regions::Regions;

/// What fills one cell of a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    /// `.` or `G`.
    Ground,
    /// `S`. It is as open as ground.
    Swamp,
    /// `W`. It blocks movement alone.
    Water,
    /// `T`. It blocks sight and movement.
    Trees,
    /// `@` or `O`. It blocks sight and movement.
    Wall,
}

impl Cell {
    pub(crate) fn from_symbol(symbol: char) -> Result<Self, String> {
        match symbol.to_ascii_uppercase() {
            '.' | 'G' => Ok(Self::Ground),
            'S' => Ok(Self::Swamp),
            'W' => Ok(Self::Water),
            'T' => Ok(Self::Trees),
            '@' | 'O' => Ok(Self::Wall),
            _ => Err(format!(
                "unknown cell {symbol:?}; use `.` or `G` (ground), `S` (swamp), `W` (water), `T` (trees), \
                 `@` or `O` (wall)"
            )),
        }
    }

    /// Whether armies can stand on it.
    pub fn is_walkable(self) -> bool {
        matches!(self, Self::Ground | Self::Swamp)
    }

    /// Whether it hides what is behind it.
    pub fn blocks_sight(self) -> bool {
        matches!(self, Self::Trees | Self::Wall)
    }
}

impl<'de> serde::Deserialize<'de> for Cell {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_symbol(char::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}

/// A grid of cells on the ground plane.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    size: IVec2,
    pub(crate) cell_size: f32,
    pub(crate) origin: Vec2,
    cells: Vec<Cell>,
    /// Of each cell, in world units.
    heights: Option<Arc<Vec<Corners>>>,
}

impl Terrain {
    /// The most cells along either side.
    pub const MAX_SIDE: usize = 4096;

    /// Bare ground, in cells of size 1.
    pub(crate) fn open(columns: usize, rows: usize) -> Result<Self, String> {
        if ![columns, rows].iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            let limit = Self::MAX_SIDE;
            return Err(format!(
                "a map of {columns} by {rows} is not allowed; use 1 to the limit of {limit} cells a side"
            ));
        }
        let size = IVec2::new(columns as i32, rows as i32);
        Ok(Self {
            size,
            cell_size: 1.0,
            origin: Vec2::ZERO,
            cells: vec![Cell::Ground; columns * rows],
            heights: None,
        })
    }

    /// Fills a row from its symbols.
    pub(crate) fn read_row(&mut self, row: usize, symbols: &str) -> Result<(), String> {
        let (found, wanted) = (symbols.chars().count(), self.columns());
        if found != wanted {
            return Err(format!(
                "this row has {found} cells, but the map is {wanted} wide; make all rows as long"
            ));
        }
        for (column, (cell, symbol)) in self.cells[row * wanted..].iter_mut().zip(symbols.chars()).enumerate()
        {
            *cell =
                Cell::from_symbol(symbol).map_err(|problem| format!("column {}: {problem}", column + 1))?;
        }
        Ok(())
    }

    /// Cells in a row.
    pub fn columns(&self) -> usize {
        self.size.x as usize
    }

    /// Cells in a column.
    pub fn rows(&self) -> usize {
        self.size.y as usize
    }

    /// The side of a cell, in world units.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The low corner of the first cell.
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// All cells, row by row.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The cell under a point of the ground plane; `None` off the map.
    pub fn cell_at(&self, point: Vec2) -> Option<Cell> {
        self.index_at(point).map(|index| self.cells[index])
    }

    /// The width and depth, in world units.
    pub fn extent(&self) -> Vec2 {
        self.size.as_vec2() * self.cell_size
    }

    pub(crate) fn set(&mut self, place: IVec2, cell: Cell) {
        if let Some(index) = self.index(place) {
            self.cells[index] = cell;
        }
    }

    #[inline]
    pub(crate) fn index(&self, place: IVec2) -> Option<usize> {
        let inside = place.as_uvec2().cmplt(self.size.as_uvec2()).all();
        inside.then(|| (place.y * self.size.x + place.x) as usize)
    }

    #[inline]
    pub(crate) fn place(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 % self.size.x, index as i32 / self.size.x)
    }

    #[inline]
    pub(crate) fn index_at(&self, point: Vec2) -> Option<usize> {
        let cells = (point - self.origin) / self.cell_size;
        self.index(cells.as_ivec2()).filter(|_| cells.cmpge(Vec2::ZERO).all())
    }

    pub(crate) fn centre_of(&self, index: usize) -> Vec2 {
        self.origin + (self.place(index).as_vec2() + 0.5) * self.cell_size
    }

    #[inline]
    pub(crate) fn walkable_index(&self, place: IVec2) -> Option<usize> {
        self.index(place).filter(|index| self.cells[*index].is_walkable())
    }
}
