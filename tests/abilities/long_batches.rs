//! Long batches, which hold their columns and skip what a world does not use, against one-by-one activation.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

const UNITS: usize = 900;
/// Enough for threads, and not a whole number of blocks.
const CASTS: usize = 4500;

/// A health type of the game's own.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Life(f32);

impl ReadHealth for Life {
    fn health(&self) -> f32 {
        self.0
    }

    fn max_health(&self) -> f32 {
        100.0
    }
}

impl WriteHealth for Life {
    fn from_max_health(max: f32) -> Self {
        Self(max)
    }

    fn set_health(&mut self, health: f32) {
        assert!(health != 13.5, "the health fails");
        self.0 = health;
    }
}

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end
    }

    fn point(&mut self) -> [f32; 3] {
        [self.below(12) as f32, self.below(12) as f32, 0.0]
    }
}

type Quirk = fn(&mut Game, Entity, &mut Dice);

/// Each gives a unit one optional component, good or bad, or takes something away.
const QUIRKS: [Quirk; 12] = [
    |game, unit, dice| game.add(unit, (Key([0, 1, 2, u64::MAX][dice.below(4)]),)),
    |game, unit, dice| game.add(unit, (Team([1, 2, 2, 99][dice.below(4)]),)),
    |game, unit, dice| game.add(unit, (SeenBy(dice.below(8) as u64),)),
    |game, unit, dice| game.add(unit, (Body::round(dice.below(5) as f32 - 1.0),)),
    |game, unit, dice| game.add(unit, (Eyes::new([[2.0, -2.0, f32::NAN][dice.below(3)], 0.0, 0.0]),)),
    |game, unit, dice| game.add(unit, (AimPoints::offsets([[0.0, [3.0, f32::NAN][dice.below(2)], 0.0]]),)),
    |game, unit, dice| game.add(unit, (ActorPosition::new(dice.point()), Pose::at([f32::INFINITY; 3]))),
    |game, unit, dice| {
        let mut slot = Slot::new(ProfileId::of("gunner")).mounted(Mount::at(2.0, 0.0, 0.0));
        slot.set_weapon_range(Some(dice.below(9) as f32));
        game.add(unit, (Selector::from(slot),));
    },
    |game, unit, _| game.add(unit, (Selector::new(ProfileId::of("idler")), AutoFire::instant(BOLT))),
    |game, unit, dice| {
        game.targeting.write_health::<Life>();
        game.add(unit, (Life([0.0, 70.0, 100.0, f32::INFINITY][dice.below(4)]),));
    },
    |game, unit, _| _ = game.world.remove::<(Pose, Health, Attributes)>(unit),
    |game, unit, _| game.world.despawn(unit).unwrap(),
];

/// A third of the units have one of `quirks`. `order` gives a cast's number from its place.
fn skirmish(quirks: &[Quirk], order: fn(u64) -> u64) -> (Game, Vec<Cast>) {
    let mut dice = Dice(Pcg32::seed_from_u64(5));
    let reach = AbilityPolicy::range(8.0).edge_to_edge(true);
    let mut game =
        Game::new(bolt().policy("reach", reach).policy("foes", AbilityPolicy::relation(Teams::Enemies)));
    let drain = Ability::new()
        .policy("ahead", AbilityPolicy::facing_cone(120.0))
        .policy("sight", AbilityPolicy::line_of_sight())
        .cooldown_seconds(1.0)
        .cost("health", 15.0)
        .effect(Effect::add("mana", -95.0))
        .effect(Effect::add("health", 5.0).on_source());
    let drain = game.targeting.add_ability("drain", drain).unwrap();
    game.targeting.add_profile("gunner", Profile::within(20.0).ability("bolt")).unwrap();
    let mut grid = SightGrid::new(16, 16, 1.0, [-2.5, -2.5]).unwrap();
    (5..11).for_each(|row| grid.set_blocked(8, row, true).unwrap());
    game.targeting.set_sight_grid(grid);

    let unit = |_| {
        let means = (Abilities::new([BOLT, drain]), Attributes::new([("mana", 100.0)]));
        let unit = game.world.spawn((Pose::at(dice.point()), Health::full(100.0), means.0, means.1));
        quirks.get(dice.below(3 * quirks.len().max(1))).inspect(|quirk| quirk(&mut game, unit, &mut dice));
        unit
    };
    let units: Vec<_> = (0..UNITS).map(unit).collect();
    let cast = |place| {
        let ability = [BOLT, BOLT, BOLT, drain, drain, AbilityId::of("unknown")][dice.below(6)];
        let source = units[dice.below(UNITS)];
        let target = if dice.below(10) == 0 { source } else { units[dice.below(UNITS)] };
        let cast = Cast::new(source, ability, target).with_order(order(place));
        [cast, cast, cast, cast, cast.deferred(), cast.with_slot(0)][dice.below(6)]
    };
    (game, (0..CASTS as u64).map(cast).collect())
}

fn aftermath(game: &Game) -> (u64, Vec<EffectEvent>, Vec<Life>) {
    let lives = game.world.query::<&Life>().iter().copied().collect();
    (game.checksum(), game.targeting.effect_events().to_vec(), lives)
}

