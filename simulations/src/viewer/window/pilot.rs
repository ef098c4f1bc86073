//! A unit that is played by hand. It keeps its own profile and abilities.

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::hecs::Entity;
use swarmlock::{
    Abilities, AbilityId, AutoFire, Camera, Cast, Health, Player, PlayerChange, Pose, Selector, Up, Velocity,
    Viewpoint,
};

use crate::battle::ground_level;
use crate::battle::march::Marcher;
use crate::simulation::player::Controls;
use crate::{Cell, Simulation};

/// In world units a second.
const SPEED: f32 = 8.0;
/// Where the camera that policies and flicks are judged against is, and how far ahead it looks.
const CAMERA_BEHIND: f32 = 4.0;
const CAMERA_ABOVE: f32 = 2.0;
const CAMERA_AHEAD: f32 = 10.0;

pub(super) struct Pilot {
    pub unit: Entity,
    slot: usize,
    /// On the ground.
    pub walk: Vec2,
    /// The place on the ground that the mouse is over.
    pub aim: Option<Vec2>,
    /// Toward the unit's right, for one tick.
    pub flick: f32,
    pub cannot_die: bool,
    /// What came of the last lock, flick or cast.
    pub news: String,
    /// What moved, aimed and fired it before, to hand back.
    marcher: Option<Marcher>,
    auto_fire: Option<AutoFire>,
    player: Option<Player>,
    controls: Option<Controls>,
}

impl Pilot {
    /// `None` unless the unit has a selector.
    pub fn take_over(simulation: &mut Simulation, unit: Entity, slot: usize) -> Option<Self> {
        let (world, _) = simulation.parts_mut();
        world.get::<&Selector>(unit).ok()?;
        let pilot = Self {
            unit,
            slot,
            walk: Vec2::ZERO,
            aim: None,
            flick: 0.0,
            cannot_die: true,
            news: String::new(),
            marcher: world.remove_one(unit).ok(),
            auto_fire: world.remove_one(unit).ok(),
            player: world.remove_one(unit).ok(),
            controls: world.remove_one(unit).ok(),
        };
        world.insert_one(unit, Player::on_slot(slot)).ok()?;
        Some(pilot)
    }

    pub fn hand_back(self, simulation: &mut Simulation) {
        let (world, _) = simulation.parts_mut();
        // The component stays, since it is what ends the lock.
        let mut player = self.player.unwrap_or_else(|| Player::on_slot(self.slot));
        player.release_lock();
        _ = world.insert_one(self.unit, player);
        self.marcher.map(|marcher| world.insert_one(self.unit, marcher));
        self.controls.map(|controls| world.insert_one(self.unit, controls));
        self.auto_fire.map(|auto_fire| world.insert_one(self.unit, auto_fire));
        if let Ok(selector) = world.query_one_mut::<&mut Selector>(self.unit) {
            selector.set_viewpoint(Viewpoint::new());
        }
    }

    pub fn lock(&self, simulation: &Simulation) -> Option<Entity> {
        simulation.world().get::<&Player>(self.unit).ok()?.lock()
    }

    pub fn press_lock(&self, simulation: &mut Simulation) {
        if let Ok(player) = simulation.parts_mut().0.query_one_mut::<&mut Player>(self.unit) {
            player.press_lock();
        }
    }

    /// The names of the unit's abilities, sorted.
    pub fn abilities(&self, simulation: &Simulation) -> Vec<String> {
        let granted = simulation.world().get::<&Abilities>(self.unit).ok();
        let ids = granted.iter().flat_map(|granted| granted.iter());
        let mut names: Vec<_> =
            ids.filter_map(|id| simulation.targeting().ability_name(id).map(str::to_owned)).collect();
        names.sort_unstable();
        names
    }

    /// Casts one of its [`abilities`](Self::abilities) on its target.
    pub fn cast(&mut self, simulation: &mut Simulation, number: usize) {
        let target = simulation
            .world()
            .get::<&Selector>(self.unit)
            .ok()
            .and_then(|selector| selector.slot(self.slot)?.target());
        self.news = match (self.abilities(simulation).get(number), target) {
            (None, _) => format!("it has no ability {}", number + 1),
            (Some(name), None) => format!("{name}: no target"),
            (Some(name), Some(target)) => {
                let (world, targeting) = simulation.parts_mut();
                let report = targeting.activate(world, Cast::new(self.unit, AbilityId::of(name), target));
                format!("{name} on {}: {report}", simulation.name(target).unwrap_or_default())
            }
        };
    }

