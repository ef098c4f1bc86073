//! What reaches a canvas.

use swarmlock::glam::Vec3;
use swarmlock::*;

use crate::game::Game;

#[derive(Default)]
struct Sheet {
    lines: Vec<(Vec3, Vec3, Layer)>,
    texts: Vec<(Vec3, String, Layer)>,
}

impl Canvas for Sheet {
    fn line(&mut self, from: Vec3, to: Vec3, layer: Layer) {
        self.lines.push((from, to, layer));
    }

    fn text(&mut self, at: Vec3, text: &str, layer: Layer) {
        self.texts.push((at, text.to_owned(), layer));
    }
}

impl Sheet {
    fn of(game: &mut Game, drawing: Drawing<'_>) -> Self {
        let mut sheet = Self::default();
        game.update();
        game.targeting.draw(&game.world, drawing, &mut sheet);
        sheet
    }

    /// The ends of a layer's lines.
    fn points(&self, layer: Layer) -> Vec<Vec3> {
        self.lines.iter().filter(|line| line.2 == layer).flat_map(|line| [line.0, line.1]).collect()
    }

    fn has_point(&self, layer: Layer, point: [f32; 3]) -> bool {
        self.points(layer).iter().any(|at| at.distance(point.into()) < 1e-3)
    }
}

#[test]
fn a_selector_gets_its_ranges_cone_target_scores_and_rejections() {
    let profile = Profile::within(10.0).min_range(2.0).policy(ViewAngle::new().max_degrees(30.0).veto());
    let (mut game, hero) = Game::with_hero(profile);
    game.world.insert_one(hero, Pose::at([0.0; 3]).facing([0.0, 3.0, 0.0])).unwrap();
    game.enemy(0.0, 4.0);
    game.enemy(5.0, 0.0);
    let sheet = Sheet::of(&mut game, Drawing::selector(hero));

    let on_circle = |radius: f32| {
        sheet.points(Layer::Ranges).iter().filter(|at| (at.length() - radius).abs() < 1e-4).count()
    };
    assert_eq!([on_circle(2.0), on_circle(10.0)], [sheet.points(Layer::Ranges).len() / 2; 2]);
    assert!(sheet.has_point(Layer::Ranges, [-10.0, 0.0, 0.0]));
    assert!(
        sheet.has_point(Layer::Cones, [5.0, 8.660, 0.0]) && sheet.has_point(Layer::Cones, [-5.0, 8.660, 0.0])
    );
    assert_eq!(sheet.points(Layer::Targets), [Vec3::ZERO, Vec3::Y * 4.0]);
    let texts = [
        (Vec3::Y * 4.0, "1.00".into(), Layer::Scores),
        (Vec3::X * 5.0, "view_angle".into(), Layer::Rejections),
    ];
    assert_eq!(sheet.texts, texts);
    assert_eq!(sheet.points(Layer::Rejections).iter().sum::<Vec3>(), Vec3::X * 20.0);
    assert!(matches!(Layer::Rejections.color(), [200..=255, 0..100, 0..100]));
}

#[test]
fn shapes_lie_on_the_ground_of_either_up_axis() {
    let mut game = Game { targeting: Targeting::new(Up::Y), ..Game::new() };
    let hero = game.hero(Profile::within(10.0).policy(ViewAngle::new()));
    let sheet = Sheet::of(&mut game, Drawing::selector(hero));
    assert!(
        sheet.has_point(Layer::Cones, [0.0, 0.0, 10.0]) && sheet.lines.iter().all(|line| line.0.y == 0.0)
    );
}

#[test]
fn a_screen_box_is_drawn_where_the_camera_shows_it() {
    let (mut game, hero) =
        Game::with_hero(Profile::within(10.0).policy(ScreenBox::new().half_size([0.5, 0.25])));
    let camera = Camera::new([-3.0, 0.0, 2.0], [1.0, 0.0, -0.2], [0.0, 0.0, 1.0]);
    game.steer(hero, |selector| selector.set_viewpoint(Viewpoint::new().camera(camera)));
    let points = Sheet::of(&mut game, Drawing::selector(hero)).points(Layer::ScreenBoxes);
    let on_screen: Vec<_> = points.into_iter().filter_map(|point| camera.to_screen(point)).collect();
    assert_eq!(on_screen.len(), 12);
    assert!(on_screen.iter().all(|at| at.abs().distance([0.5, 0.25].into()) < 1e-4));
}

