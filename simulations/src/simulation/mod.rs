//! Runs a scenario, one tick at a time.

mod audit;
mod director;
mod equip;
mod expect;
pub(crate) mod player;
mod record;
mod report;
mod roster;
mod script;
mod spawn;
mod spawn_ground;
mod trace;

use std::time::{Duration, Instant};

use swarmlock::hecs::{Entity, World};
use swarmlock::{CastReport, Targeting};

pub(crate) use self::audit::audit;
use self::director::Directing;
pub use self::director::{DirectionLine, DirectionReport};
pub use self::player::{EventLine, LockReport};
use self::record::Record;
pub use self::report::{ArmyReport, Report, Timing};
use self::roster::Roster;
use self::script::Answer;
pub use self::trace::{CastLine, Pick, Trace};
use crate::battle::combat::{self, Combat};
use crate::battle::fog::Fog;
use crate::battle::formation;
use crate::battle::layout::Layout;
use crate::battle::march::{self, March};
use crate::battle::turrets;
use crate::input::Message;
use crate::scenario::Scenario;
use crate::terrain::Terrain;

/// A scenario under way. It works on the current rayon pool, and gives one result on any.
pub struct Simulation {
    scenario: Scenario,
    world: World,
    targeting: Targeting,
    roster: Roster,
    /// The map as it is now, or bare ground for armies that have none.
    field: Option<Terrain>,
    march: Option<March>,
    fog: Option<Fog>,
    combat: Combat,
    directing: Option<Directing>,
    /// This tick's casts that came singly, after the batch.
    single_casts: Vec<CastReport>,
    /// To this tick's queries.
    answers: Vec<Answer>,
    tick: u32,
    record: Record,
}

impl Simulation {
    /// Spawns the units. No tick has run yet.
    pub fn new(scenario: Scenario) -> Self {
        let layout = Layout::of(&scenario);
        let stations = formation::deploy(&scenario, &layout);
        let field = scenario.map.as_ref().map(|map| map.terrain.clone());
        let field =
            field.or_else(|| (!scenario.armies.is_empty()).then(|| march::open_field(&scenario, &stations)));
        let (world, roster) = spawn::world(&scenario, &layout, &stations, field.as_ref());
        let targeting = spawn::targeting(&scenario);
        Self {
            march: March::new(&scenario),
            fog: field.as_ref().and_then(|field| Fog::new(&scenario, field)),
            combat: Combat::new(&scenario, &targeting),
            directing: Directing::new(&scenario),
            single_casts: Vec::new(),
            answers: Vec::new(),
            tick: 0,
            record: Record::default(),
            scenario,
            world,
            targeting,
            roster,
            field,
        }
    }

    /// Makes each update compare its picks with brute force, and the report count the mismatches.
    pub fn set_verify(&mut self, verify: bool) {
        self.targeting.set_verify(verify);
        self.record.verifies |= verify;
    }

    /// Runs one tick. It may go on past the scenario's last.
    pub fn step(&mut self) {
        self.begin_tick();
        self.end_tick();
    }

    /// Runs the ticks that are left.
    pub fn run(&mut self) {
        while !self.is_finished() {
            self.step();
        }
    }

    /// The first half of a [`step`](Self::step): marching, beats, the script's changes, turrets, fog and the targeting update.
    ///
    /// The world is then just as the update saw it.
    pub fn begin_tick(&mut self) {
        let started = Instant::now();
        combat::bury(&mut self.world);
        if let Some((march, field)) = self.march.as_mut().zip(self.field.as_ref()).filter(|_| self.tick > 0) {
            march.advance(&mut self.world, field, self.targeting.sight_grid());
        }
        self.tick += 1;
        self.keep_time();
        self.apply_changes();
        turrets::turn(&self.world, self.scenario.up, self.scenario.tick_length.as_secs_f32());
        player::set_viewpoints(&mut self.world, self.scenario.up);
        self.fog.iter_mut().for_each(|fog| fog.update(&mut self.world));

        let update_started = Instant::now();
        self.targeting.update(&mut self.world, self.scenario.tick_length);
        self.record.note_update(update_started.elapsed(), &self.targeting);
        self.note_skipped();
        self.record.tick_times.push(started.elapsed());
    }

    /// The second half: queries, casts, the shots that come down, the director and the expectations.
    pub fn end_tick(&mut self) {
        let started = Instant::now();
        self.ask_queries();
        self.cast();
        self.combat.resolve(self.tick, &self.single_casts, &mut self.world, &mut self.targeting);
        self.update_director();
        self.check_expectations();
        self.record.tick_times.last_mut().into_iter().for_each(|time| *time += started.elapsed());
    }

    /// The ticks that have begun.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Whether the scenario's last tick has run.
    pub fn is_finished(&self) -> bool {
        self.tick >= self.scenario.ticks
    }

    /// What is being run.
    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    /// The units, with the library's ready-made components.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The profiles, abilities, events and counters.
    pub fn targeting(&self) -> &Targeting {
        &self.targeting
    }

    /// The scenario's director, if it has one.
    pub fn director(&self) -> Option<&swarmlock::Director> {
        self.directing.as_ref().map(|directing| &directing.director)
    }

    /// The world and the targeting, to change between ticks.
    pub fn parts_mut(&mut self) -> (&mut World, &mut Targeting) {
        (&mut self.world, &mut self.targeting)
    }

    /// The map as the script has left it. Armies without one march on bare ground, which this then is.
    pub fn terrain(&self) -> Option<&Terrain> {
        self.field.as_ref()
    }

    /// The unit of this name, even if it has been despawned. The seventh of army `red` is `red#7`.
    pub fn entity(&self, name: &str) -> Option<Entity> {
        self.roster.entity(name)
    }

    /// The name of a unit, even if it has been despawned.
    pub fn name(&self, entity: Entity) -> Option<String> {
        self.roster.name(entity)
    }

    /// How long the last targeting update took.
    pub fn last_update_time(&self) -> Duration {
        self.record.update_times.last().copied().unwrap_or_default()
    }

    /// The expectations that have failed so far.
    pub fn failures(&self) -> &[Message] {
        &self.record.failures
    }

    /// The units that updates have skipped so far, and script entries that came before their target, up to 50.
    pub fn warnings(&self) -> &[Message] {
        &self.record.warnings
    }
}
