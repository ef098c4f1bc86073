//! A game's own policies, occluder, components and resources.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::*;

/// Small batches borrow for each read, and large ones hold whole columns.
const BATCH_SIZES: [usize; 2] = [1, 100];

/// Passes targets with at least the lent amount of health, or 50. It panics at one tagged `trap`.
struct Healthy;

impl CustomGate for Healthy {
    fn check(&self, source: Entity, target: Entity, view: &View<'_>) -> Verdict {
        assert!(view.get::<Abilities>(source).is_some() && view.get::<Attributes>(source).is_some());
        assert!(view.get::<Tags>(target).is_none_or(|tags| !tags.contains("trap")), "the policy fails");
        let least = view.frame::<f32>().copied().unwrap_or(50.0);
        if view.health(target).unwrap().current >= least {
            Verdict::Allow
        } else {
            Verdict::DenyBecause("frail")
        }
    }
}

fn picky_game(ability: Ability) -> Game {
    let mut game = Game::new(Ability::new());
    game.targeting.add_custom_gate("healthy", Healthy);
    game.define(ability.policy("picky", AbilityPolicy::custom("healthy")));
    game
}

#[test]
fn a_custom_policy_sees_the_earlier_casts_of_its_batch() {
    let mut game = picky_game(bolt());
    let (mage, orc) = game.pair();
    game.targeting.submit_all(&[Cast::new(mage, BOLT, orc); 100]);
    let reports = game.execute();
    assert!(reports[..2].iter().all(CastReport::is_activated));
    assert!(
        reports[2..]
            .iter()
            .all(|report| report.to_string() == "policy_rejected: `picky` says custom (frail)")
    );
    assert_eq!((game.health(orc), game.mana(mage)), (40.0, 80.0));
}

#[test]
fn a_custom_policy_after_the_first_rejection_is_not_asked() {
    let mut game = picky_game(bolt().policy("reach", AbilityPolicy::range(1.0)));
    let (mage, orc) = game.pair();
    game.add(orc, (Tags::new(["trap"]),));
    assert_eq!(game.cast(mage, orc).rejection().unwrap().policy_id(), "reach");
}

#[test]
fn every_way_in_takes_a_frame() {
    struct Smoke;

    impl Occluder for Smoke {
        fn blocks(&self, ray: &Ray, _: &View<'_>) -> bool {
            ray.channel == 3
        }
    }

    let mut game = picky_game(bolt().policy("sight", AbilityPolicy::line_of_sight().channel(3)));
    let (mage, orc) = game.pair();
    let (Game { targeting, world }, cast) = (&mut game, Cast::new(mage, BOLT, orc));
    for (frame, id) in [(Frame::new().data(&[&500f32]), "picky"), (Frame::new().occluder(&Smoke), "sight")] {
        targeting.submit(cast);
        for report in [
            targeting.preview_with(world, cast, frame),
            targeting.check_policies_with(world, cast, frame),
            targeting.activate_with(world, cast, frame),
            targeting.execute_with(world, frame)[0].clone(),
        ] {
            assert_eq!(report.rejection().unwrap().policy_id(), id);
        }
    }
    assert!(game.cast(mage, orc).is_activated());
}

/// One component that is both transform and health.
struct Creature {
    x: f32,
    life: f32,
}

impl ReadPose for Creature {
    fn position(&self) -> [f32; 3] {
        [self.x, 0.0, 0.0]
    }
}

impl ReadHealth for Creature {
    fn health(&self) -> f32 {
        self.life
    }

    fn max_health(&self) -> f32 {
        1000.0
    }
}

impl WriteHealth for Creature {
    fn from_max_health(life: f32) -> Self {
        Self { x: 0.0, life }
    }

    fn set_health(&mut self, life: f32) {
        self.life = life;
        assert!(life != 13.0, "the health fails");
    }
}

#[test]
fn the_games_own_transform_and_health_are_used_once_they_can_be_written() {
    for casts in BATCH_SIZES {
        let ability = Ability::new().policy("reach", AbilityPolicy::range(2.0)).cost("mana", 1.0);
        let mut game = Game::new(ability.effect(Effect::damage(1.0)));
        game.targeting.read_pose::<Creature>();
        game.targeting.read_health::<Creature>();
        let (mage, orc) = game.pair();
        game.add(orc, (Creature { x: 2.0, life: 500.0 },));
        for (cause, done) in [(Some(Cause::ReadOnlyHealth), 0.0), (None, casts as f32)] {
            game.targeting.submit_all(&vec![Cast::new(mage, BOLT, orc); casts]);
            assert!(game.execute().iter().all(|report| report.cause() == cause));
            let found = [game.get::<Creature>(orc).life, game.mana(mage), game.health(orc)];
            assert_eq!(found, [500.0 - done, 100.0 - done, 100.0]);
            game.targeting.write_health::<Creature>();
        }
    }
}

