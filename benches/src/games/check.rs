//! Holds swarmlock and the hand-written loops to the same results.
//!
//! The two stagger their scans differently, so here both scan on every tick.

use std::collections::HashSet;
use std::fmt::Debug;

use super::frontline::Frontline;
use super::picking::Picking;
use super::scenes::{Game, Rules};
use super::session::{Session, Side};

const SIDES: [Side; 2] = [Side::Swarmlock, Side::ByHand];

impl Game {
    /// Returns how many weapons end with a target, or describes the first difference.
    pub fn check(&self) -> Result<usize, String> {
        let result = match self.rules {
            Rules::Picking => check_picks(SIDES.map(|side| Picking::new(self, side, 1))),
            Rules::Frontline => check_battle(SIDES.map(|side| Frontline::new(self, side, 1))),
        };
        result.map_err(|difference| format!("{}: {difference}", self.name))
    }
}

fn play(session: &mut impl Session) {
    session.advance();
    session.tick();
}

fn check_picks(mut sides: [Picking<'_>; 2]) -> Result<usize, String> {
    let (mut tied, mut holding) = (HashSet::new(), 0);
    for tick in 0..5 {
        sides.iter_mut().for_each(play);
        let [ours, theirs] = sides.each_ref().map(Picking::picks);
        for (slot, (ours, theirs)) in ours.iter().zip(&theirs).enumerate() {
            // Once a tie is broken differently, each goes on holding its own target.
            if ours != theirs && tied.insert(slot) {
                let ranks = ours.and_then(|pick| pick.1).zip(theirs.and_then(|pick| pick.1));
                if !ranks.is_some_and(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-5) {
                    return Err(format!("at tick {tick}, swarmlock picks {ours:?}, and the loop {theirs:?}"));
                }
            }
        }
        holding = ours.iter().flatten().count();
    }
    Ok(holding)
}

/// One different pick would spread through claims and damage, so not even a tie may differ.
fn check_battle(mut sides: [Frontline<'_>; 2]) -> Result<usize, String> {
    /// Long enough for orders to be cancelled, and for the slowest weapon to fire again.
    const TICKS: usize = 70;
    for tick in 0..TICKS {
        sides.iter_mut().for_each(play);
        compare(tick, "pick", sides.each_ref().map(Frontline::picks))?;
        compare(tick, "shot", sides.each_ref().map(Frontline::shots))?;
        compare(tick, "health", sides.each_ref().map(Frontline::healths))?;
    }
    Ok(sides[0].picks().iter().filter(|pick| pick.target.is_some()).count())
}

fn compare<T: PartialEq + Debug>(tick: usize, what: &str, [ours, theirs]: [Vec<T>; 2]) -> Result<(), String> {
    let pairs = (0..ours.len().max(theirs.len())).map(|at| (ours.get(at), theirs.get(at)));
    match pairs.enumerate().find(|(_, (ours, theirs))| ours != theirs) {
        None => Ok(()),
        Some((at, (ours, theirs))) => Err(format!(
            "at tick {tick}, {what} {at} is {ours:?} with swarmlock, and {theirs:?} with the loop"
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::scenes::games;

    #[test]
    fn both_sides_pick_alike_in_small_games() {
        for game in (1..=2).flat_map(|seed| games(seed, 20)) {
            let holding = game.check().unwrap();
            assert!(holding >= 10, "{}: only {holding} weapons have a target", game.name);
        }
    }

    #[test]
    fn the_checks_notice_a_loop_that_scans_less_often() {
        let games = games(1, 20);
        let periods = [(Side::Swarmlock, 1), (Side::ByHand, 8)];
        assert!(check_picks(periods.map(|(side, period)| Picking::new(&games[1], side, period))).is_err());
        assert!(check_battle(periods.map(|(side, period)| Frontline::new(&games[5], side, period))).is_err());
    }

    #[test]
    fn the_frontline_keeps_firing_and_killing() {
        let games = games(1, 20);
        let mut session = Frontline::new(&games[5], Side::Swarmlock, 8);
        (0..60).for_each(|_| play(&mut session));
        let (mut firing_ticks, mut dead) = (0, 0);
        for _ in 0..30 {
            play(&mut session);
            firing_ticks += usize::from(!session.shots().is_empty());
            dead += session.healths().iter().filter(|health| **health == 0.0).count();
        }
        assert!(firing_ticks > 25 && dead > 0, "{firing_ticks} ticks with a shot, {dead} dead");
    }
}