#[test]
fn a_long_batch_equals_its_casts_one_by_one_whichever_components_are_in_use() {
    let orders: [fn(u64) -> u64; 4] = [|place| place, |place| place / 2, |place| !place, |_| 0];
    let worlds = [&[][..], &QUIRKS].into_iter().chain(QUIRKS.chunks(1));
    let mut causes = BTreeSet::new();
    for (number, (quirks, order)) in worlds.flat_map(|quirks| orders.map(|order| (quirks, order))).enumerate()
    {
        let runs = [1, 3].map(|threads| {
            let (mut game, casts) = skirmish(quirks, order);
            game.targeting.submit_all(&casts);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let (reports, hits) = pool.install(|| (game.execute(), game.targeting.land_all(&mut game.world)));
            (reports, hits, aftermath(&game))
        });
        assert!(runs[0] == runs[1], "run {number}");

        let ((mut game, _), (reports, hits, expected)) = (skirmish(quirks, order), &runs[0]);
        assert!(reports.len() == CASTS && reports.is_sorted_by_key(|report| report.cast().order()));
        for report in reports {
            assert_eq!(game.targeting.activate(&mut game.world, report.cast()), *report, "run {number}");
        }
        let tickets = reports.iter().filter_map(CastReport::ticket);
        let landings = tickets.map(|ticket| game.targeting.land(&mut game.world, ticket));
        assert_eq!(landings.filter(|landing| *landing == Landing::Hit).count(), *hits);
        assert!(aftermath(&game) == *expected && *hits > 64, "run {number}");
        causes.extend(reports.iter().filter_map(CastReport::cause));
    }
    assert_eq!(causes.len(), 5, "{causes:?}");
}

#[test]
fn a_batch_shows_no_report_of_the_one_before() {
    let (mut game, casts) = skirmish(&[], |place| place);
    for casts in [&casts[..300], &casts[300..310], &[], &casts[310..]] {
        game.targeting.submit_all(casts);
        assert!(game.execute().iter().map(CastReport::cast).eq(casts.iter().copied()));
    }
}

#[test]
fn a_panic_in_a_sorted_batch_keeps_the_later_queued_casts_and_none_of_automatic_fire() {
    let mut game = Game::new(Ability::new().effect(Effect::damage(0.5)));
    game.targeting.write_health::<Life>();
    let profile = game.targeting.add_profile("gunner", Profile::within(9.0)).unwrap();
    let ((mage, orc), brittle) = (game.pair(), game.unit(1, [0.0, 0.0]));
    game.add(mage, (Selector::new(profile), AutoFire::instant(BOLT)));
    game.add(brittle, (Life(14.0),));
    game.wait(0.1);
    assert_eq!(game.get::<Selector>(mage).target(), Some(orc));

    let cast = |order| Cast::new(mage, BOLT, if order == 70 { brittle } else { orc }).with_order(order);
    game.targeting.submit_all(&(0..100).rev().map(cast).collect::<Vec<_>>());
    assert!(catch_unwind(AssertUnwindSafe(|| game.execute())).is_err());
    assert!(game.targeting.cast_reports().iter().map(CastReport::cast).eq((0..70).map(cast)));
    _ = game.world.remove_one::<AutoFire>(mage).unwrap();
    assert!(game.execute().iter().map(CastReport::cast).eq((71..100).map(cast)));
    assert_eq!((game.health(orc), *game.get::<Life>(brittle)), (50.5, Life(14.0)));
}

/// A transform of the game's own.
struct Transform([f32; 3]);

impl ReadPose for Transform {
    fn position(&self) -> [f32; 3] {
        self.0
    }
}

/// Pairs of enemies that fire at each other on every tick, with the game's own transform and health.
fn duels(units: usize) -> Game {
    let mut game =
        Game::new(Ability::new().policy("reach", AbilityPolicy::range(2.0)).effect(Effect::damage(1.0)));
    game.targeting.read_pose::<Transform>();
    game.targeting.write_health::<Life>();
    let profile = game.targeting.add_profile("gunner", Profile::within(2.0)).unwrap();
    for unit in 0..units {
        let own = (Transform([(unit / 2 * 10) as f32, (unit % 2) as f32, 0.0]), Life(100.0));
        let entity = game.world.spawn((own.0, own.1, Team(unit as u8 % 2), Targetable::default()));
        game.add(entity, (Selector::new(profile), Abilities::new([BOLT]), AutoFire::instant(BOLT)));
    }
    game
}

#[test]
fn warm_automatic_fire_allocates_nothing_with_the_games_own_components() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        for units in [20, 64, 500, 5000] {
            let mut game = duels(units);
            let allocations = [(); 4].map(|()| {
                game.wait(0.1);
                let execute = || assert_eq!(game.targeting.execute(&mut game.world).len(), units);
                allocation_counter::measure(execute).count_total
            });
            assert_eq!(allocations[2..], [0, 0], "{units} units");
            assert!(game.world.query::<&Life>().iter().all(|life| *life == Life(96.0)));
        }
    });
}

#[test]
fn long_batches_on_one_thread_follow_other_worlds_and_new_archetypes() {
    let mut games = [duels(100), duels(200)];
    for game in [0, 1, 0, 1] {
        games[game].wait(0.1);
        games[game].execute();
    }
    // The second game again, so that only its archetypes differ from the last batch's.
    let game = &mut games[1];
    let unit = game.world.iter().next().unwrap().entity();
    game.add(unit, (Key(1000),));
    game.wait(0.1);
    game.execute();
    for (game, left) in games.iter().zip([98.0, 97.0]) {
        assert!(game.world.query::<&Life>().iter().all(|life| *life == Life(left)));
    }
}