#[test]
fn read_only_health_stops_only_the_casts_that_would_change_it() {
    let mut game = Game::new(bolt().requires("health", 500.0));
    let (mage, orc) = game.pair();
    game.targeting.read_health::<Creature>();
    game.add(mage, (Creature { x: 0.0, life: 500.0 },));
    let ticket = game.activate(Cast::new(mage, BOLT, orc).deferred()).ticket().unwrap();
    for ability in [bolt().cost("health", 1.0), bolt().effect(Effect::damage(1.0).on_source())] {
        game.define(ability);
        assert_eq!(game.says(mage, orc), "invalid_source: read_only_health");
    }
    assert_eq!(game.targeting.land(&mut game.world, ticket), Landing::Missed(Cause::ReadOnlyHealth));
}

struct Treasury(f32);
struct Owner(Entity);
struct Wealth;

impl CustomAttribute for Wealth {
    type Store = Treasury;

    fn get(&self, treasury: &Treasury) -> f32 {
        treasury.0
    }

    fn set(&self, treasury: &mut Treasury, amount: f32) {
        assert!(treasury.0 != 13.0, "the resource fails");
        treasury.0 = amount;
    }

    fn holder(&self, entity: Entity, view: &View<'_>) -> Option<Entity> {
        Some(view.get::<Owner>(entity)?.0)
    }
}

#[test]
fn a_shared_resource_of_the_games_own_is_spent_once() {
    let mut game = Game::new(Ability::new().cost("wealth", 10.0));
    game.targeting.add_custom_attribute("wealth", Wealth).unwrap();
    let player = game.world.spawn((Treasury(25.0),));
    for _ in 0..100 {
        let unit = game.unit(1, [0.0, 0.0]);
        game.add(unit, (Owner(player),));
        game.targeting.submit(Cast::new(unit, BOLT, unit));
    }
    assert_eq!(game.outcomes(), [&[Outcome::Activated; 2][..], &[Outcome::CannotAfford; 98]].concat());
    assert_eq!(game.get::<Treasury>(player).0, 5.0);
    let error = game.targeting.add_custom_attribute("health", Wealth).unwrap_err();
    assert!(error.to_string().contains("write_health"));
}

/// Runs `before` good casts, then `faulty`, then one more good cast, which the panic must leave queued.
fn survives(game: &mut Game, faulty: Cast, before: usize) {
    let tap = game.targeting.add_ability("tap", Ability::new().effect(Effect::add("mana", 1.0))).unwrap();
    let bystander = game.unit(1, [0.0, 0.0]);
    game.add(bystander, (Abilities::new([tap]),));
    let good = Cast::new(bystander, tap, bystander);
    game.targeting.submit_all(&[vec![good; before], vec![faulty.with_order(1), good.with_order(2)]].concat());
    assert!(catch_unwind(AssertUnwindSafe(|| game.execute())).is_err());
    assert_eq!((game.targeting.cast_reports().len(), game.targeting.effect_events().len()), (before, before));
    assert_eq!((game.outcomes(), game.mana(bystander)), (vec![Outcome::Activated], 101.0 + before as f32));

    let source = faulty.source();
    let untouched = game.checksum();
    assert!(catch_unwind(AssertUnwindSafe(|| game.targeting.activate(&mut game.world, faulty))).is_err());
    assert_eq!(game.checksum(), untouched);
    assert_eq!(
        (game.mana(source), game.health(source), game.status(source).charges),
        (100.0, 100.0, Some(1))
    );
}

#[test]
fn a_panic_in_the_games_code_costs_nothing_and_loses_no_other_cast() {
    let ability = || {
        let ability = Ability::new().charges(1).cost("health", 5.0).cost("mana", 10.0);
        ability.effect(Effect::add_tag("cursed")).effect(Effect::damage(30.0))
    };
    for before in BATCH_SIZES {
        let mut game = picky_game(ability());
        let (mage, orc) = game.pair();
        game.add(orc, (Tags::new(["trap"]),));
        survives(&mut game, Cast::new(mage, BOLT, orc), before);

        let mut game = Game::new(ability().cost("wealth", 1.0));
        game.targeting.add_custom_attribute("wealth", Wealth).unwrap();
        let (mage, orc) = game.pair();
        game.add(mage, (Owner(mage), Treasury(13.0)));
        survives(&mut game, Cast::new(mage, BOLT, orc), before);

        let mut game = Game::new(ability());
        game.targeting.write_health::<Creature>();
        let (mage, orc) = game.pair();
        game.add(orc, (Creature { x: 0.0, life: 43.0 }, Tags::default()));
        survives(&mut game, Cast::new(mage, BOLT, orc), before);
        assert_eq!((game.get::<Creature>(orc).life, game.get::<Tags>(orc).contains("cursed")), (43.0, false));
    }
}
