//! The `[map]` table, and patches to it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use swarmlock::SightGrid;
use swarmlock::glam::{IVec2, Vec2};

use super::check::Check;
use super::hill::{self, Hill};
use crate::input::InputError;
use crate::random::{Random, Stream};
use crate::terrain::{Cell, Terrain};

/// Four times the largest map.
const MAX_PATCHED_CELLS: u64 = 1 << 26;
/// From the feet, the least swell of the ground would hide a neighbour.
const EYE_HEIGHT: f32 = 1.5;

#[derive(Clone, Debug, Default, Deserialize)]
pub(super) struct MapTable {
    rows: Option<Vec<String>>,
    file: Option<PathBuf>,
    size: Option<[usize; 2]>,
    cell_size: Option<f32>,
    #[serde(default)]
    origin: [f32; 2],
    tree_height: Option<f32>,
    eye_height: Option<f32>,
    groves: Option<Groves>,
    #[serde(default)]
    hills: Vec<Hill>,
    #[serde(default)]
    patches: Vec<Patch>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
struct Groves {
    cover: f32,
    radius: f32,
}

/// A change to a rectangle of cells.
#[derive(Clone, Copy, Debug, Deserialize)]
pub(crate) struct Patch {
    from: [u32; 2],
    to: Option<[u32; 2]>,
    cell: Option<Cell>,
    ground: Option<f32>,
    obstacle: Option<f32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub terrain: Terrain,
    pub sight: SightGrid,
    pub tree_height: Option<f32>,
    /// Of the eyes and the aim point of a unit on the ground that is given none.
    pub eye_height: Option<f32>,
}

impl MapTable {
    /// `Ok(None)` once a mistake in the scenario has been reported; `Err` for one in a map file.
    pub fn build(
        &self,
        folder: &Path,
        replacement: Option<&Path>,
        seed: u64,
        check: &mut Check<'_, '_>,
    ) -> Result<Option<Map>, InputError> {
        let terrain = match replacement {
            Some(path) => Some(Terrain::load(path)?),
            None => self.authored_terrain(folder, seed, check)?,
        };
        check.finite("origin", self.origin);
        let cell_size = self.cell_size.unwrap_or(1.0);
        let fine = check.between("cell_size", cell_size, 1e-6..=1e9)
            & check.between("tree_height", self.tree_height, 0.0..=1e9)
            & check.between("eye_height", self.eye_height, 0.0..=1e9)
            & Vec2::from(self.origin).is_finite();
        let Some(mut terrain) = terrain.filter(|_| fine) else { return Ok(None) };
        terrain.scale_to(cell_size);
        terrain.origin = self.origin.into();
        if replacement.is_none() {
            hill::raise(&self.hills, &mut terrain, check);
        }
        let mut sight =
            SightGrid::new(terrain.columns() as u32, terrain.rows() as u32, cell_size, self.origin)
                .expect("the size and numbers were checked");
        for (index, cell) in terrain.cells().iter().enumerate() {
            if cell.blocks_sight() || terrain.has_heights() {
                Patch::filling(terrain.place(index), *cell).apply_to_sight(
                    &terrain,
                    &mut sight,
                    self.tree_height,
                );
            }
        }
        if replacement.is_none() {
            let mut budget = PatchBudget::default();
            check.each("patches", &self.patches, |check, patch| {
                if patch.check(&terrain, &mut budget, check) {
                    patch.apply(&mut terrain, &mut sight, self.tree_height);
                }
            });
        }
        let eye_height = self.eye_height.or(terrain.has_heights().then_some(EYE_HEIGHT));
        Ok(Some(Map { terrain, sight, tree_height: self.tree_height, eye_height }))
    }

