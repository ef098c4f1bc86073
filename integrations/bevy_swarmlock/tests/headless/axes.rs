//! Forward, 2D, and the schedule.

use bevy::prelude::*;
use bevy_swarmlock::prelude::*;

use crate::game::{Game, at};

/// Of six orcs along the axes, the direction of the one that an elf with this rotation faces.
fn faced(plugin: SwarmlockPlugin, rotation: Quat) -> Vec3 {
    let mut game = Game::with(plugin);
    game.targeting().add_profile("ahead", Profile::within(20.0).policy(ViewAngle::new())).unwrap();
    let elf = game.spawn((Transform::from_rotation(rotation), Team(1), Selector::new("ahead")));
    for direction in [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        // In 2D these last two are on top of the elf.
        let orc = game.orc(Transform::from_translation(direction * 5.0));
        game.get_mut::<Transform>(orc).translation += direction.z.abs() * Vec3::new(0.5, -0.5, 0.0);
    }
    let orc = game.pick(elf).unwrap();
    (game.get::<Transform>(orc).translation / 5.0).round()
}

#[test]
fn forward_is_minus_z_in_3d_and_plus_y_in_2d() {
    let quarter = std::f32::consts::FRAC_PI_2;
    assert_eq!(faced(SwarmlockPlugin::default(), Quat::IDENTITY), Vec3::NEG_Z);
    assert_eq!(faced(SwarmlockPlugin::default(), Quat::from_rotation_y(quarter)), Vec3::NEG_X);
    assert_eq!(faced(SwarmlockPlugin::default().with_forward(Dir3::Z), Quat::IDENTITY), Vec3::Z);
    assert_eq!(faced(SwarmlockPlugin::new_2d(), Quat::IDENTITY), Vec3::Y);
    assert_eq!(faced(SwarmlockPlugin::new_2d(), Quat::from_rotation_z(-quarter)), Vec3::X);
}

#[test]
fn z_is_a_drawing_layer_in_2d_alone() {
    for (plugin, is_found) in [(SwarmlockPlugin::new_2d(), true), (SwarmlockPlugin::new_z_up(), false)] {
        let mut game = Game::with(plugin);
        let (elf, orc) = (game.elf("near"), game.orc(at(5.0, 0.0, 900.0)));
        assert_eq!(game.pick(elf), is_found.then_some(orc));
    }
}

#[test]
fn it_runs_in_the_chosen_schedule_between_the_games_systems() {
    #[derive(Resource, Default)]
    struct Seen(Vec<bool>);
    let look = |target: Single<&Target>, mut seen: ResMut<Seen>| seen.0.push(target.get().is_some());

    let mut game = Game::with(SwarmlockPlugin::default().in_schedule(PostUpdate));
    game.init_resource::<Seen>().add_systems(
        PostUpdate,
        (look.before(SwarmlockSystems::Select), look.after(SwarmlockSystems::Select)),
    );
    game.elf("near");
    game.orc(at(5.0, 0.0, 0.0));
    game.update();
    assert_eq!(game.world().resource::<Seen>().0, [false, true]);
}

#[test]
fn a_leash_and_an_actors_position_have_no_layer_in_2d() {
    let mut game = Game::with(SwarmlockPlugin::new_2d());
    game.targeting().add_ability("bite", Ability::new().policy("reach", AbilityPolicy::range(4.0))).unwrap();
    let (dog, orc, post) = (game.elf("near"), game.orc(at(3.0, 0.0, 0.0)), Vec3::Z * 10.0);
    game.get_mut::<Selector>(dog).leash = Some(bevy_swarmlock::Leash { post, length: 5.0 });
    game.entity(dog).insert(bevy_swarmlock::ActorPosition(post));
    assert_eq!(game.pick(dog), Some(orc));
    assert!(
        game.run(move |queries: TargetQueries| queries.check_policies(&Cast::new(dog, "bite", orc)))
            .is_activated()
    );
}
