use super::*;

#[test]
fn cells_that_follow_each_other_are_neighbours() {
    let grid = Grid::covering(Vec2::ZERO, Vec2::splat(LAST_CELL));
    let mut cells: Vec<_> = (0..512 * 512).map(|n| Vec2::new((n % 512) as f32, (n / 512) as f32)).collect();
    cells.sort_by_key(|point| grid.cell(*point));
    assert!(cells.windows(2).all(|pair| pair[0].distance(pair[1]) == 1.0));
}
