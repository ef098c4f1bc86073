//! Crowds and terrain that are hard to search.

use swarmlock_benches::contest::{PROFILES, row_name};
use swarmlock_benches::race::{Runner, race};
use swarmlock_benches::report::Cell;
use swarmlock_benches::timing::Effort;
use swarmlock_sim::Terrain;
use swarmlock_sim::scenes::{Scene, Scoring, Shape};

use crate::sheet::{Goal, Sheet};

/// A tick this slow in a tenth of the crowd could take minutes in the whole.
const HOPELESS_MS: f64 = 200.0;

pub fn hard(sheet: &mut Sheet, units: usize) {
    for (scoring, usual, most) in
        [(Scoring::Nearest, Shape::Melee, 3.0), (Scoring::Weighted, Shape::Blob, 6.0)]
    {
        let runner = |shape, units| Runner::new(Scene::new(shape, scoring, units), 1);
        for shape in Shape::HARD {
            let mut name = format!("{}, against {}", row_name(shape, scoring), usual.name());
            let mut size = units;
            if runner(shape, units / 10).tick() > HOPELESS_MS {
                size /= 10;
                name += &format!(", cut to {} units for being slow", size.text());
            }
            let laps =
                race([shape, usual].map(|shape| runner(shape, size)).each_mut(), Effort::at_most(9, 2));
            sheet.compare(name, &laps, Goal::AtMost(most));
        }
    }
}

pub fn sight(sheet: &mut Sheet, units: usize, map: Option<&Terrain>) -> Result<(), &'static str> {
    for scoring in PROFILES {
        let terrain =
            Scene::on_terrain(map, scoring, units).ok_or("the map has no open ground; use another")?;
        let terrain_name = if map.is_some() { "map" } else { "groves" };
        for (name, scene) in [(terrain_name, terrain), ("long_wall", Scene::long_wall(scoring, units))] {
            sheet.contest(&format!("{name}/{}", scoring.name()), scene, scoring, 1, Some(Goal::AtLeast(2.0)));
        }
    }
    Ok(())
}
