//! A seeded run in a world that does everything wrong. `SWARMLOCK_SOAK_TICKS=100000` makes it long.

use std::time::Duration;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use swarmlock::glam::Vec3;
use swarmlock::hecs::{Entity, EntityBuilder, EntityRef};
use swarmlock::*;

use crate::game::units::HEROES;
use crate::game::{Game, TICK, rules};

const CROWD: u64 = 40;
const PROFILES: usize = 5;
const MEDIC: usize = 2;
const BAD_NUMBERS: [f32; 5] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30];

struct Soak {
    game: Game,
    dice: Pcg32,
    profiles: [(&'static str, Profile); PROFILES],
    /// For each name, the number of the profile that now goes by it.
    meanings: [usize; PROFILES],
    next_key: u64,
    seen: Seen,
}

/// Shows that the checks had something to check.
#[derive(Debug, Default)]
struct Seen {
    targets: usize,
    locks: usize,
    skipped: usize,
    casts: usize,
    reused_slots: usize,
}

impl Soak {
    fn new() -> Self {
        Self {
            game: Game::before_enlisting(CROWD),
            dice: Pcg32::seed_from_u64(9),
            profiles: rules::profiles(),
            meanings: std::array::from_fn(|at| at),
            next_key: HEROES,
            seen: Seen::default(),
        }
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.dice.next_u32() as usize % sides
    }

    fn tick(&mut self) {
        self.game.tick += 1;
        // Ever more seldom, so that clearing cannot hide a leak.
        if self.game.tick.is_power_of_two() {
            self.game.world.clear();
            self.game.targeting.reset();
        }
        self.reinforce();
        let roll = self.game.roll();
        for _ in 0..4 {
            let [victim, other] = [(); 2].map(|()| roll[self.roll(roll.len())].1);
            self.meddle(victim, other);
        }
        let dt = match self.roll(200) {
            0..10 => Duration::ZERO,
            10 => Duration::from_nanos(1),
            11 => Duration::from_secs(86_400),
            12 => Duration::MAX,
            _ => TICK,
        };

        self.game.targeting.set_verify(true);
        self.game.targeting.update(&mut self.game.world, dt);
        self.check();
        // Between the pick and the shot, too.
        let [victim, other] = [(); 2].map(|()| roll[self.roll(roll.len())].1);
        self.meddle(victim, other);
        self.fight(dt);
    }

    fn reinforce(&mut self) {
        let roll = self.game.roll();
        let absent = (0..HEROES).filter(|hero| roll.iter().all(|(key, _)| key.0 != *hero));
        let recruits = CROWD.saturating_sub(roll.len() as u64);
        for key in absent.chain(self.next_key..self.next_key + recruits) {
            self.seen.reused_slots += self.game.world.freelist().len().min(1);
            self.game.enlist(key);
        }
        self.next_key += recruits;
    }

    fn meddle(&mut self, victim: Entity, other: Entity) {
        let (kind, small, profile) = (self.roll(24), self.roll(4), self.roll(PROFILES));
        let bad = BAD_NUMBERS[self.roll(BAD_NUMBERS.len())];
        let near = [self.roll(24) as f32 - 12.0, self.roll(10) as f32, 0.0];
        let Game { world, targeting, .. } = &mut self.game;
        let mut steer =
            |change: &dyn Fn(&mut Selector)| _ = world.query_one_mut::<&mut Selector>(victim).map(change);
        match kind {
            0 => steer(&|selector| selector.set_profile(ProfileId::of(self.profiles[profile].0))),
            1 if small == 0 => steer(&|selector| selector.set_profile(ProfileId::of("never added"))),
            1 => steer(&|selector| selector.request_pick()),
            2 => steer(&|selector| selector.set_order(Some(other))),
            3..=6 => _ = world.despawn(victim),
            7 => _ = world.insert_one(victim, Team([0, 1, 63, 200][small])),
            8 => _ = world.remove_one::<Team>(victim),
            9 | 10 => _ = world.insert_one(victim, Pose::at(near)),
            11 => _ = world.insert_one(victim, Pose::at(Vec3::from(near) * 1e7)),
            12 if small == 0 => _ = world.insert_one(victim, Pose::at(near).facing([bad; 3])),
            12 => _ = world.insert_one(victim, Pose::at([bad, 0.0, 0.0])),
            13 => _ = world.insert_one(victim, Health::new([bad, 0.0, 5.0, 20.0][small], 40.0)),
            14 if small == 0 => _ = world.insert_one(victim, Velocity::new([bad; 3])),
            14 => _ = world.insert_one(victim, Targetable(small != 1)),
            15 => _ = world.insert_one(victim, SeenBy(small as u64)),
            16 => targeting.submit(Cast::new(victim, AbilityId::of("arrow"), other).deferred()),
            17 if small == 0 => _ = world.remove_one::<Player>(victim),
            18 if small == 0 => {
                // Now and then a name gets its own profile back.
                self.meanings[profile] = if near[0] < 0.0 { profile } else { near[1] as usize % PROFILES };
                self.add_profiles();
            }
            19 => {
                let grid = targeting.sight_grid_mut().unwrap();
                grid.set_blocked(rules::WALL_COLUMN, near[1] as u32, small == 0).unwrap();
            }
            _ => world.query_mut::<(&Key, &mut Player)>().into_iter().for_each(|(key, player)| {
                match (key.0 as usize + small, kind) {
                    (3, 20) => player.press_lock(),
                    (3, 21) => player.lock_on(other),
                    (3, _) => player.set_flick_stick([near[0], if profile == 0 { bad } else { 0.0 }]),
                    _ => {}
                }
            }),
        }
    }

    fn add_profiles(&mut self) {
        for ((name, _), meaning) in self.profiles.iter().zip(self.meanings) {
            self.game.targeting.add_profile(name, self.profiles[meaning].1.clone()).unwrap();
        }
    }

    fn fight(&mut self, dt: Duration) {
        let Game { world, targeting, director, tick, .. } = &mut self.game;
        self.seen.casts += targeting.execute(world).iter().filter(|report| report.is_activated()).count();
        let open: Vec<_> = targeting.open_tickets().collect();
        for (ticket, cast) in open {
            // The game forgets the shots of some units, which have to expire.
            match self.dice.next_u32() % 8 {
                _ if cast.source().id() % 8 == 0 => {}
                0 => assert!(targeting.cancel(ticket)),
                1..4 => assert_ne!(targeting.land(world, ticket), Landing::Closed),
                _ => {}
            }
        }
        director.update(world, targeting, dt);
        if tick.is_multiple_of(4) {
            director.beat(world, targeting);
        }
        assert!(director.targets().all(|target| world.contains(target.entity)));
    }

    fn check(&mut self) {
        let Game { world, targeting, tick, .. } = &self.game;
        assert_eq!(targeting.counters().mismatches, 0, "tick {tick}");
        self.seen.skipped += targeting.skipped().len();
        for unit in world {
            let lock = unit.get::<&Player>().and_then(|player| player.lock());
            self.seen.locks += usize::from(lock.is_some());
            for slot in unit.get::<&Selector>().iter().flat_map(|selector| selector.slots()) {
                assert!(lock.is_none() || slot.target() == lock, "tick {tick}: the lock is not the target");
                let Some(target) = slot.target() else { continue };
                let is_forced = [lock, slot.order()].contains(&Some(target));
                let fault = world.entity(target).map_or(Some("gone"), |target| {
                    unfit(unit, target).or_else(|| self.unwanted(unit, slot, target).filter(|_| !is_forced))
                });
                assert_eq!(fault, None, "tick {tick}: {:?} has a stale target in {slot:?}", unit.entity());
                self.seen.targets += 1;
            }
        }
    }

    fn unwanted(&self, unit: EntityRef<'_>, slot: &Slot, target: EntityRef<'_>) -> Option<&'static str> {
        let Some(name) = self.profiles.iter().position(|(name, _)| ProfileId::of(name) == slot.profile())
        else {
            return Some("picked by no profile");
        };
        let meaning = self.meanings[name];
        // Two boxes and a mount add less than 2.5 to a range.
        if position(unit).distance(position(target)) > self.profiles[meaning].1.radius() + 2.5 {
            return Some("out of range");
        }
        let are_friends = team(unit).is_some() && team(unit) == team(target);
        (are_friends != (meaning == MEDIC)).then_some("on the wrong team")
    }
}

fn team(unit: EntityRef<'_>) -> Option<u8> {
    unit.get::<&Team>().map(|team| team.0)
}

fn position(unit: EntityRef<'_>) -> Vec3 {
    unit.get::<&Pose>().unwrap().position
}

/// What rules a target out, even under an order or a lock.
fn unfit(unit: EntityRef<'_>, target: EntityRef<'_>) -> Option<&'static str> {
    let is_sound = |it: EntityRef<'_>| {
        let health = it.get::<&Health>().unwrap().current;
        position(it).is_finite() && health.is_finite() && health > 0.0 && team(it) < Some(64)
    };
    let seen_by = target.get::<&SeenBy>().map_or(u64::MAX, |seen_by| seen_by.0);
    if !is_sound(unit) || !is_sound(target) {
        Some("one of the two is dead or holds bad data")
    } else if unit.entity() == target.entity() || !target.get::<&Targetable>().unwrap().0 {
        Some("untargetable")
    } else {
        team(unit).is_some_and(|team| seen_by >> team & 1 == 0).then_some("in fog")
    }
}

