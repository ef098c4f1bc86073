//! Worlds that lean on the bounds of heights, regions, orders and lines of fire equal brute force.

use swarmlock::glam::Vec3;
use swarmlock::hecs::EntityBuilder;
use swarmlock::*;

use crate::bounds::arena;
use crate::equals_reference::check;
use crate::random::Arena;

#[test]
fn several_weapon_rules_together() {
    check(300, |seed| {
        arena(seed, |arena, profile| {
            let radius = profile.radius();
            let profile = if arena.dice.one_in(2) {
                profile.weapon_range(radius * arena.dice.pick(&[0.3, 1.0]))
            } else {
                profile
            };
            let profile = if arena.dice.one_in(2) {
                profile.policy(Distance::new()).policy(Hurt::new())
            } else {
                profile
            };
            let profile = if arena.dice.one_in(3) { profile.claims(Claims::damage(60.0)) } else { profile };
            (0..3).fold(profile, |profile, _| arena.add_weapon_rule(profile))
        })
    });
}

#[test]
fn reach_by_height_in_single_slot_armies() {
    check(150, |seed| {
        let mut arena = Arena::single_slot(seed, 300, false);
        for number in 0..arena.profiles.len() {
            let profile = arena.profile().planar(true).range_per_height(arena.dice.pick(&[0.5, 4.0]));
            arena.targeting.add_profile(&format!("profile {number}"), profile).unwrap();
        }
        arena
    });
}

#[test]
fn the_height_policies_of_an_ability() {
    check(120, |seed| {
        arena(seed, |arena, profile| {
            let range = AbilityPolicy::range(arena.length())
                .planar(arena.dice.one_in(2))
                .edge_to_edge(arena.dice.one_in(2));
            let options = [
                range.range_per_height(2.0),
                AbilityPolicy::pitch(-30.0, 0.0),
                AbilityPolicy::pitch(10.0, 60.0),
                AbilityPolicy::height_difference(arena.scale),
            ];
            let ability = Ability::new().policy("only", arena.dice.pick(&options));
            arena.targeting.add_ability("shot", ability).unwrap();
            profile.ability("shot")
        })
    });
}

/// Two armies in rough ranks, with bodies that nearly close them, and a few walls.
fn ranks(seed: u64) -> Arena {
    let mut arena = Arena::new(seed, 0, false);
    let (up, scale, dice) = (arena.targeting.up(), arena.scale.clamp(1e-3, 1e5), &mut arena.dice);
    let gate = AbilityPolicy::line_of_fire().planar(dice.one_in(2));
    arena.targeting.add_ability("shot", Ability::new().policy("clear", gate)).unwrap();
    let profile = Profile::within(40.0 * scale).planar(dice.one_in(3)).policy(Distance::new());
    let profile = profile.teams(dice.pick(&[Teams::Enemies, Teams::Enemies, Teams::Any]));
    let profile = match dice.below(5) {
        0 => profile.ability("shot"),
        1 => profile.ability("shot").policy(LineOfFire::new()),
        2 => profile.policy(LineOfFire::new().optional().weight(1.0)),
        _ => profile.policy(LineOfFire::new()),
    };
    let profile = arena.targeting.add_profile("ranks", profile).unwrap();
    let (roughness, radius) = (dice.pick(&[0.0, 0.0, 0.3, 2.0]), dice.pick(&[0.2, 0.45, 0.6]));
    let (has_aims, ahead) = (dice.one_in(2), dice.pick(&[1.0, -1.0]));
    for number in 0..160 {
        let (team, jitter) = (number % 2, dice.vector());
        let depth = (number / 20) as f32 * if team == 0 { -1.0 } else { 2.0 } * ahead;
        let place = [depth + 0.3 * jitter.x, (number % 20 / 2) as f32 + 0.3 * jitter.y];
        let mut unit = EntityBuilder::new();
        unit.add(Pose::at(up.point(place, roughness * jitter.z) * scale).facing(dice.vector()));
        unit.add_bundle((Team(team as u8), Targetable::default(), Turns));
        let wall = up.point([dice.pick(&[0.5, 4.0]), 0.1], dice.pick(&[0.0, 0.3, 2.0]));
        unit.add(if dice.one_in(12) { Body::boxed(wall * scale) } else { Body::round(radius * scale) });
        if has_aims {
            let lift = up.point([0.0; 2], 0.2 * scale);
            unit.add(Eyes(lift)).add(AimPoints::offsets([dice.pick(&[
                lift,
                Vec3::ZERO,
                jitter * 3.0 * scale,
            ])]));
        }
        if dice.one_in(10) {
            unit.add(SeenBy(0b10));
        }
        let mut slot = Slot::new(profile);
        if dice.one_in(8) {
            slot.set_viewpoint(Viewpoint::new().eyes(dice.vector() * 4.0 * scale));
        }
        if team == 0 {
            unit.add(Selector::from(slot));
        }
        arena.entities.push(arena.world.spawn(unit.build()));
    }
    arena
}

#[test]
fn rear_ranks_behind_their_friends() {
    check(150, ranks);
}

#[test]
fn angles_from_turrets_with_and_without_the_hull() {
    check(200, |seed| {
        let mut arena = arena(seed, |arena, profile| {
            let turret = ViewAngle::new().along_turret().max_degrees(arena.dice.pick(&[20.0, 90.0]));
            let options: [Policy; 4] = [
                ViewAngle::new().weight(2.0).into(),
                ViewAngle::new().veto().into(),
                Alignment::new().along_turret().into(),
                Hurt::new().into(),
            ];
            let profile = profile.policy(arena.dice.pick(&[turret.clone(), turret.veto()]));
            profile.policy(Distance::new()).policy(arena.dice.pick(&options))
        });
        for selector in arena.world.query_mut::<&mut Selector>() {
            if !arena.dice.one_in(4) {
                selector.set_heading(arena.dice.vector());
            }
        }
        arena
    });
}
