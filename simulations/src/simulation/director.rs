//! Gives the director its beats, and makes units of its targets.

use std::sync::OnceLock;

use serde::Serialize;
use swarmlock::hecs::{Entity, World};
use swarmlock::{Beat, DamageCause, Director, DirectorReport, Pose, Up};

use super::equip::Change;
use super::spawn_ground::SpawnGround;
use super::{Simulation, spawn};
use crate::battle::{Directed, above_ground};
use crate::scenario::{Accuracy, Cue, Direction, Scenario};
use crate::terrain::Regions;

/// What the director has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct DirectionReport {
    /// Of the timer and of the script.
    pub beats: u64,
    /// New targets.
    pub spawned: u64,
    /// Targets that were asked for, but over a limit.
    pub over_limit: u64,
    /// Targets that were asked for, but found no room.
    pub no_room: u64,
    /// Activations.
    pub activated: u64,
    /// Those on the side where the first of `beats.players` is less accurate, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on_weak_side: Option<u64>,
    /// Losses of health to anything but expiry.
    pub hits: u64,
    /// Shots at targets that missed for want of `accuracy`.
    pub misses: u64,
    /// Lifespans that ended.
    pub expired: u64,
}

/// What the director did in one tick, by the names of its targets.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct DirectionLine {
    /// New targets.
    pub spawned: Vec<String>,
    /// Those that were activated.
    pub activated: Vec<String>,
    /// Those that it destroyed.
    pub destroyed: Vec<String>,
    /// The run of hits, as the tick ended.
    pub streak: u32,
}

pub(super) struct Directing {
    pub director: Director,
    pub tally: DirectionReport,
    /// Found at the first beat that needs them, and again after the map has changed.
    pub regions: OnceLock<Option<Regions>>,
    ticks_between_beats: Option<u32>,
    /// Of this tick.
    reports: Vec<DirectorReport>,
}

impl Directing {
    pub fn new(scenario: &Scenario) -> Option<Self> {
        let direction = scenario.direction.as_ref()?;
        Some(Self {
            director: direction.director.clone(),
            tally: DirectionReport::default(),
            regions: OnceLock::new(),
            ticks_between_beats: direction
                .beats
                .every_seconds
                .map(|seconds| scenario.ticks_in(seconds).max(1)),
            reports: Vec::new(),
        })
    }

    fn note(&mut self, report: DirectorReport) {
        let tally = &mut self.tally;
        tally.spawned += report.spawned.len() as u64;
        tally.activated += report.activated.len() as u64;
        tally.over_limit += u64::from(report.over_limit);
        tally.no_room += u64::from(report.no_room);
        for damage in &report.damage {
            *if damage.cause == DamageCause::Expiry { &mut tally.expired } else { &mut tally.hits } += 1;
        }
        self.reports.push(report);
    }
}

impl Simulation {
    /// Begins the director's tick, with the timer's beat if that is due.
    pub(super) fn keep_time(&mut self) {
        let Some(directing) = &mut self.directing else { return };
        directing.reports.clear();
        if directing.ticks_between_beats.is_some_and(|ticks| (self.tick - 1).is_multiple_of(ticks)) {
            self.beat(Cue::default());
        }
    }

    pub(super) fn beat(&mut self, cue: Cue) {
        let Self { scenario, world, targeting, roster, field, directing: Some(directing), .. } = self else {
            return;
        };
        let names = scenario.direction.iter().flat_map(|direction| &direction.beats.players);
        let players: Vec<_> = names.flat_map(|name| roster.all_named(name)).copied().collect();
        let (number, up) = (scenario.armies.len() - 1, scenario.up);
        let targets = &scenario.armies[number];
        let traits = &targets.traits;
        let mut beat = Beat::new().players(&players).components(|site, builder| {
            builder.add(Directed);
            spawn::enlist(scenario, number, up.height(site.position), field.as_ref(), builder);
            if let Some(facing) = traits.facing {
                builder.add(Pose::at(site.position).facing(facing.in_world(up)));
            }
            // A marcher's height counts from the ground.
            if let Some(map) =
                scenario.map.as_ref().filter(|map| map.terrain.has_heights() && targets.speed > 0.0)
            {
                let position =
                    above_ground(Some(&map.sight), up, up.ground(site.position), up.height(site.position));
                let pose = builder.get::<&Pose>().copied().unwrap_or(Pose::at(position));
                builder.add(Pose::at(position).facing(pose.facing));
            }
        });
        let needs_ground = scenario.map.is_some()
            && !targets.flies
            && scenario.direction.as_ref().is_some_and(Direction::avoids_blocked_ground);
        if needs_ground && let Some(field) = field.as_ref() {
            let regions = directing.regions.get_or_init(|| Regions::of(field)).as_ref();
            let ground = SpawnGround::new(scenario, targets, world, field, regions);
            beat = beat.area_test(move |site, _| ground.allows(site.position));
        }
        if let Some(count) = cue.spawn {
            beat = beat.spawn(count);
        }
        if let Some(count) = cue.activate {
            beat = beat.activate(count);
        }
        if cue.difficulty.is_some() {
            directing.director.set_difficulty(cue.difficulty).expect("it was checked when it was read");
        }
        let report = directing.director.beat_with(world, targeting, beat);
        for &target in &report.spawned {
            roster.add_target(target);
            Change { traits, weapon: None, roster, up }.command(world, target);
        }
        if let Some(count) =
            players.first().and_then(|player| on_weak_side(world, *player, &report.activated, up))
        {
            *directing.tally.on_weak_side.get_or_insert(0) += count;
        }
        directing.tally.beats += 1;
        directing.note(report);
    }

    /// Tells the director of the tick's misses and damage, and moves its time on.
    pub(super) fn update_director(&mut self) {
        let Some(directing) = &mut self.directing else { return };
        for &target in &self.combat.missed {
            if directing.director.target(target).is_some() {
                directing.director.report_miss(Some(target));
                directing.tally.misses += 1;
            }
        }
        let report = directing.director.update(&mut self.world, &self.targeting, self.scenario.tick_length);
        directing.note(report);
    }

    pub(super) fn direction_line(&self) -> Option<DirectionLine> {
        let directing = self.directing.as_ref()?;
        let mut line = DirectionLine { streak: directing.director.streak(), ..DirectionLine::default() };
        for report in &directing.reports {
            line.spawned.extend(report.spawned.iter().filter_map(|target| self.name(*target)));
            line.activated.extend(report.activated.iter().filter_map(|target| self.name(*target)));
            let destroyed = report.damage.iter().filter(|damage| damage.destroyed);
            line.destroyed.extend(destroyed.filter_map(|damage| self.name(damage.target)));
        }
        Some(line)
    }
}

/// `None` if the player has no weak side.
fn on_weak_side(world: &World, player: Entity, targets: &[Entity], up: Up) -> Option<u64> {
    let (accuracy, pose) = (*world.get::<&Accuracy>(player).ok()?, *world.get::<&Pose>(player).ok()?);
    let weakest = accuracy.weakest()?;
    let places = targets.iter().filter_map(|target| Some(world.get::<&Pose>(*target).ok()?.position));
    Some(places.filter(|place| accuracy.toward(*place, &pose, up) == weakest).count() as u64)
}