    /// Moves and turns the unit, and gives the next update its camera and sticks.
    pub fn drive(&mut self, simulation: &mut Simulation, seconds: f32) {
        let up = simulation.targeting().up();
        let Some(before) = pose_of(simulation, self.unit) else { return };
        let position = walked(simulation, before.position, self.walk.normalize_or_zero() * SPEED * seconds);
        let locked = self.lock(simulation).and_then(|target| pose_of(simulation, target));
        let toward = locked.map(|pose| up.ground(pose.position)).or(self.aim);
        let ahead = toward.and_then(|place| (place - up.ground(position)).try_normalize());
        let facing = up.point(ahead.unwrap_or(up.ground(before.facing).normalize_or(Vec2::X)), 0.0);

        type Parts<'a> = (
            &'a mut Pose,
            &'a mut Selector,
            &'a mut Player,
            Option<&'a mut Health>,
            Option<&'a mut Velocity>,
        );
        let Ok((pose, selector, player, health, velocity)) =
            simulation.parts_mut().0.query_one_mut::<Parts<'_>>(self.unit)
        else {
            return;
        };
        *pose = Pose::at(position).facing(facing);
        selector.set_viewpoint(Viewpoint::new().camera(camera(up, *pose)).stick(Vec2::Y));
        player.set_flick_stick([std::mem::take(&mut self.flick), 0.0]);
        health.into_iter().filter(|_| self.cannot_die).for_each(|health| health.current = health.max);
        velocity
            .into_iter()
            .filter(|_| seconds > 0.0)
            .for_each(|velocity| velocity.0 = (position - before.position) / seconds);
        self.ask_for_pick(simulation);
    }

    /// A profile that is on demand would otherwise never pick. Others keep their margin and cooldown.
    fn ask_for_pick(&self, simulation: &mut Simulation) {
        let (world, targeting) = simulation.parts_mut();
        let selector = world.query_one_mut::<&mut Selector>(self.unit).ok();
        let Some(slot) = selector.and_then(|selector| selector.slot_mut(self.slot)) else { return };
        let authored = serde_json::to_value(targeting.profile(slot.profile())).unwrap_or_default();
        if authored["on_demand"] == true {
            slot.request_pick();
        }
    }

    /// Notes what the last update did to its lock.
    pub fn hear(&mut self, simulation: &Simulation) {
        let name = |entity| simulation.name(entity).unwrap_or_default();
        for event in simulation.targeting().player_events().iter().filter(|event| event.selector == self.unit)
        {
            self.news = match event.change {
                PlayerChange::Locked(target) => format!("locked {}", name(target)),
                PlayerChange::LockMoved { from, to } => {
                    format!("flicked from {} to {}", name(from), name(to))
                }
                PlayerChange::Unlocked(target, reason) => {
                    format!("the lock on {} ended: {reason}", name(target))
                }
                PlayerChange::LockRefused(reason) => format!("refused: {reason}"),
                _ => continue,
            };
        }
    }
}

pub(super) fn pose_of(simulation: &Simulation, unit: Entity) -> Option<Pose> {
    simulation.world().get::<&Pose>(unit).ok().map(|pose| *pose).filter(|pose| pose.position.is_finite())
}

/// Slides along whatever is in the way. One who stands in it already may walk out.
fn walked(simulation: &Simulation, from: Vec3, step: Vec2) -> Vec3 {
    let (up, sight) = (simulation.targeting().up(), simulation.targeting().sight_grid());
    let is_open =
        |place| simulation.terrain().and_then(|terrain| terrain.cell_at(place)).is_none_or(Cell::is_walkable);
    let start = up.ground(from);
    let mut ends = [step, step * Vec2::X, step * Vec2::Y].into_iter().map(|step| start + step);
    let end = ends.find(|end| is_open(*end) || !is_open(start)).unwrap_or(start);
    up.point(end, up.height(from) + (ground_level(sight, end) - ground_level(sight, start)))
}

/// Over the shoulder, with its right where the window shows the unit's right.
fn camera(up: Up, pose: Pose) -> Camera {
    let sky = up.point(Vec2::ZERO, 1.0);
    let position = pose.position - pose.facing * CAMERA_BEHIND + sky * CAMERA_ABOVE;
    let camera = Camera::new(position, pose.position + pose.facing * CAMERA_AHEAD - position, sky);
    // With y down the window, ground of x and y is seen in a mirror.
    if up == Up::Z { camera.left_handed() } else { camera }
}
