//! The queue.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use rayon::prelude::*;

use super::*;

#[test]
fn mana_is_spent_once_and_a_cast_at_the_newly_dead_is_free() {
    let mut game = Game::new(bolt().cost("mana", 60.0));
    let [first, second, rat, ogre] = [1, 1, 2, 2].map(|team| game.unit(team, [0.0, 0.0]));
    game.get::<Health>(rat).current = 30.0;
    for (order, source, target) in [(2, first, ogre), (1, second, rat), (0, first, rat)] {
        game.targeting.submit(Cast::new(source, BOLT, target).with_order(order));
    }
    assert_eq!(game.outcomes(), [Outcome::Activated, Outcome::InvalidTarget, Outcome::CannotAfford]);
    assert_eq!([game.mana(first), game.mana(second), game.health(ogre)], [40.0, 100.0, 100.0]);
    assert_eq!((game.targeting.cast_reports().len(), game.targeting.effect_events().len()), (3, 1));
    assert_eq!(game.outcomes(), []);
}

#[test]
fn a_cast_is_judged_when_it_executes() {
    let mut game = Game::new(bolt().policy("reach", AbilityPolicy::range(5.0)));
    let (mage, leaver) = game.pair();
    let comer = game.unit(2, [50.0, 0.0]);
    game.targeting.submit_all(&[leaver, comer].map(|target| Cast::new(mage, BOLT, target)));
    game.get::<Pose>(leaver).position.x = 50.0;
    game.get::<Pose>(comer).position.x = 5.0;
    game.wait(0.1);
    assert_eq!(game.outcomes(), [Outcome::PolicyRejected, Outcome::Activated]);
}

#[test]
fn equal_orders_go_by_the_keys_of_source_and_target() {
    let mut game = Game::new(bolt());
    let [high, low] = [9, 3].map(|key| {
        let unit = game.unit(1, [0.0, 0.0]);
        game.add(unit, (Key(key),));
        unit
    });
    let casts =
        [(high, high), (high, low), (low, high), (low, low)].map(|(from, to)| Cast::new(from, BOLT, to));
    game.targeting.submit_all(&casts);
    assert!(game.execute().iter().map(CastReport::cast).eq(casts.into_iter().rev()));
}

#[test]
fn handles_of_reserved_and_future_entities_are_judged_alike_in_any_size_of_batch() {
    for copies in [1, 200] {
        let mut game = Game::new(Ability::new());
        let (mage, orc) = game.pair();
        let reserved = game.world.reserve_entity();
        game.world.despawn(orc).unwrap();
        let future = Entity::from_bits(orc.to_bits().get() + (1 << 32)).unwrap();
        for (target, outcome) in [(reserved, Outcome::Activated), (future, Outcome::InvalidTarget)] {
            game.targeting.submit_all(&vec![Cast::new(mage, BOLT, target); copies]);
            assert_eq!(game.outcomes(), vec![outcome; copies]);
        }
    }
}

/// Units who hurt, curse and cleanse each other, and many casts with few distinct orders.
fn brawl(units: usize, casts: usize) -> (Game, Vec<Cast>) {
    let mut random = Pcg32::seed_from_u64(11);
    let mut below = |end: usize| random.next_u32() as usize % end;
    let mut game =
        Game::new(bolt().policy("reach", AbilityPolicy::range(9.0)).blocked_by_tag("cursed").charges(2));
    let others = [("curse", Effect::add_tag("cursed")), ("cleanse", Effect::remove_tag("cursed"))];
    let [curse, cleanse] = others.map(|(name, effect)| {
        game.targeting.add_ability(name, Ability::new().cost("mana", 35.0).effect(effect)).unwrap()
    });
    let unit = |_| {
        let unit = game.unit(1, [below(12) as f32, below(12) as f32]);
        game.add(unit, (Abilities::new([BOLT, curse, cleanse]), Key(below(units) as u64)));
        if below(20) > 0 {
            game.add(unit, (Tags::default(),));
        }
        unit
    };
    let units: Vec<_> = (0..units).map(unit).collect();
    let cast = |_| {
        let ability = [BOLT, BOLT, BOLT, curse, cleanse][below(5)];
        let cast = Cast::new(units[below(units.len())], ability, units[below(units.len())]);
        if below(5) == 0 { cast.deferred() } else { cast.with_order(below(3) as u64) }
    };
    let casts = (0..casts).map(cast).collect();
    (game, casts)
}

