//! Glob imports of this crate leave other names alone. An ambiguous name would not compile.

use std::time::Duration;

#[test]
fn the_prelude_goes_with_all_of_hecs() {
    use swarmlock::hecs::*;
    use swarmlock::prelude::*;

    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    let archer = targeting.add_profile("archer", Profile::within(20.0)).unwrap();
    let elf: Entity = world.spawn((Pose::at_2d([0.0, 0.0]), Selector::new(archer)));
    let orc = world.spawn((Pose::at_2d([8.0, 0.0]), Targetable::default()));
    targeting.update(&mut world, Duration::from_millis(50));

    // The crate's root has a `Batch` and a `View` too.
    let count = |batch: Batch<'_, &Pose>| batch.count();
    assert_eq!(world.query::<&Pose>().iter_batched(8).map(count).sum::<usize>(), 2);
    let selectors: View<'_, &Selector> = world.view_mut();
    assert_eq!(selectors.get(elf).unwrap().target(), Some(orc));
}

#[test]
fn a_games_modules_may_have_the_names_of_topics() {
    mod game {
        pub mod abilities {
            pub const NAME: &str = "bolt";
        }
        pub mod players {
            pub const TEAM: u8 = 1;
        }
    }
    use game::*;
    use swarmlock::*;

    assert_eq!(AbilityId::of(abilities::NAME), topics::abilities::AbilityId::of("bolt"));
    assert_eq!(Team(players::TEAM), prelude::Team(1));
}
