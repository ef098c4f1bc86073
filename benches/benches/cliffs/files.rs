//! The scenario files of `benches/cliffs`.

use std::error::Error;

use swarmlock_benches::cliffs::{self, load};
use swarmlock_sim::{Scenario, Simulation};

use crate::case::{Case, GROWTH_LIMIT, LIMIT, Trial};

const CONTROL: &str = "control";
const SIGHT_LIMIT: f64 = 40.0;

pub fn against_control(names: &[String]) -> Result<Vec<Case>, Box<dyn Error>> {
    let control = load(CONTROL)?;
    let case = |name: &String| {
        let scenarios = [load(name)?, control.clone()];
        let limit = if cliffs::has_blocked_sight(name) { SIGHT_LIMIT } else { LIMIT };
        Ok(Case::new(name, limit, || scenarios.map(updates)))
    };
    names.iter().filter(|name| *name != CONTROL).map(case).collect()
}

pub fn map_wide(names: &[String]) -> Result<Vec<Case>, Box<dyn Error>> {
    let case = |name: &String| {
        let scenarios = [cliffs::map_wide(name, 16_000)?, cliffs::map_wide(name, 4_000)?];
        Ok(Case::new(format!("{name}, map-wide"), GROWTH_LIMIT, || scenarios.map(updates)))
    };
    names.iter().map(case).collect()
}

fn updates(scenario: Scenario) -> Trial {
    let mut simulation = Simulation::new(scenario);
    Box::new(move || {
        simulation.step();
        simulation.last_update_time().as_secs_f64() * 1e3
    })
}
