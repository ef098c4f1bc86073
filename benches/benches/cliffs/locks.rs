//! Every target shakes off its locks, against the same at a quarter of the size.

use swarmlock::hecs::{Entity, World};
use swarmlock::{Player, Pose, Profile, Selector, Targetable, Targeting, Team, Up};
use swarmlock_benches::timing::time;
use swarmlock_sim::scenes::TICK;

use crate::case::{Case, GROWTH_LIMIT, Trial};

type Calls = fn(&Targeting, &mut World, &[Entity]);

pub fn cases() -> Vec<Case> {
    let case = |name, players: [usize; 2], calls: Calls| {
        Case::new(name, GROWTH_LIMIT, move || {
            [shake_off(players[0], 4000, calls), shake_off(players[1], 1000, calls)]
        })
    };
    let each: Calls =
        |targeting, world, all| all.iter().for_each(|target| targeting.shake_off_locks(world, *target));
    let together: Calls =
        |targeting, world, all| targeting.shake_off_locks_on_all(world, all.iter().copied());
    vec![
        case("shake_off_locks: four times the targets, 64 players", [64, 64], each),
        case("shake_off_locks: four times the targets and players", [4000, 1000], each),
        case("shake_off_locks_on_all: four times the targets and players", [4000, 1000], together),
    ]
}

/// Times the calls, and the update that acts on them. Each player has locked a target of its own.
fn shake_off(players: usize, targets: usize, calls: Calls) -> Trial {
    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    let profile = targeting.add_profile("player", Profile::within(5.0)).expect("the profile is valid");
    let pose = |number: usize, y: f32| Pose::at([number as f32, y, 0.0]);
    let targets: Vec<_> =
        (0..targets).map(|number| world.spawn((pose(number, 1.0), Team(2), Targetable(true)))).collect();
    for number in 0..players {
        world.spawn((pose(number, 0.0), Team(1), Selector::new(profile), Player::new()));
    }
    Box::new(move || {
        for (player, target) in world.query_mut::<&mut Player>().into_iter().zip(&targets) {
            player.lock_on(*target);
        }
        targeting.update(&mut world, TICK);
        let ms = time(|| {
            calls(&targeting, &mut world, &targets);
            targeting.update(&mut world, TICK);
        });
        assert_eq!(targeting.player_events().len(), players, "every lock ends");
        ms
    })
}
