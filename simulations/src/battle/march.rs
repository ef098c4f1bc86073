//! Armies advance on their foes, round obstacles and crowds, until a weapon can hit.

use std::f32::consts::FRAC_1_SQRT_2;

use rayon::prelude::*;
use swarmlock::glam::{Vec2, Vec3};
use swarmlock::hecs::{Entity, ViewBorrow, World};
use swarmlock::{Health, Key, Pose, Relation, Selector, SightGrid, Targetable, Team, Up, Velocity, WhyNot};

use super::flow::Flow;
use super::formation::Station;
use super::layout::bounds_of;
use super::{SIDES, above_ground, side_of, sides_that_are};
use crate::scenario::{Army, Scenario};
use crate::terrain::Terrain;

const TICKS_BETWEEN_PLANS: u32 = 10;
const UNITS_PER_BATCH: u32 = 4096;

/// Component: a unit that moves.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marcher {
    speed: f32,
    flies: bool,
    /// Its height above the ground.
    altitude: f32,
    /// It enters no cell that holds this many.
    crowd_limit: u16,
    /// Its post and the length of its leash.
    pub tether: Option<(Vec2, f32)>,
    next: Pose,
}

impl Marcher {
    pub fn new(army: &Army, altitude: f32, field: &Terrain) -> Self {
        let in_formation = field.cell_size / army.spacing();
        let crowd_limit = (1.5 * in_formation * in_formation).ceil().max(2.0) as u16;
        Self {
            speed: army.speed,
            flies: army.flies,
            altitude,
            crowd_limit,
            tether: None,
            next: Pose::at(Vec3::ZERO),
        }
    }
}

/// Bare ground under all the armies and round them, for a scenario with no map.
pub(crate) fn open_field(scenario: &Scenario, stations: &[Vec<Station>]) -> Terrain {
    const MOST_CELLS: f32 = 512.0;
    let up = scenario.up;
    let listed =
        scenario.units.iter().filter_map(|unit| unit.traits.position).map(|at| up.ground(at.in_world(up)));
    let listed = listed.filter(|place| place.abs().cmplt(Vec2::splat(1e6)).all());
    let volume = scenario.direction.iter().flat_map(|direction| direction.corners()).map(|at| up.ground(at));
    let (low, high) =
        bounds_of(stations.iter().flatten().map(|station| station.place).chain(listed).chain(volume));
    let spacing = scenario.armies.iter().map(Army::spacing).fold(f32::MAX, f32::min);
    let margin = (high - low).max_element() / 8.0 + 8.0 * spacing;
    let extent = high - low + 2.0 * margin;
    let cell_size = (extent.max_element() / MOST_CELLS).max(spacing);
    let cells = (extent / cell_size).as_uvec2() + 1;
    let mut field = Terrain::open(cells.x as usize, cells.y as usize).expect("the cell size keeps it small");
    (field.cell_size, field.origin) = (cell_size, low - margin);
    field
}

pub(crate) struct March {
    up: Up,
    seconds: f32,
    foes: [u128; SIDES],
    flows: Vec<Flow>,
    /// The walkers in each cell.
    crowds: Vec<u16>,
    ticks_until_plan: u32,
}

type Mover<'a> = (&'a mut Marcher, &'a Pose, &'a Key, Option<&'a Team>, Option<&'a Selector>);

impl March {
    /// `None` if no army moves.
    pub fn new(scenario: &Scenario) -> Option<Self> {
        scenario.armies.iter().any(|army| army.speed > 0.0).then(|| Self {
            up: scenario.up,
            seconds: scenario.tick_length.as_secs_f32(),
            foes: sides_that_are(Relation::Hostile, &scenario.diplomacy),
            flows: std::iter::repeat_with(Flow::default).take(SIDES).collect(),
            crowds: Vec::new(),
            ticks_until_plan: 0,
        })
    }

    pub fn advance(&mut self, world: &mut World, field: &Terrain, sight: Option<&SightGrid>) {
        if self.ticks_until_plan == 0 {
            self.plan(world, field);
            self.ticks_until_plan = TICKS_BETWEEN_PLANS;
        }
        self.ticks_until_plan -= 1;
        self.count_crowds(world, field);
        {
            let poses = world.view::<&Pose>();
            let scene = Scene { march: self, field, sight, poses: &poses };
            let mut movers = world.query::<Mover<'_>>();
            let batches: Vec<_> = movers.iter_batched(UNITS_PER_BATCH).collect();
            batches.into_par_iter().for_each(|batch| batch.for_each(|mover| scene.steer(mover)));
        }
        for (marcher, pose, velocity) in world.query_mut::<(&Marcher, &mut Pose, &mut Velocity)>() {
            velocity.0 = (marcher.next.position - pose.position) / self.seconds.max(1e-6);
            *pose = marcher.next;
        }
    }

