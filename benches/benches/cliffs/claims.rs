//! The first tick of claims, when nobody holds one yet, against the same tick without claims.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use swarmlock::hecs::World;
use swarmlock::{
    Categories, Claims, Distance, Health, Pose, Profile, Selector, Targetable, Targeting, Team, Up,
};
use swarmlock_benches::timing::time;
use swarmlock_sim::scenes::TICK;

use crate::case::{Case, LIMIT, Trial};

const ATTACKERS: usize = 32_000;
const TARGETS: usize = 8_000;
/// Enough for every attacker.
const SLOTS: u32 = 4;
/// Of the square that the targets stand on.
const SIDE: f32 = 300.0;

pub fn cases() -> Vec<Case> {
    let nearest = Profile::within(SIDE).policy(Distance::new());
    let case = |name, profile: Profile, attackers_side| {
        let profiles = [profile.clone().claims(Claims::slots(SLOTS)), profile];
        Case::new(name, LIMIT, move || profiles.map(|profile| first_ticks(profile, attackers_side)))
    };
    vec![
        case("claims: 32,000 bunched attackers", nearest.clone(), 10.0),
        case("claims: a top tier that fills up", nearest.tier(["heavy"]), SIDE),
    ]
}

/// The attackers stand on a square in the middle of the targets, of which one in a hundred is heavy.
fn first_ticks(profile: Profile, attackers_side: f32) -> Trial {
    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    let profile = targeting.add_profile("attacker", profile).expect("the profile is valid");
    let mut random = Pcg32::seed_from_u64(1);
    let mut pose_within = |side: f32| {
        let [x, y] = [(); 2].map(|()| random.random_range(-0.5..0.5) * side);
        Pose::at([x, y, 0.0])
    };
    for number in 0..TARGETS {
        let categories = Categories::new([if number % 100 == 0 { "heavy" } else { "light" }]);
        world.spawn((pose_within(SIDE), Team(2), Targetable(true), Health::full(100.0), categories));
    }
    for _ in 0..ATTACKERS {
        world.spawn((pose_within(attackers_side), Team(1), Selector::new(profile)));
    }
    Box::new(move || {
        world
            .query_mut::<&mut Selector>()
            .into_iter()
            .for_each(|selector| *selector = Selector::new(profile));
        time(|| targeting.update(&mut world, TICK))
    })
}
