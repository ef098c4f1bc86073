//! Holds each file of `benches/cliffs` to its limits by the library's counters, as `--bench cliffs` does by time.

use swarmlock_benches::cliffs;
use swarmlock_benches::timing::pool;
use swarmlock_sim::{Scenario, Simulation};

/// The work for each search of the second update, in which most hold a target. A pair counts 1, and the dearer steps more.
fn work_per_search(scenario: Scenario) -> f64 {
    let mut simulation = Simulation::new(scenario);
    pool(1).install(|| (0..2).for_each(|_| simulation.step()));
    let (targeting, mut work) = (simulation.targeting(), 0);
    for (_, counters) in targeting.counters_by_profile() {
        work += counters.pairs_scored + 4 * (counters.sight_tests + counters.nodes_descended);
    }
    work as f64 / targeting.counters().selectors_searched.max(1) as f64
}

#[test]
fn no_search_does_the_work_of_all_in_range() {
    for name in cliffs::list().unwrap() {
        // Most have over 1,000 targets in range.
        let limit = if cliffs::has_blocked_sight(&name) { 120.0 } else { 90.0 };
        let work = work_per_search(cliffs::load(&name).unwrap());
        println!("{name}: {work:.0}");
        assert!(work < limit, "{name}: {work}");
    }
}

#[test]
fn with_a_map_wide_radius_four_times_the_units_do_at_most_twice_the_work_each() {
    for name in cliffs::list().unwrap() {
        let [few, many] =
            [4_000, 16_000].map(|units| work_per_search(cliffs::map_wide(&name, units).unwrap()));
        println!("{name}: {few:.0} {many:.0}");
        assert!(many <= 2.0 * few, "{name}: {few}, then {many}");
    }
}
