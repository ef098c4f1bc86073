//! Adds up many battles of one scenario, to tell skill from luck.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::input::Plain;
use crate::simulation::Report;

/// The sums over several battles. Armies without a team are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    /// That were added.
    pub battles: u32,
    /// Those in which no one team had the most survivors.
    pub draws: u32,
    /// By team.
    pub teams: BTreeMap<u8, Side>,
}

/// One team's sums.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Side {
    /// The names of its armies.
    pub armies: Vec<String>,
    /// Battles that it ended with the most survivors.
    pub wins: u32,
    /// At the ends of all battles.
    pub survivors: usize,
    /// The shield and health that its shots took.
    pub damage_dealt: f64,
    /// What its shots were worth beyond that.
    pub damage_wasted: f64,
}

impl Comparison {
    /// Counts one more battle.
    pub fn add(&mut self, report: &Report) {
        let mut survivors = BTreeMap::<u8, usize>::new();
        for (team, army) in report.armies.iter().filter_map(|army| Some((army.team?, army))) {
            let side = self.teams.entry(team).or_default();
            side.armies.extend((self.battles == 0).then(|| army.name.clone()));
            side.survivors += army.survivors;
            side.damage_dealt += army.damage_dealt;
            side.damage_wasted += army.damage_wasted;
            *survivors.entry(team).or_default() += army.survivors;
        }
        let most = survivors.values().max().copied();
        survivors.retain(|_, count| Some(*count) == most);
        match survivors.into_keys().collect::<Vec<_>>()[..] {
            [winner] => self.teams.entry(winner).or_default().wins += 1,
            _ => self.draws += 1,
        }
        self.battles += 1;
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} battles, {} drawn", self.battles, self.draws)?;
        for (team, Side { armies, wins, survivors, damage_dealt, damage_wasted }) in &self.teams {
            let share = 100.0 * damage_wasted / (damage_dealt + damage_wasted).max(f64::MIN_POSITIVE);
            write!(f, "\nteam {team} ({}): {wins} wins, {survivors} survivors, ", Plain(&armies.join(", ")))?;
            write!(f, "{damage_dealt:.0} damage dealt, {damage_wasted:.0} wasted ({share:.1}%)")?;
        }
        Ok(())
    }
}

/// For each seed, the share of a director's activations that were on the player's weak side.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Lessons {
    pub chance: Vec<f64>,
    pub learner: Vec<f64>,
}

impl fmt::Display for Lessons {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "targets on the weak side, over {} seeds", self.chance.len())?;
        for (name, shares) in [("chance", &self.chance), ("learner", &self.learner)] {
            let percents = || shares.iter().map(|share| 100.0 * share);
            let mean = percents().sum::<f64>() / shares.len() as f64;
            let (least, most) = (percents().fold(f64::MAX, f64::min), percents().fold(0.0, f64::max));
            write!(f, "\n{name:8} mean {mean:.1}%, from {least:.1}% to {most:.1}%")?;
        }
        Ok(())
    }
}
