use rand_pcg::Pcg32;
use swarmlock::glam::Vec3;
use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::*;

fn aiming() -> Game {
    let mut game = Game::new(Profile::stick_aim(10.0, StickAim::new()));
    game.look(ahead().stick(stick(0.0)));
    game
}

#[test]
fn by_default_angle_outweighs_distance() {
    let mut game = aiming();
    let (_, aligned) = (game.enemy(at(44.0, 2.0)), game.enemy(at(0.0, 9.0)));
    assert_eq!(game.target(), Some(aligned));
}

#[test]
fn a_resting_stick_changes_and_acquires_nothing() {
    let mut game = aiming();
    let held = game.enemy(at(30.0, 9.0));
    assert_eq!(game.target(), Some(held));
    game.look(ahead().stick([0.0, 0.05]));
    game.enemy(at(0.0, 1.0));
    assert_eq!([game.target(), game.pick()], [Some(held); 2]);
    game.world.despawn(held).unwrap();
    assert_eq!([game.target(), game.pick()], [None; 2]);
}

#[test]
fn the_held_target_stays_outside_the_cone_but_not_out_of_range() {
    let mut game = aiming();
    let held = game.enemy(at(0.0, 10.0));
    game.tick();
    game.look(ahead().stick(stick(180.0)));
    assert_eq!(game.target(), Some(held));
    game.set(held, Pose::at(at(180.0, 10.1)));
    assert_eq!(game.target(), None);
}

/// The rules as they are stated, with the cooldown counted in ticks.
struct Formula {
    range: f32,
    cone: f32,
    angle_weight: f32,
    distance_weight: f32,
    margin: f32,
    held: Option<Entity>,
    cooldown: u32,
    switches: u32,
}

impl Formula {
    fn step(&mut self, enemies: &[(Entity, Vec3)], aim: Option<Vec3>) {
        self.cooldown = self.cooldown.saturating_sub(1);
        let in_range = || enemies.iter().filter(|(_, place)| place.length() <= self.range);
        let held = in_range().find(|(enemy, _)| Some(*enemy) == self.held);
        self.held = held.map(|(enemy, _)| *enemy);
        let Some(aim) = aim else { return };
        let cost = |place: Vec3| {
            (1.0 - aim.dot(place.normalize())) * self.angle_weight
                + place.length() / self.range * self.distance_weight
        };
        let in_cone = in_range().filter(|(_, place)| aim.dot(place.normalize()) >= stick(self.cone / 2.0)[1]);
        let Some((best, place)) = in_cone.min_by(|a, b| cost(a.1).total_cmp(&cost(b.1))) else { return };
        match held {
            None => self.held = Some(*best),
            Some((_, old)) if self.cooldown == 0 && cost(*place) + self.margin < cost(*old) => {
                (self.held, self.cooldown, self.switches) = (Some(*best), 3, self.switches + 1);
            }
            Some(_) => {}
        }
    }
}

#[test]
fn stick_aiming_matches_its_formula_over_random_scenes() {
    let (mut dice, mut switches) = (Pcg32::new(11, 1), 0);
    let mut roll = |low, high| between(&mut dice, low, high);
    for scene in 0..100 {
        let (range, cone, margin) = (roll(5.0, 15.0), roll(20.0, 340.0), roll(0.0, 0.4));
        let (angle_weight, distance_weight) = (roll(0.1, 3.0), roll(0.1, 3.0));
        let aim =
            StickAim::new().cone_degrees(cone).angle_weight(angle_weight).distance_weight(distance_weight);
        let mut game = Game::new(Profile::stick_aim(range, aim.margin(margin)).switch_cooldown_seconds(0.3));
        let mut formula = Formula {
            range,
            cone,
            angle_weight,
            distance_weight,
            margin,
            held: None,
            cooldown: 0,
            switches: 0,
        };
        let mut enemies: Vec<_> =
            (0..20).map(|_| (game.enemy(Vec3::ZERO), at(roll(0.0, 360.0), roll(1.0, 18.0)))).collect();
        for tick in 0..30 {
            for (enemy, place) in &mut enemies {
                *place += at(roll(0.0, 360.0), 0.5);
                game.set(*enemy, Pose::at(*place + Vec3::Y * roll(-9.0, 9.0)));
            }
            let degrees = (roll(0.0, 1.0) < 0.8).then(|| roll(0.0, 360.0));
            game.look(ahead().stick(degrees.map_or([0.0; 2], stick)));
            formula.step(&enemies, degrees.map(|degrees| at(degrees, 1.0)));
            assert_eq!(game.target(), formula.held, "scene {scene}, tick {tick}");
        }
        switches += formula.switches;
    }
    assert!(switches > 300);
}
