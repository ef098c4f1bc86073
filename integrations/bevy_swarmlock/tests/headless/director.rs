//! The director's targets as Bevy's entities.

use bevy::prelude::*;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{DirectedBy, Heading, TargetDamaged, TargetMotion, TargetSpawned};
use swarmlock::{self as library, hecs};

use crate::casts::Life;
use crate::game::{Game, TICK, at};

fn field() -> DirectorSettings {
    DirectorSettings::new([0.0; 3], [20.0, 0.0, 20.0], 1.0).team(Team(2).into()).seed(3)
}

fn wave(game: &mut Game, director: Entity, count: u32) -> Vec<Entity> {
    game.get_mut::<Director>(director).spawn(count);
    game.update();
    game.messages::<TargetSpawned>().iter().map(|it| it.target).collect()
}

#[test]
fn it_spawns_and_moves_as_the_librarys_does() {
    let (mut game, settings) = (Game::new(), field().speed(3.0));
    let director = game.spawn(Director::new(settings.clone()).unwrap());
    let (mut world, targeting) = (hecs::World::new(), library::Targeting::new(library::Up::Y));
    let mut expected = library::Director::new(settings).unwrap();
    for round in 0..80 {
        wave(&mut game, director, 5);
        expected.update(&mut world, &targeting, TICK);
        expected.beat_with(&mut world, &targeting, library::Beat::new().spawn(5));
        let pairs: Vec<_> = game.get::<Director>(director).targets().zip(expected.targets()).collect();
        assert_eq!(pairs.len(), world.len() as usize);
        for (number, (bevy, hecs)) in pairs.into_iter().map(|(bevy, it)| (bevy, it.entity)).enumerate() {
            let position = world.get::<&library::Pose>(hecs).unwrap().position;
            assert_eq!(game.get::<Transform>(bevy).translation.to_array(), position.to_array());
            if (number + round) % 7 == 0 {
                game.get_mut::<Health>(bevy).current = 0.0;
                world.get::<&mut library::Health>(hecs).unwrap().current = 0.0;
            } else if (number + round) % 11 == 0 {
                game.entity(bevy).despawn();
                world.despawn(hecs).unwrap();
            }
        }
    }
}

#[test]
fn its_targets_are_dressed_picked_and_despawned() {
    let mut game = Game::new();
    game.add_observer(|on: On<Add<DirectedBy>>, mut commands: Commands| {
        commands.entity(on.entity).insert(Selector::new("near"));
    });
    let (elf, director) = (game.elf("near"), game.spawn(Director::new(field()).unwrap()));
    let zombie = wave(&mut game, director, 1)[0];
    assert_eq!(game.get::<DirectedBy>(zombie).0, director);
    assert_eq!((game.pick(elf), game.target(zombie)), (Some(zombie), Some(elf)));

    game.get_mut::<Health>(zombie).current = 0.0;
    game.update();
    let damage = game.messages::<TargetDamaged>()[0];
    assert_eq!((damage.target, damage.destroyed, game.get::<Director>(director).streak()), (zombie, true, 1));
    assert!(game.world().get_entity(zombie).is_err());
}

#[test]
fn its_targets_have_the_games_own_health() {
    let mut game = Game::new();
    game.write_health::<Life>();
    let director = game.spawn(Director::new(field().health(30.0)).unwrap());
    let zombie = wave(&mut game, director, 1)[0];
    assert_eq!((game.get::<Life>(zombie).points, game.world().get::<Health>(zombie)), (30.0, None));
}

#[test]
fn a_ring_follows_its_player_and_heeds_the_site_test() {
    #[derive(Resource)]
    struct Shore(f32);

    let mut game = Game::new();
    game.insert_resource(Shore(300.0));
    let ground = DirectorSettings::new([0.0; 3], [1000.0, 0.0, 1000.0], 1.0).ring(10.0, 20.0);
    let mut director =
        Director::new(ground).unwrap().with_site_test(|site, _, world| site.x < world.resource::<Shore>().0);
    director.players.push(game.spawn((at(300.0, 0.0, 0.0), Team(1))));
    let director = game.spawn(director);
    let zombies = wave(&mut game, director, 30);
    assert_eq!(zombies.len(), 30);
    for site in zombies.iter().map(|zombie| game.get::<Transform>(*zombie).translation) {
        assert!((10.0..=20.0).contains(&site.distance(Vec3::X * 300.0)) && site.x < 300.0, "{site}");
    }
}

#[test]
fn in_2d_it_keeps_the_layer_that_the_game_gave() {
    let mut game = Game::with(SwarmlockPlugin::new_2d());
    let field = DirectorSettings::new([0.0; 3], [20.0, 20.0, 0.0], 1.0).motion(TargetMotion::Free);
    let director =
        game.spawn(Director::new(field.speed(2.0).heading(Heading::Along([1.0, 0.0, 0.0]))).unwrap());
    let zombie = wave(&mut game, director, 1)[0];
    game.get_mut::<Transform>(zombie).translation = Vec3::new(0.0, 0.0, 7.0);
    game.update();
    assert_eq!(game.get::<Transform>(zombie).translation, Vec3::new(0.1, 0.0, 7.0));
}

#[test]
fn a_target_that_is_given_another_key_is_let_go() {
    let mut game = Game::new();
    let director = game.spawn(Director::new(field()).unwrap());
    let zombie = wave(&mut game, director, 1)[0];
    game.entity(zombie).insert(bevy_swarmlock::Key(1));
    game.update();
    assert_eq!(
        (game.get::<Director>(director).targets().len(), game.world().get::<DirectedBy>(zombie)),
        (0, None)
    );
}

#[test]
fn its_values_replace_the_defaults_of_required_components() {
    let mut game = Game::new();
    game.register_required_components_with::<Life, Body>(|| Body::Round(9.0)).write_health::<Life>();
    let director =
        game.spawn(Director::new(field().radius(0.25).max_active(1).spawn_without_activation(true)).unwrap());
    let zombies = wave(&mut game, director, 2);
    assert_eq!(game.get::<Body>(zombies[0]), &Body::Round(0.25));
    assert_eq!(zombies.iter().filter(|zombie| game.get::<Targetable>(**zombie).0).count(), 1);
}
