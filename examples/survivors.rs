//! A co-op horde game: four players with an aura, a chain and a beam, among 20,000 zombies that spawn round them.
//!
//! Every timer is the library's. Beams fire by themselves, and the other casts are asked for on every tick, since a
//! refusal costs nothing.

use std::{error::Error, time::Duration};
use swarmlock::topics::abilities::{AbilityArea, CastScale, EffectChange};
use swarmlock::topics::armies::Shield;
use swarmlock::topics::determinism::Key;
use swarmlock::topics::director::{Beat, Director, DirectorSettings, TargetMotion};
use swarmlock::{
    glam::Vec3,
    hecs::{Entity, World},
    prelude::*,
};

const TICK: Duration = Duration::from_millis(50);
const TICKS: u32 = 600;
const HORDE: u32 = 20_000;

const AURA: AbilityId = AbilityId::of("aura");
const CHAIN: AbilityId = AbilityId::of("chain");
const BEAM: AbilityId = AbilityId::of("beam");
const ROAR: AbilityId = AbilityId::of("roar");
const BITE: AbilityId = AbilityId::of("bite");
const PLAYER: ProfileId = ProfileId::of("player");
const ZOMBIE: ProfileId = ProfileId::of("zombie");

/// Where a player runs, in world units a second.
struct Course(Vec3);

fn rules() -> Result<Targeting, swarmlock::Error> {
    let mut targeting = Targeting::new(Up::Z);
    let every = |seconds| Ability::new().cooldown_seconds(seconds).steady_rate(true);
    let stun = Effect::add_tag("stunned").for_seconds(1.5);
    let beam =
        Ability::new().cooldown_seconds(1.0).wind_up_seconds(0.3).area(AbilityArea::beam(0.6).length(25.0));
    let bite = every(1.0).policy("reach", AbilityPolicy::range(1.5)).blocked_by_tag("stunned");
    targeting.add_ability("aura", every(0.25).area(AbilityArea::sphere(4.0)).effect(Effect::damage(8.0)))?;
    targeting.add_ability("chain", every(0.8).effect(Effect::damage(10.0)).effect(stun))?;
    targeting.add_ability("beam", beam.effect(Effect::damage(40.0)))?;
    targeting.add_ability("roar", every(6.0).area(AbilityArea::sphere(30.0)))?;
    targeting.add_ability("bite", bite.effect(Effect::damage(1.0).shield_first()))?;
    targeting.add_profile("player", Profile::within(20.0))?;
    targeting.add_profile("zombie", Profile::within(150.0).weapon_range(1.5).scan_interval_seconds(0.5))?;
    Ok(targeting)
}

fn director() -> Result<Director, swarmlock::Error> {
    let ground = DirectorSettings::new([0.0; 3], [2000.0, 2000.0, 0.0], 1.0).ring(30.0, 90.0);
    let zombies = ground.team(Team(2)).radius(0.4).health(30.0).motion(TargetMotion::Game);
    Director::new(zombies.free_vacated_areas(true).spawn_each_beat(200).max_targets(HORDE))
}

fn spawn_player(world: &mut World, number: u8) -> Entity {
    let pose = Pose::at_2d([0.0, 10.0 * f32::from(number)]);
    let course = Course(Vec3::new(3.0, 0.4 * (f32::from(number) - 1.5), 0.0));
    let (key, life) = (Key(number.into()), Health::full(2000.0));
    let (grants, selector) = (Abilities::new([AURA, CHAIN, BEAM, ROAR]), Selector::new(PLAYER));
    let beam = AutoFire::instant(BEAM);
    world.spawn((
        key,
        pose,
        course,
        Team(1),
        Targetable::default(),
        life,
        Shield(200.0),
        grants,
        selector,
        beam,
    ))
}

/// Players run their courses. Zombies that are not stunned walk to their targets.
fn walk(world: &mut World) {
    let seconds = TICK.as_secs_f32();
    let mut players = Vec::new();
    for (player, pose, course) in world.query_mut::<(Entity, &mut Pose, &Course)>() {
        pose.position += course.0 * seconds;
        players.push((player, pose.position));
    }
    for (pose, selector, tags) in
        world.query_mut::<(&mut Pose, &Selector, Option<&Tags>)>().without::<&Course>()
    {
        let goal = players.iter().find(|(player, _)| selector.target() == Some(*player));
        if let Some((_, goal)) = goal.filter(|_| !tags.is_some_and(|tags| tags.contains("stunned"))) {
            pose.position = pose.position.move_towards(*goal, 2.0 * seconds);
        }
    }
}

/// Returns how many zombies the first player has taunted.
fn fight(world: &mut World, targeting: &mut Targeting, players: &[Entity]) -> usize {
    let mut links = Vec::new();
    for &player in players {
        targeting.submit(Cast::new(player, AURA, player));
        targeting.chain(world, &TargetQuery::by(PLAYER, player), 8, 5.0, &mut links);
        let victims: Vec<_> = links.iter().map(|link| link.entity).collect();
        if let Some(first) = victims.first() {
            targeting.submit_on(Cast::new(player, CHAIN, *first), &victims);
        }
    }
    targeting.execute(world);

    let roar = targeting.activate(world, Cast::new(players[0], ROAR, players[0]));
    for zombie in roar.victims() {
        if let Ok(selector) = world.query_one_mut::<&mut Selector>(*zombie) {
            selector.set_order_for(players[0], Duration::from_secs(3));
        }
    }
    roar.victims().len()
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut world, mut targeting, mut director) = (World::new(), rules()?, director()?);
    let players = [0, 1, 2, 3].map(|number| spawn_player(&mut world, number));
    let (mut most, mut kills, mut stuns, mut taunts) = (0, 0, 0, 0);
    for _ in 0..TICKS {
        let wave = Beat::new().players(&players).components(|_, zombie| {
            zombie.add_bundle((Selector::new(ZOMBIE), Abilities::new([BITE]), AutoFire::instant(BITE)));
        });
        director.beat_with(&mut world, &targeting, wave);
        most = most.max(world.len() - players.len() as u32);
        walk(&mut world);
        targeting.update(&mut world, TICK);
        taunts += fight(&mut world, &mut targeting, &players);
        for event in targeting.effect_events().iter().filter(|event| !players.contains(&event.entity)) {
            match event.change {
                EffectChange::Attribute { after, .. } if after <= 0.0 => {
                    kills += 1;
                    // Each kill makes its player a little stronger and quicker.
                    let mut scale =
                        world.get::<&CastScale>(event.source).map_or(CastScale::default(), |own| *own);
                    (scale.effects, scale.rate) = (scale.effects + 0.001, scale.rate + 0.0005);
                    world.insert_one(event.source, scale)?;
                }
                EffectChange::TagAdded(_) => stuns += 1,
                _ => {}
            }
        }
        director.update(&mut world, &targeting, TICK);
    }
    let living =
        players.iter().filter(|player| world.get::<&Health>(**player).is_ok_and(|life| life.is_alive()));
    println!(
        "{} players live; up to {most} zombies, {kills} kills, {stuns} stuns and {taunts} taunts",
        living.count()
    );
    assert!(most == HORDE && kills > 0 && stuns > 0 && taunts > 0);
    Ok(())
}
