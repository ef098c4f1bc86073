//! What a caller sees does not depend on which components the profiles of the last update read.

use swarmlock::hecs::{Entity, EntityBuilder};
use swarmlock::*;

use crate::game::Game;
use crate::random::Dice;

fn base() -> Profile {
    Profile::within(30.0)
}

/// Policies that each read a component that [`base`] does not.
fn policies() -> Vec<Policy> {
    vec![
        Value::new().index(2).into(),
        Lead::at_speed(1.0).into(),
        CategoryTable::new([("air", 1.0)]).otherwise(0.1).into(),
        Condition::category(["air"]).into(),
        Condition::any_tag(["marked"]).into(),
        Condition::all_tags(["marked", "burning"]).into(),
    ]
}

fn profiles() -> Vec<Profile> {
    let mut profiles: Vec<_> = policies().into_iter().map(|policy| base().policy(policy)).collect();
    profiles.extend([base().allow(["air"]), base().forbid(["ground"]), base().tier(["air"])]);
    profiles.push(base().ability("hunt"));
    profiles
}

/// A game after one update, in which the archer picked by [`base`].
struct Scene {
    game: Game,
    archer: Entity,
    /// A teammate at the other end of the row of targets.
    gunner: Entity,
    /// The nearest first. That one is the worst by every policy, so that a rule which is ignored shows.
    targets: Vec<Entity>,
}

impl Scene {
    /// `is_early` says whether `profile` is added before the update or after it. Then the archer is given it.
    fn new(profile: Profile, is_early: bool) -> Self {
        let ((mut game, archer), mut dice) = (Game::with(base()), Dice::new(2));
        let gunner = game.selector(base(), [25.0, 0.0]);
        let mut targets = Vec::new();
        for at in 0..40 {
            let mut has = || at > 0 && dice.one_in(2);
            let mut unit = EntityBuilder::new();
            unit.add(Categories::new([if has() { "air" } else { "ground" }]));
            unit.add(Tags::new(["marked", "burning"].into_iter().filter(|_| has())));
            unit.add(Velocity::new([if has() { 0.2 } else { 5.0 }, 0.0, 0.0]));
            unit.add(Health::new(if has() { 40.0 } else { 100.0 }, 100.0));
            unit.add(AttackerCap(has().into())).add(Shield(if has() { 50.0 } else { 0.0 }));
            unit.add(Values([0.0, 0.0, if has() { dice.unit() } else { 0.0 }, 0.0]));
            targets.push(game.enemy_with([2.0 + at as f32 * 0.5, 0.0], unit.build()));
        }
        let add = |game: &mut Game| {
            game.targeting.add_ability("hunt", Ability::new().target_required_tag("marked")).unwrap();
            game.targeting.add_profile("late", profile.clone()).unwrap();
        };
        if is_early {
            add(&mut game);
        }
        assert_eq!(game.pick(archer), Some(targets[0]));
        if !is_early {
            add(&mut game);
        }
        game.slots(archer).set_profile(ProfileId::of("late"));
        Self { game, archer, gunner, targets }
    }

    fn early_and_late(profile: &Profile) -> [Self; 2] {
        [true, false].map(|is_early| Self::new(profile.clone(), is_early))
    }

    fn query(&self) -> TargetQuery<'static> {
        TargetQuery::by(ProfileId::of("late"), self.archer)
    }

    /// The answers of `best`, `best_n`, `in_area`, `chain` and `evaluate`.
    fn found(&self) -> [Vec<Found>; 5] {
        let (Game { targeting, world, .. }, query) = (&self.game, &self.query());
        let mut found: [Vec<Found>; 5] = Default::default();
        found[0].extend(targeting.best(world, query));
        targeting.best_n(world, query, 6, &mut found[1]);
        targeting.in_area(world, query, Area::sphere(12.0), &mut found[2]);
        targeting.chain(world, query, 4, 5.0, &mut found[3]);
        found[4].extend(self.targets.iter().filter_map(|target| targeting.evaluate(world, query, *target)));
        found
    }

    fn explanations(&self) -> [Explanation; 2] {
        let Game { targeting, world, .. } = &self.game;
        [targeting.explain(world, self.archer, 0), targeting.explain_query(world, &self.query())]
    }

    fn pick_now(&mut self) -> (Option<Entity>, Option<f32>) {
        let target = self.game.targeting.pick_now(&mut self.game.world, self.archer, 0);
        (target, self.game.slots(self.archer).score())
    }

    fn ask(&self, policy: &Policy) -> Vec<Answer> {
        let (Game { targeting, world, .. }, query) = (&self.game, &self.query());
        self.targets
            .iter()
            .map(|target| targeting.ask(world, query, policy.clone(), *target).unwrap())
            .collect()
    }
}

#[test]
fn queries_answer_alike_by_a_profile_added_after_the_update() {
    for profile in profiles() {
        let [early, late] = Scene::early_and_late(&profile);
        assert_ne!(early.found()[0][0].entity, early.targets[0], "{profile:?}");
        assert_eq!(late.found(), early.found(), "{profile:?}");
    }
}

