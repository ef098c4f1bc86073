//! A small lockstep game: two armies at a crumbling wall, heroes who lock on, and a horde.
//!
//! It keeps to the conditions of `docs/determinism.md`: every entity has a key, and the game's own systems visit
//! entities in order of key wherever order matters.

pub mod rules;
mod save;
pub mod units;

use std::time::Duration;

use swarmlock::glam::Vec3;
use swarmlock::hecs::{Entity, World};
use swarmlock::prelude::*;
use swarmlock::topics::abilities::{CastReport, Landing, Ticket};
use swarmlock::topics::armies::{SeenBy, Velocity};
use swarmlock::topics::determinism::Key;
use swarmlock::topics::director::{Beat, Director, DirectorReport};
use swarmlock::topics::players::{Camera, Player, Viewpoint};

pub use self::save::Save;
use self::units::{Field, HEROES};

pub const TICK: Duration = Duration::from_millis(100);

/// One player's buttons, a bit each.
pub type Buttons = u8;
const LOCK: Buttons = 1;
const FLICK_LEFT: Buttons = 2;
const FLICK_RIGHT: Buttons = 4;
const CAST: Buttons = 8;
const WALK: Buttons = 16;

/// What a busy player would press.
pub fn scripted_buttons(player: usize, tick: u32) -> Buttons {
    const SCRIPT: [Buttons; 12] =
        [WALK, LOCK, CAST, FLICK_LEFT, CAST, WALK, FLICK_RIGHT, CAST, FLICK_LEFT, CAST | WALK, 0, CAST];
    SCRIPT[(tick as usize + player * 11) % SCRIPT.len()]
}

pub struct Game {
    pub world: World,
    pub targeting: Targeting,
    pub director: Director,
    pub tick: u32,
    /// Each with the tick at which it lands.
    arrows: Vec<(Ticket, u32)>,
    field: Field,
}

/// What a tick did, besides the events that `Targeting` keeps.
pub struct News {
    pub landings: Vec<Landing>,
    pub horde: Vec<DirectorReport>,
}

impl Game {
    pub fn new(units: u64) -> Self {
        let mut game = Self::before_enlisting(units);
        (0..units).for_each(|key| _ = game.enlist(key));
        game
    }

    /// A field with room for so many units, and nobody on it.
    pub fn before_enlisting(units: u64) -> Self {
        let field = Field::for_units(units);
        let (targeting, director) = (rules::targeting(field), rules::director(field));
        Self { world: World::new(), targeting, director, tick: 0, arrows: Vec::new(), field }
    }

    pub fn enlist(&mut self, key: u64) -> Entity {
        self.world.spawn(units::unit(key, self.field).build())
    }

    /// Every entity that has a key, in order of key.
    pub fn roll(&self) -> Vec<(Key, Entity)> {
        let mut roll: Vec<_> =
            self.world.query::<(&Key, Entity)>().iter().map(|(key, it)| (*key, it)).collect();
        roll.sort_unstable();
        roll
    }

    pub fn advance(&mut self, buttons: [Buttons; 2]) -> News {
        let roll = self.roll();
        let heroes: Vec<_> = roll.iter().take_while(|(key, _)| key.0 < HEROES).copied().collect();
        heroes.iter().for_each(|(key, hero)| self.steer(*hero, buttons[key.0 as usize % 2]));
        self.crumble_wall();
        self.drift_fog();

        self.targeting.update(&mut self.world, TICK);
        let landings = self.fight();
        let mut horde = vec![self.director.update(&mut self.world, &self.targeting, TICK)];
        if self.tick.is_multiple_of(4) {
            let heroes: Vec<_> = heroes.iter().map(|(_, hero)| *hero).collect();
            horde.push(self.director.beat_with(
                &mut self.world,
                &self.targeting,
                Beat::new().players(&heroes),
            ));
        }

        self.march(&roll);
        heroes.iter().for_each(|(key, hero)| self.queue_smite(*hero, buttons[key.0 as usize % 2]));
        self.bury(&roll);
        self.tick += 1;
        News { landings, horde }
    }

