//! The games' rules as swarmlock is told them.

use swarmlock::hecs::EntityBuilder;
use swarmlock::{
    Body, Categories, Distance, Eyes, Hurt, LineOfSight, Profile, Relation, Targetable, Targeting, Team, Up,
    Value, Values,
};

use super::scenes::{CATEGORIES, EYE_HEIGHT, Game, TICK, Unit, WEAPONS, Weapon};

pub const ALLIES: [[u8; 2]; 2] = [[0, 2], [1, 3]];

pub fn names(bits: u8) -> impl Iterator<Item = &'static str> {
    (0..CATEGORIES.len()).filter(move |at| bits >> at & 1 != 0).map(|at| CATEGORIES[at])
}

/// With the game's terrain and alliances, and no profiles yet.
pub fn targeting(game: &Game) -> Targeting {
    let mut targeting = Targeting::new(Up::Z);
    targeting.set_sight_grid(game.terrain.clone());
    for [a, b] in ALLIES {
        targeting.set_relation(Team(a), Team(b), Relation::Friendly).unwrap();
    }
    targeting
}

/// The profiles of the weapons that the game's units have, each named by its weapon's number.
pub fn in_use(game: &Game, period: u32) -> impl Iterator<Item = (String, Profile)> {
    let weapons = WEAPONS.iter().zip(0..);
    let in_use = weapons.filter(|(_, number)| game.units.iter().any(|unit| unit.weapons.contains(number)));
    in_use.map(move |(weapon, number)| (number.to_string(), profile(game, weapon, period)))
}

pub fn profile(game: &Game, weapon: &Weapon, period: u32) -> Profile {
    let mut profile = Profile::within(weapon.radius)
        .min_range(weapon.min_range)
        .edge_to_edge(true)
        .allow(names(weapon.allow))
        .scan_interval_seconds(if period == 1 { 0.0 } else { (TICK * period).as_secs_f64() });
    if weapon.weapon_range < weapon.radius {
        profile = profile.weapon_range(weapon.weapon_range);
    }
    for tier in weapon.tiers.into_iter().filter(|tier| *tier != 0) {
        profile = profile.tier(names(tier));
    }
    let [near, hurt, value] = weapon.weights;
    if near > 0.0 {
        profile = profile.policy(Distance::new().weight(near));
    }
    if hurt > 0.0 {
        profile = profile.policy(Hurt::new().weight(hurt));
    }
    if value > 0.0 {
        profile = profile.policy(Value::new().weight(value));
    }
    if weapon.sight && game.terrain.is_some() {
        profile = profile.policy(LineOfSight::new());
    }
    profile
}

/// Adds the components that the profiles read.
pub fn describe(game: &Game, unit: &Unit, builder: &mut EntityBuilder) {
    builder.add(Categories::new(names(unit.categories))).add(Body::round(unit.radius));
    builder.add(Values([unit.value, 0.0, 0.0, 0.0])).add(Targetable(unit.targetable));
    if game.terrain.is_some() {
        builder.add(Eyes::new([0.0, 0.0, EYE_HEIGHT]));
    }
}
