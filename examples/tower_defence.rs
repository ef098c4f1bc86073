//! A small tower-defence game with its own transform and health types.
//!
//! It plays the same waves twice, without and with overkill prevention, and checks the outcome.

use std::{error::Error, time::Duration};
use swarmlock::topics::abilities::{Landing, Ticket};
use swarmlock::topics::determinism::Key;
use swarmlock::topics::profiles::{Value, Values};
use swarmlock::{
    hecs::{Entity, World},
    prelude::*,
};

const TICK: Duration = Duration::from_millis(50);
const TICKS_BETWEEN_WAVES: u32 = 200;
const TICKS_BETWEEN_CREEPS: u32 = 8;
const WAVES: [u32; 3] = [8, 14, 20];
/// Creeps walk along the x axis, from 0 to here.
const GATE: f32 = 60.0;
const TOWERS: Team = Team(0);
const CREEPS: Team = Team(1);

struct Transform {
    x: f32,
    y: f32,
}

impl ReadPose for Transform {
    fn position(&self) -> [f32; 3] {
        [self.x, self.y, 0.0]
    }
}

struct HitPoints {
    left: f32,
    full: f32,
}

impl ReadHealth for HitPoints {
    fn health(&self) -> f32 {
        self.left
    }

    fn max_health(&self) -> f32 {
        self.full
    }
}

impl WriteHealth for HitPoints {
    fn from_max_health(full: f32) -> Self {
        Self { left: full, full }
    }

    fn set_health(&mut self, health: f32) {
        self.left = health;
    }
}

struct Creep {
    speed: f32,
}

/// A shot in the air. Its ticket holds the damage, and the tower's claim on the target.
struct Shot {
    ticket: Ticket,
    lands_at: u32,
}

#[derive(Debug, Default)]
struct Score {
    killed: u32,
    leaked: u32,
    shots: u32,
    wasted: u32,
}

fn build_towers(
    world: &mut World,
    targeting: &mut Targeting,
    share_targets: bool,
) -> Result<(), Box<dyn Error>> {
    // Name, range, damage, seconds to reload, and the categories that it can hit.
    let kinds =
        [("arrow", 14.0, 20.0, 0.8, &["ground", "air"][..]), ("cannon", 18.0, 60.0, 2.0, &["ground"][..])];
    for (row, (name, range, damage, reload, hits)) in kinds.into_iter().enumerate() {
        let weapon = Ability::new()
            .policy("reach", AbilityPolicy::range(range))
            .cooldown_seconds(reload)
            .effect(Effect::damage(damage));
        let weapon = targeting.add_ability(name, weapon)?;

        // A creep's first value is how far it has come, so the one nearest to the gate scores best.
        let mut profile =
            Profile::within(range).ability(name).allow(hits.iter().copied()).policy(Value::new().max(GATE));
        if share_targets {
            profile = profile.claims(Claims::damage(damage));
        }
        let profile = targeting.add_profile(name, profile)?;

        for x in [26.0, 30.0, 34.0] {
            let place = Transform { x, y: if row == 0 { 3.0 } else { -5.0 } };
            let key = Key(world.len().into());
            world.spawn((
                place,
                key,
                TOWERS,
                Selector::new(profile),
                Abilities::new([weapon]),
                AutoFire::deferred(weapon),
            ));
        }
    }
    Ok(())
}

fn spawn_creep(world: &mut World, tick: u32) {
    let (wave, into_wave) = (tick / TICKS_BETWEEN_WAVES, tick % TICKS_BETWEEN_WAVES);
    let place_in_line = into_wave / TICKS_BETWEEN_CREEPS;
    if into_wave % TICKS_BETWEEN_CREEPS != 0
        || WAVES.get(wave as usize).is_none_or(|size| place_in_line >= *size)
    {
        return;
    }
    let (category, speed, full) =
        if place_in_line % 4 == 3 { ("air", 6.0, 40.0) } else { ("ground", 4.0, 80.0) };
    world.spawn((
        Transform { x: 0.0, y: 0.0 },
        HitPoints::from_max_health(full),
        Creep { speed },
        Key(1000 + u64::from(tick)),
        CREEPS,
        Targetable::default(),
        Categories::new([category]),
        Values::default(),
    ));
}

/// Walks the creeps, and removes those that died or reached the gate.
fn march(world: &mut World, score: &mut Score) {
    let mut finished = Vec::new();
    for (entity, place, values, creep, health) in
        world.query_mut::<(Entity, &mut Transform, &mut Values, &Creep, &HitPoints)>()
    {
        place.x += creep.speed * TICK.as_secs_f32();
        values.0[0] = place.x;
        if health.left <= 0.0 {
            score.killed += 1;
            finished.push(entity);
        } else if place.x >= GATE {
            score.leaked += 1;
            finished.push(entity);
        }
    }
    for entity in finished {
        world.despawn(entity).expect("it was just seen");
    }
}

fn play(share_targets: bool) -> Result<Score, Box<dyn Error>> {
    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    targeting.read_pose::<Transform>();
    targeting.write_health::<HitPoints>();
    build_towers(&mut world, &mut targeting, share_targets)?;

    let (mut score, mut in_the_air) = (Score::default(), Vec::<Shot>::new());
    for tick in 0..TICKS_BETWEEN_WAVES * (WAVES.len() as u32 + 2) {
        spawn_creep(&mut world, tick);
        march(&mut world, &mut score);

        targeting.update(&mut world, TICK);
        assert!(targeting.skipped().is_empty(), "bad data: {:?}", targeting.skipped());
        for ticket in targeting.execute(&mut world).iter().filter_map(|report| report.ticket()) {
            in_the_air.push(Shot { ticket, lands_at: tick + 12 });
            score.shots += 1;
        }
        for shot in in_the_air.extract_if(.., |shot| shot.lands_at == tick) {
            if targeting.land(&mut world, shot.ticket) != Landing::Hit {
                score.wasted += 1;
            }
        }
    }
    Ok(score)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (greedy, shared) = (play(false)?, play(true)?);
    for (name, Score { killed, leaked, shots, wasted }) in
        [("each for itself", &greedy), ("with claims", &shared)]
    {
        println!(
            "{name:>15}: {killed} creeps killed, {leaked} got through; {wasted} of {shots} shots wasted"
        );
        assert_eq!(killed + leaked, WAVES.iter().sum(), "every creep dies or gets through");
    }
    assert!(shared.wasted < greedy.wasted, "claims waste fewer shots");
    assert!(shared.leaked < greedy.leaked, "claims stop more creeps");
    Ok(())
}
