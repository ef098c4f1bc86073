//! What a run came to.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use swarmlock::Health;
use swarmlock::hecs::Entity;

use super::Simulation;
use super::director::DirectionReport;
use super::player::LockReport;
use crate::input::Plain;
use crate::scenario::Traits;

/// The run so far. `Display` gives the short report, and `Serialize` that of `--json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// At the start.
    pub units: usize,
    /// That have run.
    pub ticks: u32,
    /// In the pool.
    pub threads: usize,
    /// Selectors that really searched, per millisecond of whole targeting updates.
    pub agents_per_ms: f64,
    /// In all updates together.
    pub selectors_searched: u64,
    /// Whole ticks.
    pub tick_ms: Timing,
    /// Targeting updates alone.
    pub update_ms: Timing,
    /// Units that are dead or despawned.
    pub casualties: usize,
    /// In the order of the file, and then the director's targets.
    pub armies: Vec<ArmyReport>,
    /// If there are players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locks: Option<LockReport>,
    /// If there is a director.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub director: Option<DirectionReport>,
    /// That have been checked.
    pub expectations: usize,
    /// Of those.
    pub expectations_failed: usize,
    /// Picks that differed from brute force, when verifying.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatches: Option<u64>,
    /// [`Simulation::checksum`], in hexadecimal.
    pub checksum: String,
}

/// Milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Timing {
    /// Half took no longer.
    pub median: f64,
    /// 99 in 100 took no longer.
    pub p99: f64,
    /// The longest.
    pub worst: f64,
}

/// How one army has fared.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ArmyReport {
    /// As in the file.
    pub name: String,
    /// At the start.
    pub team: Option<u8>,
    /// At the start, or all that the director has spawned.
    pub units: usize,
    /// Now.
    pub survivors: usize,
    /// Deferred casts that were activated.
    pub shots: u64,
    /// The shield and health that its shots took.
    pub damage_dealt: f64,
    /// What its shots were worth beyond that: overkill, misses, and shots at the dead.
    pub damage_wasted: f64,
}

impl Simulation {
    pub(super) fn survivors(&self, units: &[Entity]) -> usize {
        let is_alive = |entity: &&Entity| {
            let unit = self.world.entity(**entity);
            unit.is_ok_and(|unit| !unit.get::<&Health>().is_some_and(|health| health.current <= 0.0))
        };
        units.iter().filter(is_alive).count()
    }

    /// The run so far.
    pub fn report(&self) -> Report {
        let record = &self.record;
        let armies = self.scenario.armies.iter().zip(&self.combat.tallies).map(|(army, tally)| {
            let units = self.roster.all_named(&army.name);
            ArmyReport {
                name: army.name.clone(),
                team: army.traits.team.map(|team| team as u8),
                units: units.len(),
                survivors: self.survivors(units),
                shots: tally.shots,
                damage_dealt: tally.damage_dealt,
                damage_wasted: (tally.damage_fired - tally.damage_dealt).max(0.0),
            }
        });
        let updating = milliseconds(record.update_times.iter().sum());
        Report {
            units: self.scenario.unit_count(),
            ticks: self.tick,
            threads: rayon::current_num_threads(),
            agents_per_ms: if updating > 0.0 { record.searched as f64 / updating } else { 0.0 },
            selectors_searched: record.searched,
            tick_ms: Timing::of(&record.tick_times),
            update_ms: Timing::of(&record.update_times),
            casualties: self.roster.entities().len() - self.survivors(self.roster.entities()),
            armies: armies.collect(),
            locks: self.scenario.all_traits().any(Traits::is_player).then_some(record.locks),
            director: self.directing.as_ref().map(|directing| directing.tally),
            expectations: record.expectations_checked,
            expectations_failed: record.failures.len(),
            mismatches: record.verifies.then_some(record.mismatches),
            checksum: format!("{:016x}", self.checksum()),
        }
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

impl Timing {
    fn of(times: &[Duration]) -> Self {
        let mut times = times.to_vec();
        times.sort_unstable();
        let at = |percent: usize| times.get((times.len() * percent).div_ceil(100).saturating_sub(1));
        let [median, p99, worst] =
            [50, 99, 100].map(|percent| at(percent).copied().map_or(0.0, milliseconds));
        Self { median, p99, worst }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "median {:.2} ms, p99 {:.2} ms, worst {:.2} ms", self.median, self.p99, self.worst)
    }
}

impl Report {
    /// Whether every expectation held and no pick differed from brute force.
    pub fn passed(&self) -> bool {
        self.expectations_failed == 0 && self.mismatches.unwrap_or(0) == 0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "units          {}", self.units)?;
        writeln!(f, "ticks          {}", self.ticks)?;
        writeln!(f, "threads        {}", self.threads)?;
        writeln!(f, "agents per ms  {:.0}", self.agents_per_ms)?;
        writeln!(f, "targeting      {}", self.update_ms)?;
        writeln!(f, "whole tick     {}", self.tick_ms)?;
        writeln!(f, "casualties     {}", self.casualties)?;
        let width = self.armies.iter().map(|army| army.name.chars().count()).max().unwrap_or(0).max(12);
        for ArmyReport { name, units, survivors, shots, damage_dealt, damage_wasted, .. } in &self.armies {
            write!(f, "  {:width$} {} of {units} lost; ", Plain(name), units - survivors)?;
            writeln!(f, "{shots} shots dealt {damage_dealt:.0} damage and wasted {damage_wasted:.0}")?;
        }
        if let Some(LockReport { taken, moved, ended, refused }) = self.locks {
            writeln!(f, "locks          {taken} taken, {moved} moved, {ended} ended, {refused} refused")?;
        }
        if let Some(DirectionReport {
            beats,
            spawned,
            over_limit,
            no_room,
            activated,
            on_weak_side,
            hits,
            misses,
            expired,
        }) = self.director
        {
            writeln!(
                f,
                "beats          {beats}: {spawned} spawned, {over_limit} over a limit, {no_room} without room"
            )?;
            write!(f, "activations    {activated}: {hits} hits, {misses} misses, {expired} expired")?;
            writeln!(
                f,
                "{}",
                on_weak_side.map_or(String::new(), |count| format!("; {count} on the weak side"))
            )?;
        }
        if self.expectations > 0 {
            writeln!(
                f,
                "expectations   {} of {} met",
                self.expectations - self.expectations_failed,
                self.expectations
            )?;
        }
        self.mismatches.map_or(Ok(()), |mismatches| writeln!(f, "mismatches     {mismatches}"))?;
        write!(f, "checksum       {}", self.checksum)
    }
}
