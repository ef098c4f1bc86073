//! The rule of sight, cell by cell, in exact fractions.

use num_rational::BigRational;
use swarmlock::SightGrid;

fn exact(value: f32) -> BigRational {
    BigRational::from_float(value).unwrap()
}

/// With z up.
pub fn blocks(grid: &SightGrid, from: [f32; 3], to: [f32; 3]) -> bool {
    if from[..2] == to[..2] {
        return false;
    }
    let in_cells = |point: [f32; 3]| {
        [0, 1].map(|axis| (exact(point[axis]) - exact(grid.origin()[axis])) / exact(grid.cell_size()))
    };
    let (a, b) = (in_cells(from), in_cells(to));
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
        wall || heights
            .is_some_and(|(ground, obstacle)| span.iter().any(|t| height(t) < exact(ground + obstacle)))
    })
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
