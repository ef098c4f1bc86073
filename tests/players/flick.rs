use rand_pcg::Pcg32;
use swarmlock::PlayerChange::{LockMoved, LockRefused};
use swarmlock::glam::{Vec2, Vec3};
use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::*;

const RIGHT: [f32; 2] = [1.0, 0.0];

/// A lock on the middle of the screen.
fn flicking(flick: Flick) -> (Game, Entity) {
    let mut game = Game::new(Profile::soulslike().flick(flick));
    let locked = game.locked_enemy(at(0.0, 10.0));
    (game, locked)
}

impl Game {
    fn on_screen(&mut self, x: f32, y: f32) -> Entity {
        self.enemy([x, y, -10.0])
    }

    fn push(&mut self, stick: [f32; 2]) -> Option<Entity> {
        self.player().set_flick_stick(stick);
        self.tick();
        self.player().lock()
    }

    fn preview(&mut self, stick: [f32; 2]) -> Option<Entity> {
        self.targeting.refresh(&self.world);
        self.targeting.preview_flick(&self.world, self.hero, stick)
    }
}

#[test]
fn a_flick_moves_the_lock_to_a_newcomer_beyond_the_locks_own_cone() {
    let (mut game, from) = flicking(Flick::new());
    let (_, to) = (game.on_screen(-1.0, 0.0), game.on_screen(7.0, 0.0));
    game.player().set_flick_stick(RIGHT);
    assert_eq!(game.tick(), [LockMoved { from, to }]);
    assert_eq!(game.selector().target(), Some(to));
}

#[test]
fn input_of_0_05_never_flicks_and_0_6_does() {
    let (mut game, locked) = flicking(Flick::new());
    let next = game.on_screen(2.0, 0.0);
    assert_eq!(game.preview([0.05, 0.0]), None);
    game.player().switch_lock([0.05, 0.0]);
    for push in [0.05, f32::NAN, f32::INFINITY, 0.59] {
        assert_eq!(game.push([push, 0.0]), Some(locked));
    }
    assert_eq!(game.push([0.6, 0.0]), Some(next));
    let hair_trigger = base_profile().flick(Flick::new().activation(0.05).rearm(0.0));
    assert!(game.targeting.add_profile("hero", hair_trigger).is_err());
}

#[test]
fn a_held_stick_switches_once_and_rearms_at_0_3() {
    let (mut game, _) = flicking(Flick::new());
    let (second, third) = (game.on_screen(2.0, 0.0), game.on_screen(4.0, 0.0));
    for push in [1.0, 1.0, 1.0, 1.0, 1.0, 0.31, 1.0, 0.3] {
        assert_eq!(game.push([push, 0.0]), Some(second));
    }
    assert_eq!(game.push(RIGHT), Some(third));
}

#[test]
fn a_second_flick_waits_for_the_cooldown() {
    let (mut game, _) = flicking(Flick::new());
    let (second, third) = (game.on_screen(2.0, 0.0), game.on_screen(4.0, 0.0));
    assert_eq!([1.0, 0.0, 1.0, 1.0].map(|x| game.push([x, 0.0]).unwrap()), [second, second, second, third]);
}

#[test]
fn a_stick_that_was_pushed_before_the_lock_does_not_flick() {
    let mut game = Game::new(Profile::soulslike());
    let (first, _) = (game.on_screen(0.0, 0.0), game.on_screen(2.0, 0.0));
    game.player().press_lock();
    assert_eq!([RIGHT; 2].map(|stick| game.push(stick)), [Some(first); 2]);
}

#[test]
fn the_cone_reaches_60_degrees_to_each_side() {
    for (degrees, inside) in [(59.0, true), (61.0, false), (-59.0, true), (-61.0, false)] {
        let (mut game, _) = flicking(Flick::new());
        let [y, x] = stick(degrees);
        game.on_screen(x, y);
        assert_eq!(game.preview(RIGHT).is_some(), inside, "{degrees}");
    }
}

#[test]
fn a_flick_turns_at_most_90_degrees_and_never_behind_the_camera() {
    for (from, to, reached) in [(-45.0, 44.0, true), (-45.0, 46.0, false), (60.0, 100.0, false)] {
        let mut game = Game::new(base_profile());
        game.locked_enemy(at(from, 10.0));
        game.enemy(at(to, 10.0));
        assert_eq!(game.preview(RIGHT).or(game.preview([-1.0, 0.0])).is_some(), reached, "{to}");
    }
}

#[test]
fn either_axis_inverts_for_the_stick_but_not_for_the_games_own_switch() {
    for (flick, stick) in
        [(Flick::new().invert_x(true), [-1.0, 1.0]), (Flick::new().invert_y(true), [1.0, -1.0])]
    {
        let (mut game, from) = flicking(flick);
        let to = game.on_screen(2.0, 2.0);
        assert_eq!((game.preview(stick), game.preview([1.0, 1.0])), (Some(to), None));
        assert_eq!(game.player().lock(), Some(from));
        assert_eq!(game.push(stick), Some(to));
        game.player().switch_lock([-1.0, -1.0]);
        assert_eq!(game.tick(), [LockMoved { from: to, to: from }]);
    }
}

