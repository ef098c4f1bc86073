//! Explanations against real picks, in random worlds.

use std::collections::BTreeSet;

use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::TICK;
use crate::random::Arena;

fn slots(arena: &Arena) -> Vec<(Entity, usize, Slot)> {
    let mut all = Vec::new();
    for (entity, selector) in &mut arena.world.query::<(Entity, &Selector)>() {
        all.extend(selector.slots().enumerate().map(|(index, slot)| (entity, index, slot.clone())));
    }
    all
}

fn check_lines(explanation: &Explanation) {
    let total = explanation.policies.iter().fold(0.0, |sum, policy| sum + policy.weight);
    for line in &explanation.candidates {
        assert_ne!(line.score.is_some(), line.rejected_by.is_some());
        if let Some(score) = line.score.filter(|_| total > 0.0) {
            let weighted = explanation.policies.iter().zip(&line.ratings);
            let sum = weighted.fold(0.0, |sum, (policy, rating)| sum + policy.weight * rating);
            assert_eq!(sum / total, score, "{explanation}");
        }
    }
}

#[test]
fn a_fresh_pick_is_the_best_of_its_explanation() {
    let mut picks = 0;
    for seed in 0..150 {
        let mut arena = Arena::new(seed, 40, seed % 3 > 0);
        for _ in 0..3 {
            for selector in arena.world.query_mut::<&mut Selector>() {
                selector.slots_mut().for_each(Slot::request_pick);
            }
            arena.targeting.update(&mut arena.world, TICK);
            for (entity, index, slot) in slots(&arena) {
                let explanation = arena.targeting.explain(&arena.world, entity, index);
                check_lines(&explanation);
                assert_eq!(explanation.target, slot.target(), "seed {seed}");
                if slot.order().is_none() {
                    assert_eq!(explanation.best, slot.target(), "seed {seed}\n{explanation}");
                    let line = slot.target().map(|target| explanation.candidate(target).unwrap());
                    assert_eq!(line.and_then(|line| line.score), slot.score(), "seed {seed}");
                    assert_eq!(line.and_then(|line| line.distance), slot.distance(), "seed {seed}");
                    picks += usize::from(line.is_some());
                }
            }
            arena.stir();
        }
    }
    assert!(picks > 3000, "{picks}");
}

#[test]
fn whenever_the_best_is_passed_over_a_rule_of_holding_accounts_for_it() {
    let mut reasons = BTreeSet::new();
    for seed in 1000..1150 {
        let mut arena = Arena::new(seed, 40, seed % 3 > 0);
        for _ in 0..5 {
            arena.targeting.update(&mut arena.world, TICK);
            for (entity, index, slot) in slots(&arena) {
                let explanation = arena.targeting.explain(&arena.world, entity, index);
                assert_eq!(explanation.passed_over.is_some(), explanation.best != slot.target());
                assert_ne!(explanation.passed_over, Some(PassedOver::Pending), "seed {seed}\n{explanation}");
                reasons.extend(explanation.passed_over);
            }
            arena.stir();
        }
    }
    use PassedOver::*;
    assert_eq!(reasons, [Order, OnDemand, Margin, Cooldown, Claim, ScanInterval].into());
}

#[test]
fn a_query_lists_the_candidates_that_it_finds_in_their_order() {
    let (mut found, mut total) = (Vec::new(), 0);
    for seed in 2000..2150 {
        let mut arena = Arena::new(seed, 60, true);
        arena.targeting.refresh(&arena.world);
        arena.stir();
        for _ in 0..6 {
            let (profile, entity) = (arena.dice.pick(&arena.profiles), arena.dice.pick(&arena.entities));
            let (excluded, point) = ([arena.dice.pick(&arena.entities)], arena.position());
            let queries = [
                TargetQuery::at(profile, point),
                TargetQuery::by(profile, entity),
                TargetQuery::by_slot(entity, 0),
            ];
            let query = arena.dice.pick(&queries).excluding(&excluded);
            let query = arena.dice.pick(&[query, query.ignoring_fog()]);
            let explanation = arena.targeting.explain_query(&arena.world, &query);
            check_lines(&explanation);
            arena.targeting.best_n(&arena.world, &query, 100, &mut found);
            let listed = explanation.candidates.iter().filter_map(|line| Some((line.entity, line.score?)));
            let expected: Vec<_> = found.iter().map(|found| (found.entity, found.score)).collect();
            assert_eq!(listed.collect::<Vec<_>>(), expected, "seed {seed}");
            assert_eq!(explanation.target, explanation.best, "seed {seed}");
            total += found.len();
        }
    }
    assert!(total > 1000, "{total}");
}

#[test]
fn drawing_gives_only_finite_lines_whatever_the_world_holds() {
    struct Finite(usize);
    impl Canvas for Finite {
        fn line(&mut self, from: glam::Vec3, to: glam::Vec3, _: Layer) {
            assert!(from.is_finite() && to.is_finite());
            self.0 += 1;
        }
    }
    let mut canvas = Finite(0);
    for seed in 3000..3060 {
        let mut arena = Arena::new(seed, 30, true);
        arena.targeting.update(&mut arena.world, TICK);
        arena.stir();
        let one = Drawing::selector(arena.dice.pick(&arena.entities));
        for drawing in [Drawing::everything().layer(Layer::Rejections, true), one] {
            arena.targeting.draw(&arena.world, drawing, &mut canvas);
        }
    }
    assert!(canvas.0 > 10_000);
}
