//! A scenario that is being watched, tuned and played.
//!
//! It rests between a tick's two halves, where the world is just as the targeting update saw it. So an
//! explanation is of the very pick that is on screen.

use std::collections::{BTreeMap, VecDeque};
use std::time::{Duration, Instant};

use swarmlock::hecs::Entity;
use swarmlock::{Profile, ProfileId, Selector};

use super::pilot::Pilot;
use super::source::{Saved, Source};
use crate::explain::explain;
use crate::{Scenario, Simulation};

/// How many update times are kept.
pub(super) const HISTORY: usize = 200;
/// A frame starts no further tick after this long, so a heavy battle slows down and the window does not.
const TICK_BUDGET: Duration = Duration::from_millis(12);

/// What came of the last reload or tuning.
#[derive(Debug, PartialEq)]
pub(super) enum Notice {
    Done(String),
    Refused(String),
}

pub(super) struct Session {
    pub simulation: Simulation,
    source: Source,
    /// As it was last read, for restarting.
    scenario: Scenario,
    pub is_paused: bool,
    /// Game seconds to one real second.
    pub speed: f32,
    /// Game time that has passed since the last tick.
    owed: Duration,
    pub update_times: VecDeque<Duration>,
    selected: Option<(Entity, usize)>,
    /// Made when it is first asked for after a change.
    explanation: Option<String>,
    pub pilot: Option<Pilot>,
    pub notice: Option<Notice>,
}

impl Session {
    /// Begins the first tick. A scenario without armies is a short script, so it starts paused.
    pub fn new(source: Source, scenario: Scenario) -> Self {
        let mut session = Self {
            simulation: Simulation::new(scenario.clone()),
            is_paused: scenario.armies.is_empty(),
            source,
            scenario,
            speed: 1.0,
            owed: Duration::ZERO,
            update_times: VecDeque::new(),
            selected: None,
            explanation: None,
            pilot: None,
            notice: None,
        };
        session.begin_tick();
        session
    }

    /// Starts again from the file's last sound text, with the unit of the same name selected.
    pub fn restart(&mut self) {
        let name = self.selected.and_then(|(unit, _)| self.simulation.name(unit));
        (self.simulation, self.pilot) = (Simulation::new(self.scenario.clone()), None);
        self.select(name.and_then(|name| self.simulation.entity(&name)));
        self.update_times.clear();
        self.begin_tick();
    }

    pub fn step(&mut self) {
        self.simulation.end_tick();
        let seconds = self.simulation.scenario().tick_length().as_secs_f32();
        if let Some(pilot) = &mut self.pilot {
            pilot.drive(&mut self.simulation, seconds);
        }
        self.begin_tick();
    }

    fn begin_tick(&mut self) {
        self.simulation.begin_tick();
        if self.update_times.len() == HISTORY {
            self.update_times.pop_front();
        }
        self.update_times.push_back(self.simulation.last_update_time());
        self.after_update();
    }

    fn after_update(&mut self) {
        self.explanation = None;
        self.pilot.take_if(|pilot| !self.simulation.world().contains(pilot.unit));
        self.pilot.iter_mut().for_each(|pilot| pilot.hear(&self.simulation));
    }

    /// Runs the ticks that fall into this much real time.
    pub fn pass_time(&mut self, real: Duration) {
        if self.is_paused {
            return;
        }
        let (tick, started) = (self.simulation.scenario().tick_length(), Instant::now());
        self.owed += real.mul_f32(self.speed);
        while self.owed >= tick && started.elapsed() < TICK_BUDGET {
            self.owed -= tick;
            self.step();
        }
        self.owed = self.owed.min(tick);
    }

    /// In real time.
    pub fn until_next_tick(&self) -> Duration {
        let left = self.simulation.scenario().tick_length().saturating_sub(self.owed);
        if self.is_paused { Duration::MAX } else { left.div_f32(self.speed) }
    }

