//! Holds the plugin equal to the library over a battle with churn.

use std::time::Duration;

use bevy::prelude::*;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{
    AbilityArea, AbilityId, Claims, Eyes, Guard, Leash, Mount, SeenBy, Shield, Stance, Value, Values,
};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swarmlock as library;

use crate::game::at;
use crate::twin::{Twin, Unit};

const GRANTS: [&str; 3] = ["bullet", "shell", "stun"];

fn add_rules(twin: &mut Twin) {
    let bullet = Ability::new().policy("reach", AbilityPolicy::range(10.0)).blocked_by_tag("stunned");
    twin.add_ability("bullet", bullet.cooldown_seconds(0.3).effect(Effect::damage(9.0).shield_first()));
    let shell = Ability::new().cooldown_seconds(1.0).area(AbilityArea::sphere(2.0));
    twin.add_ability("shell", shell.effect(Effect::damage(15.0)));
    let stun =
        Ability::new().policy("reach", AbilityPolicy::range(25.0)).cost("mana", 4.0).wind_up_seconds(0.1);
    twin.add_ability("stun", stun.effect(Effect::add_tag("stunned").for_seconds(0.4)));

    let rifle = Profile::within(14.0).weapon_range(10.0).edge_to_edge(true).forbid(["air"]).tier(["heavy"]);
    twin.add_profile("rifle", rifle.policy(Distance::new()).policy(Hurt::new()).scan_interval_seconds(0.2));
    let cannon = Profile::within(18.0).policy(ViewAngle::new()).policy(Value::new());
    twin.add_profile("cannon", cannon.claims(Claims::damage(40.0)));
}

fn anywhere(random: &mut Pcg32) -> Transform {
    let [x, z, turn] = [(); 3].map(|()| random.random_range(-25.0..25.0));
    at(x, random.random_range(0.0..2.0), z).with_rotation(Quat::from_rotation_y(turn))
}

fn arm(twin: &mut Twin, unit: Unit, with_cannon: bool) {
    let mut bevy = (Selector::new("rifle"), AutoFire::instant("bullet"));
    let mut hecs = (
        library::Selector::new(library::ProfileId::of("rifle")),
        library::AutoFire::instant(AbilityId::of("bullet")),
    );
    if with_cannon {
        let cannon = Slot::new("cannon").mounted(Mount::at(1.0, 0.5, 1.0).arc(30.0, 200.0));
        bevy = (bevy.0.with_slot(cannon), bevy.1.with_deferred(1, "shell"));
        let mount = library::Mount::at(1.0, 0.5, 1.0).arc(30.0, 200.0);
        let cannon = library::Slot::new(library::ProfileId::of("cannon")).mounted(mount);
        hecs = (hecs.0.with_slot(cannon), hecs.1.with_deferred(1, AbilityId::of("shell")));
    }
    twin.insert(unit, bevy.0, hecs.0);
    twin.insert(unit, bevy.1, hecs.1);
}

fn spawn(twin: &mut Twin, random: &mut Pcg32) {
    let (unit, team) = (twin.spawn(), random.random_range(0..3));
    twin.place(unit, anywhere(random));
    twin.insert(unit, Team(team), library::Team(team));
    twin.insert(unit, Targetable(true), library::Targetable(true));
    twin.insert(unit, Health::full(100.0), library::Health::full(100.0));
    twin.insert(unit, Attributes::new([("mana", 6.0)]), library::Attributes::new([("mana", 6.0)]));
    twin.insert(unit, Abilities::new(GRANTS), library::Abilities::new(GRANTS.map(AbilityId::of)));
    arm(twin, unit, random.random_bool(0.3));
}