#[test]
fn with_the_stick_disabled_the_game_still_switches_and_hears_why_not() {
    let (mut game, from) = flicking(Flick::new().enabled(false));
    let to = game.on_screen(2.0, 0.0);
    assert_eq!(game.push(RIGHT), Some(from));
    (0..2).for_each(|_| game.player().switch_lock(RIGHT));
    assert_eq!(game.tick(), [LockMoved { from, to }, LockRefused(LockReason::NoCandidate)]);
    game.press();
    game.player().switch_lock(RIGHT);
    assert_eq!(game.tick(), [LockRefused(LockReason::NotLocked)]);
}

#[test]
fn extra_policies_veto_and_rate_for_switching_only() {
    let (mut game, _) = flicking(Flick::new().policy(Condition::category(["boss"])).policy(Hurt::new()));
    let [minion, healthy, hurt] = [1.0, 2.0, 3.0].map(|x| game.on_screen(x, 0.0));
    [healthy, hurt].into_iter().for_each(|boss| game.set(boss, Categories::new(["boss"])));
    game.set(minion, Health::new(1.0, 10.0));
    assert_eq!(game.preview(RIGHT), Some(healthy));
    game.set(hurt, Health::new(5.0, 10.0));
    assert_eq!(game.preview(RIGHT), Some(hurt));
    game.press();
    assert!(game.score(minion).is_some());
}

#[test]
fn a_flick_passes_over_whoever_could_not_be_locked() {
    let others: [Spoiler; 2] =
        [|game, enemy| game.set(enemy, Walled), |game, enemy| game.set(enemy, Pose::at(at(2.0, 21.0)))];
    for spoil in SPOILERS.map(|(spoil, _)| spoil).into_iter().chain(others) {
        let (mut game, _) = flicking(Flick::new());
        let (near, far) = (game.on_screen(1.0, 0.0), game.on_screen(3.0, 0.0));
        spoil(&mut game, near);
        assert_eq!(game.push(RIGHT), Some(far));
    }
}

#[test]
fn a_flick_weighs_direction_0_35_against_proximity_0_65_over_random_scenes() {
    let (mut dice, mut flicks) = (Pcg32::new(5, 1), 0);
    let square = Camera::new(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y).field_of_view(90.0, 1.0);
    for _ in 0..200 {
        let (mut game, _) = flicking(Flick::new());
        game.look(Viewpoint::new().camera(square));
        let direction = Vec2::from(stick(between(&mut dice, 0.0, 360.0)));
        let mut scores = Vec::new();
        for _ in 0..12 {
            let place = Vec2::new(between(&mut dice, -1.0, 1.0), between(&mut dice, -1.0, 1.0));
            let enemy = game.enemy(place.extend(-1.0) * between(&mut dice, 2.0, 11.0));
            let degrees = libm::atan2f(direction.perp_dot(place), direction.dot(place)).abs()
                * (180.0 / std::f32::consts::PI);
            let score = 0.35 * (1.0 - degrees / 60.0) + 0.65 * (1.0 - place.length() / 8f32.sqrt());
            scores.extend((degrees <= 60.0).then_some((score, enemy)));
        }
        let best = scores.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, enemy)| enemy);
        assert_eq!(game.preview(direction.into()), best);
        flicks += usize::from(best.is_some());
    }
    assert!(flicks > 150);
}

#[test]
fn a_preview_and_a_pick_heed_a_lent_occluder() {
    struct Hiding(Entity);

    impl Occluder for Hiding {
        fn blocks(&self, ray: &Ray, _: &View<'_>) -> bool {
            ray.target == Some(self.0)
        }
    }

    let (mut game, _) = flicking(Flick::new());
    let (near, far) = (game.on_screen(2.0, 0.0), game.on_screen(4.0, 0.0));
    assert_eq!(game.preview(RIGHT), Some(near));
    let hiding = Hiding(near);
    let frame = Frame::new().occluder(&hiding);
    assert_eq!(game.targeting.preview_flick_with(&game.world, game.hero, RIGHT, frame), Some(far));

    let mut game = Game::new(Profile::soulslike());
    let (near, far) = (game.on_screen(2.0, 0.0), game.on_screen(4.0, 0.0));
    game.targeting.refresh(&game.world);
    assert_eq!(game.targeting.pick_now(&mut game.world, game.hero, 0), Some(near));
    let hiding = Hiding(near);
    let frame = Frame::new().occluder(&hiding);
    assert_eq!(game.targeting.pick_now_with(&mut game.world, game.hero, 0, frame), Some(far));
}