#[test]
fn a_hostile_world_gives_no_panic_no_stale_target_and_flat_memory() {
    const WARM_UP: u32 = 2000;
    /// For buffers that meet a new peak. It does not grow with the ticks, so the long run finds a byte a tick.
    const SLACK_BYTES: i64 = 64 * 1024;
    let ticks = std::env::var("SWARMLOCK_SOAK_TICKS").map_or(2 * WARM_UP, |ticks| {
        ticks.parse().ok().filter(|ticks| *ticks > WARM_UP).expect("SWARMLOCK_SOAK_TICKS must be above 2000")
    });

    let mut soak = Soak::new();
    // hecs keeps a table for each mix of components that it has ever met, and those are not the library's. So
    // memory is counted with the components parked outside any world.
    let (mut parked, mut free) = (Vec::<(Entity, EntityState)>::new(), Vec::new());
    let mut run = |ticks| {
        let stretch = || {
            let mut builder = EntityBuilder::new();
            for (entity, state) in &parked {
                state.add_to(&mut builder);
                soak.game.world.spawn_at(*entity, builder.build());
            }
            soak.game.world.set_freelist(&free);
            (0..ticks).for_each(|_| soak.tick());
            let world = std::mem::take(&mut soak.game.world);
            parked = world.iter().map(|it| (it.entity(), EntityState::of(it))).collect();
            free = world.freelist().collect();
        };
        allocation_counter::measure(stretch).bytes_current
    };
    let (warm, growth) = (run(WARM_UP), run(ticks - WARM_UP));
    println!("{ticks} ticks: {warm} bytes after {WARM_UP}, then {growth} more; {:?}", soak.seen);
    assert!(growth < SLACK_BYTES, "memory grew by {growth} bytes");
    let Seen { targets, locks, skipped, casts, reused_slots } = soak.seen;
    assert!([targets, locks, skipped, casts, reused_slots].iter().all(|count| *count > ticks as usize / 10));
}

#[test]
fn a_hostile_world_carries_on_alike_from_every_save() {
    let (mut soak, mut twin) = (Soak::new(), Soak::new());
    for tick in 0..1000 {
        let save = twin.game.save();
        twin.game = Game::before_enlisting(CROWD);
        twin.add_profiles();
        twin.game.load(save);
        soak.tick();
        twin.tick();
        assert_eq!(twin.game.save().checksum(), soak.game.save().checksum(), "tick {tick}");
    }
}