#[test]
fn pick_now_picks_alike_by_a_profile_added_after_the_update() {
    for profile in profiles() {
        let [mut early, mut late] = Scene::early_and_late(&profile);
        let expected = early.pick_now();
        assert!(expected.0.is_some_and(|target| target != early.targets[0]), "{profile:?}");
        assert_eq!(late.pick_now(), expected, "{profile:?}");
    }
}

#[test]
fn explanations_are_alike_for_a_profile_added_after_the_update() {
    for profile in profiles() {
        let [early, late] = Scene::early_and_late(&profile);
        assert!(early.explanations()[0].best.is_some_and(|best| best != early.targets[0]), "{profile:?}");
        assert_eq!(late.explanations(), early.explanations(), "{profile:?}");
    }
}

#[test]
fn a_policy_that_no_profile_has_is_answered_alike() {
    for policy in policies() {
        let expected = Scene::new(base().policy(policy.clone()), true).ask(&policy);
        assert!(expected.iter().any(|answer| answer.score > expected[0].score), "{policy:?}");
        assert_eq!(Scene::new(base(), false).ask(&policy), expected, "{policy:?}");
    }
}

/// With the gunner's shots in flight at the farthest target, unless the claims are of slots.
fn claiming(claims: Claims, is_early: bool) -> Scene {
    let mut scene = Scene::new(base().claims(claims), is_early);
    scene.game.slots(scene.gunner).set_profile(ProfileId::of("late"));
    let Game { targeting, world, .. } = &mut scene.game;
    for _ in 0..3 {
        targeting.launch_claim(world, scene.gunner, 0);
    }
    scene
}

fn every_kind_of_claim() -> [Claims; 3] {
    [Claims::damage(60.0), Claims::healing(30.0), Claims::slots(2)]
}

#[test]
fn claims_added_after_the_update_change_no_query_or_pick() {
    for claims in every_kind_of_claim() {
        let [mut early, mut late] = [true, false].map(|is_early| claiming(claims, is_early));
        assert_eq!(early.found()[0][0].entity, early.targets[0], "{claims:?}");
        assert_eq!(late.found(), early.found(), "{claims:?}");
        assert_eq!(late.pick_now(), early.pick_now(), "{claims:?}");
    }
}

#[test]
fn claims_added_after_the_update_are_explained_alike() {
    for claims in every_kind_of_claim() {
        let [early, late] = [true, false].map(|is_early| claiming(claims, is_early).explanations());
        let saturated = |explanation: &Explanation| -> Vec<_> {
            explanation.candidates.iter().filter(|one| one.saturated).map(|one| one.entity).collect()
        };
        assert!((1..40).contains(&saturated(&early[0]).len()), "{claims:?}");
        assert_eq!(saturated(&late[0]), saturated(&early[0]), "{claims:?}");
        assert_eq!(late, early, "{claims:?}");
    }
}

#[test]
fn bad_data_that_no_profile_reads_is_still_reported_in_a_crowd() {
    const SPOILERS: [fn(&mut Game, Entity); 9] = [
        |game, unit| game.set(unit, Values([0.0, 0.0, 0.0, f32::NAN])),
        |game, unit| game.set(unit, Velocity::new([0.0, f32::INFINITY, 0.0])),
        |game, unit| game.set(unit, Shield(f32::NAN)),
        |game, unit| game.set(unit, Shield(-1.0)),
        |game, unit| game.set(unit, Body::round(-1.0)),
        |game, unit| game.set(unit, Body::round(f32::INFINITY)),
        |game, unit| game.set(unit, Body::boxed([1.0, 1.0, f32::NAN])),
        |game, unit| game.set(unit, Eyes::new([f32::NAN, 0.0, 0.0])),
        |game, unit| game.set(unit, AimPoints::offsets([[0.0; 3], [0.0, f32::NAN, 0.0]])),
    ];
    let sound = || {
        let (velocity, eyes) = (Velocity::new([0.0; 3]), Eyes::new([0.0; 3]));
        (Values([0.0; 4]), Shield(0.0), Body::round(0.1), velocity, eyes, AimPoints::offsets([[0.0; 3]]))
    };
    for (number, spoil) in SPOILERS.into_iter().enumerate() {
        // At either end of a column, and on both sides of a group of eight.
        for bad in [0, 7, 8, 36] {
            let (mut game, archer) = Game::with(base());
            let at = |unit: usize| [if unit == bad { 1.0 } else { 2.0 + unit as f32 * 0.5 }, 0.0];
            let units: Vec<_> = (0..37).map(|unit| game.enemy_with(at(unit), sound())).collect();
            assert_eq!(game.pick(archer), Some(units[bad]));
            spoil(&mut game, units[bad]);
            assert_eq!(game.pick(archer), Some(units[usize::from(bad == 0)]), "spoiler {number}, unit {bad}");
            let skipped: Vec<_> = game.targeting.skipped().iter().map(|it| (it.entity, it.fault)).collect();
            assert_eq!(skipped, [(units[bad], Fault::Component)], "spoiler {number}, unit {bad}");
        }
    }
}