#[test]
fn an_orthographic_screen_box_has_parallel_edges() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0).policy(ScreenBox::new()));
    let camera = Camera::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]).orthographic(8.0, 2.0);
    game.steer(hero, |selector| selector.set_viewpoint(Viewpoint::new().camera(camera)));
    let points = Sheet::of(&mut game, Drawing::selector(hero)).points(Layer::ScreenBoxes);
    assert_eq!(points.len(), 16);
    assert!(points.iter().all(|point| point.truncate().abs() == [4.0, 2.0].into()));
}

#[test]
fn an_ordered_target_is_marked() {
    let (mut game, hero) = Game::with_hero(Profile::within(10.0));
    let enemy = game.enemy(4.0, 0.0);
    assert_eq!(Sheet::of(&mut game, Drawing::selector(hero)).points(Layer::Locks), []);
    game.steer(hero, |selector| selector.set_order(Some(enemy)));
    assert!(Sheet::of(&mut game, Drawing::selector(hero)).has_point(Layer::Locks, [4.5, 0.0, 0.0]));
}

#[test]
fn it_keeps_to_a_region_a_selector_or_some_layers() {
    let mut game = Game::new();
    let (west, east) = (game.hero(Profile::within(10.0)), game.hero(Profile::within(10.0)));
    game.place(east, 100.0, 0.0);
    game.enemy(1.0, 1.0);
    game.enemy(101.0, 2.0);
    game.wall(103.0, 5.0);
    let mut count = |drawing, layer| Sheet::of(&mut game, drawing).points(layer).len() / 2;
    let in_the_west = Drawing::everything().region([50.0, 50.0], [-50.0, -50.0]);
    let drawings = [Drawing::everything(), in_the_west, Drawing::selector(west), Drawing::selector(east)];
    assert_eq!(drawings.map(|drawing| count(drawing, Layer::Targets)), [2, 1, 1, 1]);
    assert_eq!(drawings.map(|drawing| count(drawing, Layer::SightCells)), [4, 0, 0, 4]);
    assert_eq!(count(Drawing::everything().region([0.0, 60.0], [9.0, 70.0]), Layer::IndexCells), 0);

    let cells = Sheet::of(&mut game, Drawing::everything().only([Layer::IndexCells]));
    assert!(cells.lines.iter().all(|line| line.2 == Layer::IndexCells));
    assert!(
        cells.has_point(Layer::IndexCells, [1.0, 1.0, 0.0])
            && cells.has_point(Layer::IndexCells, [101.0, 2.0, 0.0])
    );
}

#[test]
fn a_director_draws_its_volume_and_areas() {
    let mut game = Game::new();
    let settings = DirectorSettings::new([0.0; 3], [8.0, 8.0, 0.0], 2.0).radius(0.5);
    let mut director = Director::new(settings).unwrap();
    director.beat_with(&mut game.world, &game.targeting, Beat::new().spawn(1).activate(1));
    let sheet = |drawing| {
        let mut sheet = Sheet::default();
        director.draw(Up::Z, drawing, &mut sheet);
        sheet
    };
    let all = sheet(Drawing::everything());
    assert!(all.has_point(Layer::SpawnAreas, [4.0, -4.0, 0.0]));
    let areas = director.area_counts().iter().product::<u32>() as usize;
    assert_eq!(all.lines.len(), 4 + 2 * (areas - 1) + 4);
    let held = director.area(director.targets().next().unwrap().area).unwrap();
    assert_eq!(all.texts, [(held.position, "active".into(), Layer::SpawnAreas)]);
    assert_eq!(sheet(Drawing::everything().region([9.0, 9.0], [20.0, 20.0])).lines, []);
}

#[test]
fn a_turret_gets_its_heading_pitch_and_reach_downhill_and_a_turned_target_its_outline() {
    let (mut game, hero) =
        Game::with_hero(Profile::within(10.0).pitch_degrees(-90.0, 30.0).range_per_height(1.0));
    game.world.get::<&mut Selector>(hero).unwrap().set_heading([0.0, 2.0, 0.0]);
    let wall = game.enemy(0.0, 0.0);
    let pose = Pose::at([5.0, 0.0, -2.0]).facing([3.0, 4.0, 0.0]);
    game.world.insert(wall, (pose, Body::boxed([5.0, 0.0, 1.0]), Turns)).unwrap();
    let sheet = Sheet::of(&mut game, Drawing::selector(hero));
    assert!(
        sheet.has_point(Layer::Cones, [0.0, 10.0, 0.0]) && sheet.has_point(Layer::Cones, [0.0, 8.660, 5.0])
    );
    assert!(sheet.has_point(Layer::Ranges, [-12.0, 0.0, -2.0]));
    assert!(sheet.has_point(Layer::Targets, [8.0, 4.0, -2.0]));
}
