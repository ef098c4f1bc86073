//! Locks, sticks and cameras.

use bevy::prelude::*;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{Engaged, Engagement, LockReason, PlayerChange, PlayerChanged, ReportToSend, StickAim};

use crate::game::{Game, at, near};

fn hero(game: &mut Game, profile: Profile, player: Player) -> Entity {
    game.targeting().add_profile("hero", profile).unwrap();
    game.spawn((Team(1), Selector::new("hero"), player))
}

fn changes(game: &mut Game) -> Vec<PlayerChange> {
    game.update();
    game.messages::<PlayerChanged>().iter().map(|it| it.change).collect()
}

#[test]
fn a_lock_is_taken_and_broken() {
    let mut game = Game::new();
    let (hero, orc) = (hero(&mut game, Profile::soulslike(), Player::new()), game.orc(at(0.0, 0.0, -8.0)));
    game.get_mut::<Player>(hero).press_lock();
    assert_eq!(changes(&mut game), [PlayerChange::Locked(orc)]);
    assert_eq!((game.get::<Lock>(hero).get(), game.target(hero)), (Some(orc), Some(orc)));
    assert!(!game.tick_changes::<Lock>(hero));
    game.targeting().shake_off_locks(orc);
    assert_eq!(changes(&mut game), [PlayerChange::Unlocked(orc, LockReason::ShakenOff)]);
    assert_eq!(game.get::<Lock>(hero).get(), None);

    game.get_mut::<Player>(hero).press_lock();
    assert_eq!(changes(&mut game), [PlayerChange::Locked(orc)]);
    game.targeting().shake_off_locks_on_all([hero, orc]);
    assert_eq!(changes(&mut game), [PlayerChange::Unlocked(orc, LockReason::ShakenOff)]);
}

#[test]
fn with_no_camera_a_stick_pushed_up_is_bevys_forward() {
    for (plugin, forward) in [(SwarmlockPlugin::default(), Vec3::NEG_Z), (SwarmlockPlugin::new_2d(), Vec3::Y)]
    {
        let mut game = Game::with(plugin);
        let hero = hero(&mut game, Profile::stick_aim(20.0, StickAim::new()), Player::new());
        let [ahead, _] = [5.0, -5.0].map(|way| game.orc(Transform::from_translation(forward * way)));
        game.get_mut::<Player>(hero).stick = Vec2::Y;
        assert_eq!(game.pick(hero), Some(ahead));
    }
}

#[test]
fn a_clients_report_is_followed() {
    let mut game = Game::new();
    let [client, remote] = [(); 2].map(|()| hero(&mut game, Profile::soulslike(), Player::new()));
    let orc = game.orc(at(0.0, 0.0, 8.0));
    game.get_mut::<Player>(client).lock_on(orc);
    game.update();
    let sent = game.messages::<ReportToSend>().into_iter().find(|it| it.player == client).unwrap();
    game.get_mut::<Player>(remote).receive_report(sent.report);
    game.update();
    assert_eq!(game.get::<Lock>(remote).get(), Some(orc));
}

#[test]
fn engagement_is_shown_and_told() {
    let mut game = Game::new();
    game.targeting().add_profile("wary", near().engagement(Engagement::within(10.0))).unwrap();
    let guard = game.spawn((Team(1), Selector::new("wary"), Engaged::default()));
    assert_eq!(changes(&mut game), []);
    game.orc(at(5.0, 0.0, 0.0));
    assert_eq!(changes(&mut game), [PlayerChange::Engaged]);
    assert!(game.get::<Engaged>(guard).is_engaged());
}

#[cfg(feature = "camera")]
mod cameras {
    use bevy_camera::{OrthographicProjection, Projection};
    use bevy_swarmlock::ScreenBox;

    use super::*;

    #[test]
    fn a_lock_goes_by_the_camera_and_a_flick_by_its_screen() {
        let mut game = Game::new();
        // The hero faces -Z, and the camera +X, so that +Z is to the right.
        let camera = game.spawn((Projection::default(), at(-4.0, 0.0, 0.0).looking_to(Dir3::X, Dir3::Y)));
        let hero = hero(&mut game, Profile::soulslike(), Player::new().with_camera(camera));
        let [_, centre, right] = [-4.0, 0.0, 4.0].map(|z| game.orc(at(9.0, 0.0, z)));
        game.get_mut::<Player>(hero).press_lock();
        assert_eq!(game.pick(hero), Some(centre));
        assert_eq!(game.run(move |queries: TargetQueries| queries.preview_flick(hero, Vec2::X)), Some(right));
        game.get_mut::<Player>(hero).flick_stick = Vec2::X;
        assert_eq!(game.pick(hero), Some(right));
    }

    #[test]
    fn a_camera_with_no_direction_is_reported() {
        let mut game = Game::new();
        let camera = game.spawn((Projection::default(), Transform::from_rotation(Quat::NAN)));
        let hero = hero(&mut game, Profile::soulslike(), Player::new().with_camera(camera));
        game.update();
        assert!(game.targeting().skipped().map(|(entity, _)| entity).eq([hero]));
    }

    #[test]
    fn a_screen_box_follows_a_2d_camera() {
        let mut game = Game::with(SwarmlockPlugin::new_2d());
        let lens = OrthographicProjection {
            area: Rect::new(-8.0, -4.0, 8.0, 4.0),
            ..OrthographicProjection::default_2d()
        };
        let camera = game.spawn((Projection::Orthographic(lens), at(0.0, 0.0, 500.0)));
        // The box is the middle half of the screen.
        let hero = hero(&mut game, near().policy(ScreenBox::new()), Player::new().with_camera(camera));
        let [above, beside] = [at(0.0, 2.5, 0.0), at(3.5, 0.0, 0.0)].map(|place| game.orc(place));
        assert_eq!(game.pick(hero), Some(beside));
        game.get_mut::<Transform>(camera).translation.y = 3.0;
        assert_eq!(game.pick(hero), Some(above));
    }
}