/// One of the things that a game does between ticks.
fn disturb(twin: &mut Twin, random: &mut Pcg32) {
    let [number, other] = [(); 2].map(|()| random.random_range(0..twin.units.len()));
    let (unit, other, amount) = (twin.units[number], twin.units[other], random.random_range(0.0..1.0f32));
    let (coin, small) = (random.random_bool(0.5), random.random_range(0..3u8));
    match random.random_range(0..25) {
        0..3 => {
            twin.despawn(number);
            // Entities that the plugin does not know take some of the freed indices.
            twin.game.spawn(Name::new("scenery"));
            spawn(twin, random);
        }
        3 => twin.insert(unit, Team(small), library::Team(small)),
        4 => twin.insert(unit, Targetable(coin), library::Targetable(coin)),
        5 => twin.insert(unit, Health::full(100.0 * amount), library::Health::full(100.0 * amount)),
        6 => twin.remove::<Health, library::Health>(unit),
        7 => {
            let names = [["air", "heavy", "light"][usize::from(small)]];
            twin.insert(unit, Categories::new(names), library::Categories::new(names));
        }
        8 => twin.remove::<Categories, library::Categories>(unit),
        9 => twin.insert(unit, SeenBy(small.into()), library::SeenBy(small.into())),
        10 => twin.remove::<SeenBy, library::SeenBy>(unit),
        11 => twin.insert(unit, Body::Round(3.0 * amount), library::Body::round(3.0 * amount)),
        12 => twin.insert(unit, Shield(30.0 * amount), library::Shield(30.0 * amount)),
        13 => twin.insert(unit, Values([amount; 4]), library::Values([amount; 4])),
        14 => twin.insert(unit, Eyes(Vec3::Y), library::Eyes::new(Vec3::Y)),
        15 => twin.insert(unit, Guard(other.bevy), library::Guard(other.hecs)),
        16 => twin.remove::<Selector, library::Selector>(unit),
        17 | 18 => arm(twin, unit, coin),
        19 => twin.edit_slot(
            unit,
            |slot| slot.set_order(Some(other.bevy)),
            |slot| slot.set_order(Some(other.hecs)),
        ),
        20 => {
            let time = Duration::from_secs_f32(amount);
            twin.edit_slot(
                unit,
                |slot| slot.set_order_for(other.bevy, time),
                |slot| slot.set_order_for(other.hecs, time),
            );
        }
        21 => {
            let (bevy, hecs) = [
                (Stance::FireAtWill, library::Stance::FireAtWill),
                (Stance::ReturnFire, library::Stance::ReturnFire),
                (Stance::HoldFire, library::Stance::HoldFire),
            ][usize::from(small)];
            twin.edit_slot(unit, |slot| slot.stance = bevy, |slot| slot.set_stance(hecs));
        }
        22 => {
            let (post, length, radius) = (Vec3::ZERO, 30.0 * amount, coin.then_some(12.0));
            twin.edit_slot(
                unit,
                |slot| slot.leash = Some(Leash { post, length }),
                |slot| slot.set_leash(post, length),
            );
            twin.edit_slot(unit, |slot| slot.radius = radius, |slot| slot.set_radius(radius));
        }
        _ => {
            twin.game.write(Cast::new(unit.bevy, "stun", other.bevy));
            twin.targeting.submit(library::Cast::new(unit.hecs, AbilityId::of("stun"), other.hecs));
        }
    }
}

#[test]
fn picks_events_casts_and_effects_equal_the_librarys() {
    let mut seen = std::collections::HashSet::new();
    for seed in 0..4 {
        let (mut twin, random) = (Twin::new(), &mut Pcg32::seed_from_u64(seed));
        add_rules(&mut twin);
        (0..120).for_each(|_| spawn(&mut twin, random));
        for _ in 0..150 {
            for unit in twin.units.clone().into_iter().filter(|_| random.random_bool(0.5)).collect::<Vec<_>>()
            {
                let mut transform = *twin.game.get::<Transform>(unit.bevy);
                transform.rotate_y(0.2);
                transform.translation += transform.forward() * 0.5;
                twin.place(unit, transform);
            }
            (0..12).for_each(|_| disturb(&mut twin, random));
            twin.tick();
        }
        seen.extend(twin.seen.into_keys());
    }
    let kinds = "Acquired Switched Gone Died Untargetable WrongTeam WrongCategory OutOfRange Stance SelectorDown \
                 Activated PolicyRejected InvalidTarget CannotAfford WindingUp Hit Missed Attribute TagAdded TagEnded";
    let missing: Vec<_> = kinds.split_whitespace().filter(|kind| !seen.contains(*kind)).collect();
    assert!(missing.is_empty(), "the battle never had {missing:?}");
}