#[test]
fn a_batch_equals_its_casts_one_by_one_whatever_threads_fill_and_run_it() {
    let runs = [1, 2, 7].map(|threads| {
        let (mut game, casts) = brawl(1000, 6000);
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut borrowed = game.world.query::<&mut Health>();
            assert!(borrowed.iter().count() > 0);
            casts.par_iter().rev().for_each(|cast| game.targeting.submit(*cast));
            drop(borrowed);
            (game.targeting.state(), game.execute(), game.checksum(), game.targeting.effect_events().to_vec())
        })
    });
    assert!(runs[0] == runs[1] && runs[0] == runs[2]);

    let (_, reports, checksum, events) = &runs[0];
    let (mut game, _) = brawl(1000, 0);
    for report in reports {
        assert_eq!(game.targeting.activate(&mut game.world, report.cast()), *report);
    }
    assert_eq!((game.checksum(), game.targeting.effect_events()), (*checksum, &events[..]));
    assert!(reports.is_sorted_by_key(|report| report.cast().order()));
    let outcomes: std::collections::BTreeSet<_> = reports.iter().map(CastReport::outcome).collect();
    assert_eq!(outcomes.len(), 7, "{outcomes:?}");
}

#[test]
fn a_warm_batch_of_any_size_allocates_nothing() {
    struct Anyone;

    impl CustomGate for Anyone {
        fn check(&self, _: Entity, _: Entity, _: &View<'_>) -> Verdict {
            Verdict::Allow
        }
    }

    let allocations = |requests: usize, policy: AbilityPolicy| {
        let mut game = Game::new(Ability::new());
        game.targeting.add_custom_gate("anyone", Anyone);
        let ability = Ability::new().policy("first", policy).policy("reach", AbilityPolicy::range(5.0));
        game.define(ability.cooldown_seconds(1.0).cost("mana", 1.0).effect(Effect::damage(1.0)));
        let units: Vec<_> = (0..requests).map(|unit| game.unit(1, [(unit % 7) as f32, 0.0])).collect();
        let cast = |(at, unit): (usize, &Entity)| Cast::new(*unit, BOLT, units[(at + 1) % requests]);
        let casts = units.iter().enumerate().map(cast);
        let casts: Vec<_> =
            casts.enumerate().map(|(at, it)| if at % 2 == 0 { it.deferred() } else { it }).collect();
        let tick = |_| {
            game.wait(1.0);
            allocation_counter::measure(|| {
                casts.iter().for_each(|cast| game.targeting.submit(*cast));
                let activated =
                    game.targeting.execute(&mut game.world).iter().filter(|it| it.is_activated()).count();
                assert!((requests / 2..requests).contains(&activated));
                game.targeting.land_all(&mut game.world);
            })
        };
        (0..4).map(tick).collect::<Vec<_>>()[3].count_total
    };
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        for policy in [AbilityPolicy::relation(Teams::Any), AbilityPolicy::custom("anyone")] {
            assert_eq!([20, 500, 5000].map(|requests| allocations(requests, policy.clone())), [0; 3]);
        }
    });
}

#[test]
fn one_cast_out_of_order_is_found_wherever_the_submissions_are_cut() {
    let mut game = Game::new(Ability::new());
    let (mage, rat) = game.pair();
    for (swapped, cut) in [0, 254, 255, 256, 299, 555, 598].into_iter().flat_map(|at| [(at, 0), (at, 300)]) {
        let mut casts: Vec<_> = (0..600).map(|order| Cast::new(mage, BOLT, rat).with_order(order)).collect();
        casts.swap(swapped, swapped + 1);
        game.targeting.submit_all(&casts[..cut]);
        game.targeting.submit_all(&casts[cut..]);
        let orders: Vec<_> = game.execute().iter().map(|report| report.cast().order()).collect();
        assert_eq!(orders, Vec::from_iter(0..600), "swapped at {swapped}, cut at {cut}");
    }
}
