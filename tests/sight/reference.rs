//! The rule of sight, cell by cell, in exact fractions.

use std::collections::BTreeMap;

use num_rational::BigRational;
use swarmlock::SightGrid;

/// The corners that were given to cells, by column and row. A grid does not tell them.
pub type Slopes = BTreeMap<(u32, u32), [f32; 4]>;

pub fn exact(value: f32) -> BigRational {
    BigRational::from_float(value).unwrap()
}

/// With z up.
pub fn blocks(grid: &SightGrid, slopes: &Slopes, from: [f32; 3], to: [f32; 3]) -> bool {
    if from[..2] == to[..2] {
        return false;
    }
    let (a, b) = (in_cells(grid, from), in_cells(grid, to));
    let mut cells = (0..grid.rows()).flat_map(|row| (0..grid.columns()).map(move |column| (column, row)));
    cells.any(|(column, row)| {
        let (wall, heights) = (grid.is_blocked(column, row), grid.heights(column, row));
        if !wall && heights.is_none() {
            return false;
        }
        let cell = [column, row].map(|index| exact(index as f32));
        let holds = |end: &[BigRational; 2]| end[0].floor() == cell[0] && end[1].floor() == cell[1];
        let Some(span) = span_over(&a, &b, &cell).filter(|_| !holds(&a) && !holds(&b)) else { return false };
        let height = |t: &BigRational| exact(from[2]) + (exact(to[2]) - exact(from[2])) * t;
        let Some((ground, obstacle)) = heights.filter(|_| !wall) else { return true };
        let Some(corners) = slopes.get(&(column, row)) else {
            return span.iter().any(|t| height(t) < exact(ground + obstacle));
        };
        let place = |t: &BigRational| [0, 1].map(|axis| &a[axis] + (&b[axis] - &a[axis]) * t - &cell[axis]);
        // The surface is straight along the ray, but for a bend at the diagonal.
        let [start, end] = [0.0, 1.0].map(|t| place(&exact(t))).map(|[x, y]| x - y);
        let bend = (start != end).then(|| &start / (&start - &end)).filter(|t| span[0] < *t && *t < span[1]);
        let tops = corners.map(|corner| corner + obstacle);
        span.iter().chain(&bend).any(|t| height(t) < surface(tops, place(t)))
    })
}

/// Under a point of a cell that was given corners.
pub fn ground_height(grid: &SightGrid, slopes: &Slopes, point: [f32; 3]) -> Option<BigRational> {
    let cell = grid.cell_at([point[0], point[1]])?;
    Some(surface(*slopes.get(&cell)?, in_cells(grid, point).map(|cells| cells.fract())))
}

fn in_cells(grid: &SightGrid, point: [f32; 3]) -> [BigRational; 2] {
    [0, 1].map(|axis| (exact(point[axis]) - exact(grid.origin()[axis])) / exact(grid.cell_size()))
}

/// The corners' heights, weighted by the barycentric coordinates of a place in the unit square.
fn surface(corners: [f32; 4], [x, y]: [BigRational; 2]) -> BigRational {
    let (least, most) = ((&x).min(&y).clone(), (&x).max(&y).clone());
    let weights = [exact(1.0) - most, x - &least, y - &least, least];
    weights.into_iter().zip(corners).map(|(weight, corner)| weight * exact(corner)).sum()
}

/// The fractions of the way from `a` to `b` between which the segment is over the cell, unless that is only
/// at an end.
fn span_over(
    a: &[BigRational; 2],
    b: &[BigRational; 2],
    cell: &[BigRational; 2],
) -> Option<[BigRational; 2]> {
    let (mut enter, mut leave) = (exact(0.0), exact(1.0));
    for axis in 0..2 {
        let borders = [cell[axis].clone(), &cell[axis] + exact(1.0)];
        if a[axis] != b[axis] {
            let mut crossings = borders.map(|border| (border - &a[axis]) / (&b[axis] - &a[axis]));
            crossings.sort();
            let [first, second] = crossings;
            (enter, leave) = (enter.max(first), leave.min(second));
        } else if a[axis] < borders[0] || a[axis] > borders[1] {
            return None;
        }
    }
    (enter <= leave && enter < exact(1.0) && leave > exact(0.0)).then_some([enter, leave])
}