    fn plan(&mut self, world: &mut World, field: &Terrain) {
        let (mut targets, mut walkers) = (vec![Vec::new(); SIDES], vec![Vec::new(); SIDES]);
        for (pose, team, targetable, health, marcher) in
            world.query_mut::<(&Pose, Option<&Team>, &Targetable, Option<&Health>, Option<&Marcher>)>()
        {
            let cell = field.index_at(self.up.ground(pose.position));
            // Nobody marches on aircraft, which most could not hit.
            let is_goal =
                targetable.0 && health.is_none_or(Health::is_alive) && marcher.is_none_or(|unit| !unit.flies);
            targets[side_of(team)].extend(cell.filter(|_| is_goal));
            walkers[side_of(team)].extend(cell.filter(|_| marcher.is_some()));
        }
        self.flows.par_iter_mut().zip(&walkers).zip(self.foes).for_each(|((flow, walkers), foes)| {
            if !walkers.is_empty() {
                let goals = targets.iter().enumerate().filter(|(side, _)| foes >> side & 1 == 1);
                flow.plan(field, goals.flat_map(|(_, cells)| cells).copied(), walkers.iter().copied());
            }
        });
    }

    fn count_crowds(&mut self, world: &mut World, field: &Terrain) {
        self.crowds.clear();
        self.crowds.resize(field.cells().len(), 0);
        for (marcher, pose) in world.query_mut::<(&Marcher, &Pose)>() {
            if let Some(cell) = field.index_at(self.up.ground(pose.position)).filter(|_| !marcher.flies) {
                self.crowds[cell] = self.crowds[cell].saturating_add(1);
            }
        }
    }
}

/// What every mover may read.
struct Scene<'a, 'w> {
    march: &'a March,
    field: &'a Terrain,
    sight: Option<&'a SightGrid>,
    poses: &'a ViewBorrow<'w, &'static Pose>,
}

impl Scene<'_, '_> {
    fn place_of(&self, entity: Entity) -> Option<Vec2> {
        self.poses.get(entity).map(|pose| self.march.up.ground(pose.position))
    }

    #[inline]
    fn steer(&self, (marcher, pose, key, team, selector): Mover<'_>) {
        let up = self.march.up;
        let here = up.ground(pose.position);
        marcher.next = *pose;
        let Some(cell) = self.field.index_at(here) else { return };
        // The first weapon decides where the unit goes; the others fire on the move.
        let remembered = || selector?.last_seen().map(|(_, position)| up.ground(position));
        let quarry = selector.and_then(|selector| self.place_of(selector.target()?)).or_else(remembered);
        let chase = quarry.and_then(|quarry| Some(((quarry - here).try_normalize()?, quarry.distance(here))));
        if selector.is_some_and(|selector| selector.can_hit() || selector.why_not() == Some(WhyNot::NotAimed))
        {
            chase.into_iter().for_each(|(toward, _)| marcher.next.facing = up.point(toward, 0.0));
            return;
        }
        let stride =
            (marcher.speed * self.march.seconds).min(chase.map_or(f32::MAX, |(_, distance)| distance));
        // A unit with a claim pushes through, or those who wait for its slot would wall it out.
        let pushes = selector.is_some_and(|selector| selector.has_claim());
        let walk = Walk { scene: self, marcher, here, cell, stride, pushes };
        let onward = self.march.flows[side_of(team)].direction(cell);
        let onward = onward.or_else(|| up.ground(pose.facing).try_normalize().filter(|_| marcher.flies));
        let chase = chase.map(|(toward, _)| toward);
        let hand = if key.0 % 2 == 0 { 1.0 } else { -1.0 };
        let swerves = onward.or(chase).into_iter().flat_map(|ahead| {
            let aside = ahead.perp() * hand;
            [(ahead + aside) * FRAC_1_SQRT_2, (ahead - aside) * FRAC_1_SQRT_2, aside]
        });
        let mut headings = chase.into_iter().chain(onward).chain(swerves);
        if let Some((place, heading)) = headings.find_map(|heading| Some((walk.toward(heading)?, heading))) {
            let position = above_ground(self.sight, up, place, marcher.altitude);
            marcher.next = Pose::at(position).facing(up.point(heading, 0.0));
        }
    }
}

/// One unit's step.
struct Walk<'a, 'w> {
    scene: &'a Scene<'a, 'w>,
    marcher: &'a Marcher,
    here: Vec2,
    cell: usize,
    stride: f32,
    pushes: bool,
}

impl Walk<'_, '_> {
    /// Where the step ends, if there is room for any of it. A long one is taken in parts, so it jumps no wall.
    #[inline]
    fn toward(&self, heading: Vec2) -> Option<Vec2> {
        let field = self.scene.field;
        let parts = ((self.stride / field.cell_size).min(Terrain::MAX_SIDE as f32) as u32) + 1;
        let part = heading * (self.stride / parts as f32).min(field.cell_size);
        let places = (0..parts).scan(self.here, |place, _| {
            let from = std::mem::replace(place, *place + part);
            self.allows(from, *place).then_some(*place)
        });
        places.last()
    }

    #[inline]
    fn allows(&self, from: Vec2, to: Vec2) -> bool {
        let Self { scene: Scene { field, march, .. }, marcher, .. } = self;
        let Some(cell) = field.index_at(to) else { return false };
        let is_open = |point| field.cell_at(point).is_some_and(|cell| cell.is_walkable());
        let has_room = || self.pushes || march.crowds[cell] < marcher.crowd_limit;
        let cuts_no_corner = || is_open(from.with_x(to.x)) || is_open(from.with_y(to.y));
        marcher.tether.is_none_or(|(post, length)| to.distance(post) <= length.max(from.distance(post)))
            && (marcher.flies || cell == self.cell || is_open(to) && has_room() && cuts_no_corner())
    }
}