    fn authored_terrain(
        &self,
        folder: &Path,
        seed: u64,
        check: &mut Check<'_, '_>,
    ) -> Result<Option<Terrain>, InputError> {
        let mut terrain = match (&self.rows, &self.file, self.size) {
            (Some(rows), None, None) => read_rows(rows, check),
            (None, Some(file), None) => read_file(&folder.join(file), check)?,
            (None, None, Some([columns, rows])) => {
                Terrain::open(columns, rows).map_err(|problem| check.report("size", problem)).ok()
            }
            _ => {
                check.refuse("give exactly one of `rows`, `file` and `size`");
                None
            }
        };
        if let Some((groves, terrain)) = self.groves.zip(terrain.as_mut()) {
            check.inside("groves", |check| groves.plant(terrain, seed, check));
        }
        Ok(terrain)
    }
}

fn read_rows(rows: &[String], check: &mut Check<'_, '_>) -> Option<Terrain> {
    // The odd row out is the one to blame, even if it is the first.
    let mut widths: Vec<_> = rows.iter().map(|row| row.chars().count()).collect();
    widths.sort_unstable();
    let width = widths.get(widths.len() / 2).copied().unwrap_or(0);
    let mut terrain =
        Terrain::open(width, rows.len()).map_err(|problem| check.report("rows", problem)).ok()?;
    check.inside("rows", |check| {
        for (row, symbols) in rows.iter().enumerate() {
            terrain.read_row(row, symbols).unwrap_or_else(|problem| check.report(row, problem));
        }
    });
    Some(terrain)
}

/// A scenario may come from anyone, so it may not name a device or a pipe, which could keep us waiting.
fn read_file(path: &Path, check: &mut Check<'_, '_>) -> Result<Option<Terrain>, InputError> {
    let problem = match path.metadata() {
        Ok(metadata) if metadata.is_file() => return Terrain::load(path).map(Some),
        Ok(_) => "not a regular file".to_owned(),
        Err(error) => error.to_string(),
    };
    check.report("file", format_args!("{}: {problem}; name a map, relative to the scenario", path.display()));
    Ok(None)
}

impl Groves {
    fn plant(self, terrain: &mut Terrain, seed: u64, check: &mut Check<'_, '_>) {
        if !(check.between("cover", self.cover, 0.0..=1.0)
            & check.between("radius", self.radius, 1.0..=100.0))
        {
            return;
        }
        let size = Vec2::new(terrain.columns() as f32, terrain.rows() as f32);
        let count = self.cover * size.x * size.y / (std::f32::consts::PI * self.radius * self.radius);
        let mut random = Random::new(seed, Stream::Groves);
        for _ in 0..count as usize {
            let (centre, radius) =
                ((random.point() * size).as_ivec2(), self.radius * (0.5 + random.fraction()));
            let reach = radius as i32;
            let square = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |y| IVec2::new(x, y)));
            for place in square.filter(|step| step.as_vec2().length() <= radius).map(|step| centre + step) {
                if terrain.walkable_index(place).is_some() {
                    terrain.set(place, Cell::Trees);
                }
            }
        }
    }
}

/// The cells that one list of patches has covered.
#[derive(Default)]
pub(super) struct PatchBudget(u64);

impl Patch {
    fn filling(place: IVec2, cell: Cell) -> Self {
        Self { from: place.as_uvec2().into(), to: None, cell: Some(cell), ground: None, obstacle: None }
    }

    fn spans(&self) -> [std::ops::RangeInclusive<u32>; 2] {
        let to = self.to.unwrap_or(self.from);
        [0, 1].map(|axis| self.from[axis].min(to[axis])..=self.from[axis].max(to[axis]))
    }

    fn places(&self) -> impl Iterator<Item = (u32, u32)> {
        let [columns, rows] = self.spans();
        rows.flat_map(move |row| columns.clone().map(move |column| (column, row)))
    }

    /// Returns whether it can be applied.
    pub(super) fn check(
        &self,
        terrain: &Terrain,
        budget: &mut PatchBudget,
        check: &mut Check<'_, '_>,
    ) -> bool {
        if self.cell.is_none() && self.ground.is_none() && self.obstacle.is_none() {
            check.refuse("this changes nothing; add `cell`, `ground` or `obstacle`");
        }
        let heights_are_fine = check.between("ground", self.ground, -1e9..=1e9)
            & check.between("obstacle", self.obstacle, 0.0..=1e9);
        let [columns, rows] = self.spans();
        if *columns.end() as usize >= terrain.columns() || *rows.end() as usize >= terrain.rows() {
            let (column, row) = (terrain.columns() - 1, terrain.rows() - 1);
            check
                .refuse(format_args!("this reaches off the map; use cells from [0, 0] to [{column}, {row}]"));
            return false;
        }
        budget.0 += (columns.count() * rows.count()) as u64;
        if budget.0 > MAX_PATCHED_CELLS {
            check.refuse(format_args!(
                "the patches cover too much; the limit is {MAX_PATCHED_CELLS} cells in all"
            ));
        }
        heights_are_fine && budget.0 <= MAX_PATCHED_CELLS
    }

    pub fn apply(&self, terrain: &mut Terrain, sight: &mut SightGrid, tree_height: Option<f32>) {
        for place in self.places().map(|(column, row)| IVec2::new(column as i32, row as i32)) {
            self.cell.into_iter().for_each(|cell| terrain.set(place, cell));
            self.ground.into_iter().for_each(|height| terrain.level(place, height));
        }
        self.apply_to_sight(terrain, sight, tree_height);
    }

    fn apply_to_sight(&self, terrain: &Terrain, sight: &mut SightGrid, tree_height: Option<f32>) {
        let obstacle = self.obstacle.or(tree_height.filter(|_| self.cell == Some(Cell::Trees)));
        let is_replaced = self.cell.is_some() || obstacle.is_some();
        for (column, row) in self.places() {
            if is_replaced {
                let is_wall = obstacle.is_none() && self.cell.is_some_and(Cell::blocks_sight);
                sight.set_blocked(column, row, is_wall).expect("the patch was checked");
            }
            let old = sight.heights(column, row);
            let corners = terrain.corners(IVec2::new(column as i32, row as i32));
            if old.is_some() || corners.is_some() || obstacle.is_some() || self.ground.is_some() {
                let (old_ground, old_obstacle) = old.unwrap_or_default();
                let obstacle = obstacle.unwrap_or(if is_replaced { 0.0 } else { old_obstacle });
                let corners = corners.unwrap_or([self.ground.unwrap_or(old_ground); 4]);
                sight.set_slope(column, row, corners, obstacle).expect("it was checked");
            }
        }
    }
}