    /// Lets a change act at once while the game is paused, by an update in which no time passes.
    pub fn settle(&mut self) {
        self.explanation = None;
        if self.is_paused {
            self.pilot.iter_mut().for_each(|pilot| pilot.drive(&mut self.simulation, 0.0));
            let (world, targeting) = self.simulation.parts_mut();
            targeting.update(world, Duration::ZERO);
            self.after_update();
        }
    }

    /// The unit, and which of its slots.
    pub fn selected(&self) -> Option<(Entity, usize)> {
        self.selected
    }

    pub fn select(&mut self, unit: Option<Entity>) {
        (self.selected, self.explanation) = (unit.map(|unit| (unit, 0)), None);
    }

    pub fn select_slot(&mut self, slot: usize) {
        (self.selected, self.explanation) = (self.selected.map(|(unit, _)| (unit, slot)), None);
    }

    /// The selected slot's table, with every listed entity.
    pub fn explanation(&mut self) -> Option<&str> {
        let (unit, slot) = self.selected?;
        Some(
            self.explanation
                .get_or_insert_with(|| format!("{:.65535}", explain(&self.simulation, unit, slot))),
        )
    }

    /// The selected slot's profile, and its name.
    pub fn profile(&self) -> Option<(&str, &Profile)> {
        let ((unit, slot), targeting) = (self.selected?, self.simulation.targeting());
        let id: ProfileId = self.simulation.world().get::<&Selector>(unit).ok()?.slot(slot)?.profile();
        targeting.profile_name(id).zip(targeting.profile(id))
    }

    /// Changes one weight of the selected profile, for every unit that uses it.
    pub fn set_weight(&mut self, policy: usize, weight: f32) {
        let Some((name, mut profile)) =
            self.profile().map(|(name, profile)| (name.to_owned(), profile.clone()))
        else {
            return;
        };
        profile.policies_mut()[policy].set_weight(weight);
        if let Err(error) = self.simulation.parts_mut().1.add_profile(&name, profile) {
            self.notice = Some(Notice::Refused(error.to_string()));
        }
        self.settle();
    }

    /// The selected profile as a table of a scenario file.
    pub fn profile_toml(&self) -> Option<String> {
        let tables = BTreeMap::from([("profiles", BTreeMap::from([self.profile()?]))]);
        toml::to_string(&tables).ok()
    }

    /// Takes over the selected unit, or hands it back.
    pub fn toggle_pilot(&mut self) {
        match self.pilot.take() {
            Some(pilot) => pilot.hand_back(&mut self.simulation),
            None => {
                self.pilot =
                    self.selected.and_then(|(unit, slot)| Pilot::take_over(&mut self.simulation, unit, slot))
            }
        }
        self.settle();
    }

    /// New rules join the running game. Any other change starts it again, and a broken file changes nothing.
    pub fn reload_if_saved(&mut self) {
        let Some(read) = self.source.poll() else { return };
        self.notice =
            Some(match read.map_err(|error| error.to_string()).and_then(|saved| self.take_up(saved)) {
                Ok(done) => Notice::Done(done),
                Err(error) => {
                    Notice::Refused(format!("The file was not reloaded, and the old rules stay.\n{error}"))
                }
            });
    }

    fn take_up(&mut self, Saved { scenario, is_same_scene }: Saved) -> Result<String, String> {
        self.scenario = scenario;
        let done = if is_same_scene {
            self.simulation
                .parts_mut()
                .1
                .add_rules(&self.scenario.rules)
                .map_err(|error| error.to_string())?;
            self.settle();
            format!("Reloaded the profiles and abilities at tick {}.", self.simulation.tick())
        } else {
            self.restart();
            "Reloaded and restarted, since more than profiles and abilities changed.".to_owned()
        };
        Ok(self.scenario.warnings().iter().fold(done, |text, warning| format!("{text}\nwarning: {warning}")))
    }
}