    fn steer(&mut self, hero: Entity, buttons: Buttons) {
        let Ok((pose, selector, player)) =
            self.world.query_one_mut::<(&mut Pose, &mut Selector, &mut Player)>(hero)
        else {
            return;
        };
        let axis = |button| f32::from(buttons & button != 0);
        pose.position.y += 0.25 * axis(WALK);
        let camera = Camera::new(pose.position - 3.0 * pose.facing + 2.0 * Vec3::Z, pose.facing, Vec3::Z);
        selector.set_viewpoint(Viewpoint::new().camera(camera));
        player.set_flick_stick([axis(FLICK_RIGHT) - axis(FLICK_LEFT), 0.0]);
        if buttons & LOCK != 0 {
            player.press_lock();
        }
    }

    fn crumble_wall(&mut self) {
        let grid = self.targeting.sight_grid_mut().expect("the field has a grid");
        for row in (self.tick / 2..grid.rows()).step_by(24) {
            grid.set_blocked(rules::WALL_COLUMN, row, false).expect("the wall is on the grid");
        }
    }

    fn drift_fog(&mut self) {
        for (key, team, seen_by) in self.world.query_mut::<(&Key, &Team, &mut SeenBy)>() {
            let is_hidden = (key.0 / 16 + u64::from(self.tick / 3)).is_multiple_of(3);
            *seen_by = if is_hidden { SeenBy::teams([*team]) } else { SeenBy(u64::MAX) };
        }
    }

    fn fight(&mut self) -> Vec<Landing> {
        let fired = self.targeting.execute(&mut self.world).iter().filter_map(CastReport::ticket);
        self.arrows.extend(fired.zip(0..).map(|(ticket, nth)| (ticket, self.tick + 1 + nth % 3)));
        let due = self.arrows.extract_if(.., |(_, lands)| *lands <= self.tick);
        due.map(|(ticket, _)| self.targeting.land(&mut self.world, ticket)).collect()
    }

    /// Everyone but the heroes turns to a target or its last trace, and closes in until it can hit.
    fn march(&mut self, roll: &[(Key, Entity)]) {
        let place = |entity| self.world.get::<&Pose>(entity).ok().map(|pose| pose.position);
        let course = |unit| {
            let selector = self.world.get::<&Selector>(unit).ok()?;
            let goal = selector.target().and_then(place).or(selector.last_seen().map(|(_, at)| at))?;
            let facing = (goal - place(unit)?).try_normalize()?;
            Some((unit, facing, if selector.can_hit() { 0.0 } else { 4.0 }))
        };
        let soldiers = roll.iter().filter(|(key, _)| key.0 >= HEROES);
        for (unit, facing, speed) in soldiers.filter_map(|(_, unit)| course(*unit)).collect::<Vec<_>>() {
            if let Ok((pose, velocity)) = self.world.query_one_mut::<(&mut Pose, &mut Velocity)>(unit) {
                (pose.facing, velocity.0) = (facing, facing * speed);
                pose.position += velocity.0 * TICK.as_secs_f32();
            }
        }
    }

    /// The cast waits for the next tick, so saves hold queued casts.
    fn queue_smite(&self, hero: Entity, buttons: Buttons) {
        let target = self.world.get::<&Selector>(hero).ok().and_then(|selector| selector.target());
        if let Some(target) = target.filter(|_| buttons & CAST != 0) {
            self.targeting.submit(Cast::new(hero, AbilityId::of("smite"), target));
        }
    }

    /// In order of key, since the order of despawning decides the handles of later spawns.
    fn bury(&mut self, roll: &[(Key, Entity)]) {
        for (_, unit) in roll.iter().filter(|(key, _)| key.0 % 3 == u64::from(self.tick % 3)) {
            if self.world.get::<&Health>(*unit).is_ok_and(|health| !health.is_alive()) {
                self.world.despawn(*unit).expect("it has health, so it exists");
            }
        }
    }
}
