//! One-off queries, chains and areas.

use swarmlock::glam::Vec3;
use swarmlock::*;

use super::field::{Field, profile_id};
use super::profiles::when;
use super::tally::Tally;
use crate::game::entities;
use crate::oracle::{CLOSE_DEGREES, Rated, Rules, Unit, gap};
use crate::random::Dice;

fn with_fog_of<'a>(unit: &Unit, query: TargetQuery<'a>) -> TargetQuery<'a> {
    when(unit.ignores_fog, query, TargetQuery::ignoring_fog)
}

/// Calls `check` for the first few living units of many worlds. Some ignore fog, between others that heed it.
fn ask(check: impl Fn(&Field, &Unit, &mut Dice, &mut Tally)) {
    let mut tally = Tally::default();
    for seed in 1000..1150 {
        let (mut field, mut dice) = (Field::new(seed), Dice::new(!seed));
        field.tick();
        for unit in field.units.iter().filter(|unit| unit.is_alive()).take(12) {
            check(&field, &Unit { ignores_fog: dice.one_in(3), ..unit.clone() }, &mut dice, &mut tally);
        }
    }
    tally.finish();
}

#[test]
fn best_best_n_and_evaluate_agree_with_the_oracle() {
    ask(|field, unit, dice, tally| {
        let (oracle, mut found) = (field.oracle(&field.rules[unit.rules]), Vec::new());
        let excluded = [dice.pick(&field.units).entity];
        let query = with_fog_of(unit, TargetQuery::by(profile_id(unit), unit.entity)).excluding(&excluded);
        let count = dice.pick(&[1, 3, 6, usize::MAX]);
        field.targeting.best_n(&field.world, &query, count, &mut found);
        tally.compare(
            field,
            unit,
            &entities(&found),
            &oracle.best(unit, count, |to| to.entity != excluded[0]),
        );
        assert_eq!(field.targeting.best(&field.world, &query), found.first().copied());
        for to in field.units.iter().filter(|to| to.entity != excluded[0]).take(10) {
            let found = field.targeting.evaluate(&field.world, &query, to.entity).map(|found| found.entity);
            tally.compare(
                field,
                unit,
                found.as_slice(),
                oracle.rate(unit, to, oracle.rules.radius).as_slice(),
            );
        }
    });
}

#[test]
fn chains_agree_with_the_oracle() {
    ask(|field, unit, _, tally| {
        let first = &field.rules[unit.rules];
        let jump = Rules { radius: 7.0, min_range: 0.0, weapon_range: None, ..first.clone() };
        let (mut from, mut links) = (unit.clone(), Vec::<Rated<'_>>::new());
        for rules in [first, &jump, &jump, &jump] {
            let is_new = |to: &Unit| links.iter().all(|link| link.unit.key != to.key);
            let Some(link) = field.oracle(rules).best(&from, 1, is_new).pop() else { break };
            let facing = link.unit.position - from.position;
            let Unit { entity, key, team, ignores_fog, .. } = *unit;
            from = Unit { entity, key, team, ignores_fog, facing, ..link.unit.clone() };
            links.push(link);
        }
        let mut found = Vec::new();
        let query = with_fog_of(unit, TargetQuery::by_slot(unit.entity, 0));
        field.targeting.chain(&field.world, &query, 4, 7.0, &mut found);
        tally.compare(field, unit, &entities(&found), &links);
    });
}

/// Checks an area's catch against `is_inside`, and that it comes nearest first.
fn check_area(field: &Field, unit: &Unit, tally: &mut Tally, area: Area, is_inside: impl Fn(&Unit) -> bool) {
    let (oracle, mut found) = (field.oracle(&field.rules[unit.rules]), Vec::new());
    // Which scores are 0 beyond the profile's radius is the subject of a test of its own.
    if oracle.rules.drop_zero_score {
        return;
    }
    let query = with_fog_of(unit, TargetQuery::by(profile_id(unit), unit.entity));
    field.targeting.in_area(&field.world, &query, area, &mut found);
    assert!(found.is_sorted_by_key(|found| found.distance));
    let inside = field.units.iter().filter(|to| is_inside(to));
    let mut expected: Vec<_> = inside.filter_map(|to| oracle.rate_anywhere(unit, to)).collect();
    expected.sort_by_key(|rated| rated.unit.entity);
    found.sort_by_key(|found| found.entity);
    tally.compare(field, unit, &entities(&found), &expected);
}

#[test]
fn spheres_cones_and_boxes_agree_with_the_oracle() {
    ask(|field, unit, dice, tally| {
        let oracle = field.oracle(&field.rules[unit.rules]);
        let (radius, width, half_size) =
            (dice.unit() * 20.0, dice.unit() * 300.0, dice.vector().abs() * 12.0);
        let is_near = |to: &Unit| oracle.within(oracle.distance(unit, to), radius);
        check_area(field, unit, tally, Area::sphere(radius), is_near);
        check_area(field, unit, tally, Area::cone(radius, width), |to| {
            is_near(to) && oracle.at_most(oracle.degrees(unit, to), f64::from(width) / 2.0, CLOSE_DEGREES)
        });
        check_area(field, unit, tally, Area::boxed(half_size), |to| {
            let share = f32::from(oracle.rules.edge_to_edge);
            oracle.within(
                gap(oracle.offset(unit, to), half_size + to.half_size * share, to.radius * share),
                0.0,
            )
        });
    });
}

#[test]
fn beams_agree_with_the_oracle() {
    ask(|field, unit, dice, tally| {
        let oracle = field.oracle(&field.rules[unit.rules]);
        let (end, radius) = (dice.pick(&field.units).position + dice.vector(), dice.unit() * 3.0);
        let path = oracle.flat(end - unit.position);
        check_area(field, unit, tally, Area::segment(end, radius), |to| {
            // A beam meets a box with square corners.
            let (half_size, round) = if to.half_size == Vec3::ZERO {
                (Vec3::ZERO, to.radius + radius)
            } else {
                (to.half_size + radius, 0.0)
            };
            let gap_at = |share: f64| gap(oracle.offset(unit, to) - path * share, half_size, round);
            // The gap is convex along the beam.
            let (closest, _) = (0..40).fold((0.0, 1.0), |(low, high): (f64, f64), _| {
                let (a, b) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
                if gap_at(a) <= gap_at(b) { (low, b) } else { (a, high) }
            });
            oracle.within(gap_at(closest).min(gap_at(closest + 1e-6)), 0.0)
        });
    });
}
