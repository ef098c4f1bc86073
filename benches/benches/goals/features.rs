//! What features cost or save.

use swarmlock::Claims;
use swarmlock_benches::contest::{PROFILES, row_name};
use swarmlock_benches::race::{Runner, race};
use swarmlock_benches::report::Cell;
use swarmlock_benches::timing::Effort;
use swarmlock_sim::scenes::{Scene, Scoring, Shape, TICK};

use crate::sheet::{Goal, Sheet, Timing};

pub fn stagger(sheet: &mut Sheet, units: usize) {
    let mut runners = [10.0 * TICK.as_secs_f64(), 0.0].map(|interval| {
        let scene = Scene::with_profile(Shape::Melee, Scoring::Weighted, units, |profile| {
            profile.scan_interval_seconds(interval)
        });
        Runner::new(scene, 1)
    });
    let laps = race(runners.each_mut(), Effort::at_most(30, 5));
    sheet.compare("melee/weighted".to_owned(), &laps, Goal::AtMost(0.35));
    let (worst, median) = (Timing::quantile(&laps[0], 1.0), laps[0].samples.median());
    sheet.record(
        "its worst tick, against its median".to_owned(),
        worst,
        Some(median),
        Some(Goal::AtMost(1.5)),
    );
}

pub fn policies(sheet: &mut Sheet, units: usize) {
    let rows = [
        (Shape::Blob, Scoring::LowestHealth),
        (Shape::Melee, Scoring::Custom),
        (Shape::Blob, Scoring::Custom),
    ];
    for (shape, scoring) in rows {
        sheet.contest(&row_name(shape, scoring), Scene::new(shape, scoring, units), scoring, 1, None);
    }
}

pub fn frames(sheet: &mut Sheet, units: usize) {
    const BUDGET_MS: f64 = 2.0;
    let (soldiers, zombies) = (units * 15 / 100, units * 30 / 100);
    for (pace, interval) in [("4 scans a second", 0.25), ("a scan every tick", 0.0)] {
        let games = [
            (format!("battle of {}", soldiers.text()), Scene::battle(soldiers, interval)),
            (format!("{} zombies", zombies.text()), Scene::zombies(zombies, interval)),
        ];
        for (game, scene) in games {
            let [laps] = race([&mut Runner::new(scene, 2).playing(Scene::frame)], Effort::at_most(400, 4));
            for (statistic, share) in [("median", 0.5), ("p99", 0.99)] {
                let name = format!("{game}, {pace}, {statistic}");
                sheet.record(name, Timing::quantile(&laps, share), Some(BUDGET_MS), Some(Goal::AtMost(1.0)));
            }
        }
    }
}

pub fn claims(sheet: &mut Sheet, units: usize) {
    let effort = Effort::at_most(9, 2);
    let claiming = |shape, scoring, units, slots| {
        let scene =
            Scene::with_profile(shape, scoring, units, |profile| profile.claims(Claims::slots(slots)));
        Runner::new(scene, 1).preparing(Scene::release_claims)
    };
    for shape in [Shape::Melee, Shape::Front] {
        for scoring in PROFILES {
            let unclaiming = &mut Runner::new(Scene::new(shape, scoring, units), 1);
            let laps = race([&mut claiming(shape, scoring, units, 1), unclaiming], effort);
            let name = format!("{}, one slot a target, against no claims", row_name(shape, scoring));
            sheet.compare(name, &laps, Goal::AtMost(4.0));
        }
    }
    // About linear: half as much again as the growth, which is the leeway of a million units too.
    let sizes = [units / 2, units / 8];
    let laps = race(sizes.map(|units| claiming(Shape::Siege, Scoring::Nearest, units, 6)).each_mut(), effort);
    let name = format!("siege, six slots a target, {} units against {}", sizes[0].text(), sizes[1].text());
    sheet.compare(name, &laps, Goal::AtMost(6.0));
}

pub fn players(sheet: &mut Sheet, units: usize) {
    for (shape, scoring) in [(Shape::Horde, Scoring::Nearest), (Shape::Melee, Scoring::Weighted)] {
        let mut runners = [64, 0].map(|players| {
            let mut scene = Scene::new(shape, scoring, units);
            if players > 0 {
                scene.add_players(players);
            }
            Runner::new(scene, 1)
        });
        let name = format!("{}, 64 players", row_name(shape, scoring));
        sheet.compare(name, &race(runners.each_mut(), Effort::at_most(41, 3)), Goal::AtMost(1.1));
    }
}
