//! The two armies. A unit depends on its key alone, not on who spawned before it.

use swarmlock::hecs::EntityBuilder;
use swarmlock::prelude::*;
use swarmlock::topics::abilities::Attributes;
use swarmlock::topics::armies::{Body, Mount, SeenBy, Slot, Velocity};
use swarmlock::topics::determinism::Key;
use swarmlock::topics::players::{Engaged, Player};
use swarmlock::topics::profiles::{AimPoints, Eyes};

/// The lowest keys are heroes, two for each player.
pub const HEROES: u64 = 4;

#[derive(Clone, Copy)]
pub struct Field {
    /// Along the wall.
    pub length: u32,
}

impl Field {
    pub fn for_units(units: u64) -> Self {
        Self { length: 8 + units as u32 / 16 }
    }
}

pub fn unit(key: u64, field: Field) -> EntityBuilder {
    let team = Team(key as u8 % 2);
    let forward = if team == Team(0) { 1.0 } else { -1.0 };
    // Places lie on a lattice, so that many distances tie and keys have to decide.
    let scatter = key.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let along = |shift: u32, length: u32| ((scatter >> shift) as u32 % (2 * length)) as f32 / 2.0;
    let [depth, y] = if key < HEROES {
        [4.0, 5.0 + key as f32 / 2.0]
    } else {
        [1.5 + along(48, 12), along(32, field.length)]
    };

    let mut unit = EntityBuilder::new();
    let pose = Pose::at_2d([-forward * depth, y]).facing_2d([forward, 0.0]);
    unit.add_bundle((Key(key), team, pose, Targetable::default(), Velocity::default(), Health::full(40.0)));
    let [arrow, stab, mend, smite] = ["arrow", "stab", "mend", "smite"].map(AbilityId::of);
    let selector = |profile| Selector::new(ProfileId::of(profile));
    match key / 2 % 8 {
        _ if key < HEROES => unit.add_bundle((
            selector("hero"),
            Abilities::new([smite]),
            Player::new(),
            Engaged::new(),
            Health::full(2000.0),
            AimPoints::offsets([[0.0, 0.0, 0.5], [0.0, 0.0, 1.5]]),
        )),
        0 | 2 | 4 => unit.add_bundle((
            selector("archer"),
            Abilities::new([arrow]),
            AutoFire::deferred(arrow),
            Eyes::new([0.0, 0.0, 1.5]),
        )),
        1 | 3 | 5 => unit.add_bundle((
            selector("pikeman"),
            Abilities::new([stab]),
            AutoFire::instant(stab),
            Body::round(0.4),
            SeenBy(u64::MAX),
        )),
        6 => unit.add_bundle((
            selector("medic"),
            Abilities::new([mend]),
            AutoFire::instant(mend),
            Attributes::new([("mana", 40.0)]),
            Categories::new(["medic"]),
        )),
        _ => unit.add_bundle((
            selector("ballista").with_slot(
                Slot::new(ProfileId::of("pikeman")).mounted(Mount::at(0.5, 0.0, 0.0).arc(0.0, 150.0)),
            ),
            Abilities::new([arrow, stab]),
            AutoFire::deferred(arrow).with_instant(1, stab),
            Body::boxed([0.6, 0.4, 0.4]),
        )),
    };
    unit
}
