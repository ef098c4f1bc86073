//! What happens between ticks in the five games in which units only pick targets.

use super::scenes::{Game, Random, step};

/// What happens to one unit.
pub enum Change {
    /// It is despawned, and spawned anew with this health.
    Replaced(f32),
    /// It has a new health, and in a game with fog is seen by these teams.
    Hurt(f32, Option<u64>),
}

pub struct Churn<'a> {
    game: &'a Game,
    random: Random,
    tick: u32,
}

impl<'a> Churn<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { game, random: Random(7), tick: 0 }
    }

    /// Each unit's number and health, for the start of the game.
    pub fn first_units(&mut self) -> Vec<(usize, f32)> {
        (0..self.game.units.len()).map(|number| (number, self.starting_health())).collect()
    }

    /// For a new unit, out of 100.
    fn starting_health(&mut self) -> f32 {
        20.0 + 80.0 * self.random.next()
    }

    /// The next tick's seconds of travel, and its changes by unit: 1 in 500 is replaced, and nine times as many are hurt.
    pub fn advance(&mut self) -> (f32, Vec<(usize, Change)>) {
        self.tick += 1;
        let changes = (0..self.game.units.len() / 50).map(|turn| self.change(turn)).collect();
        (step(self.tick), changes)
    }

    fn change(&mut self, turn: usize) -> (usize, Change) {
        let units = &self.game.units;
        let (number, chance) = ((self.random.next() * units.len() as f32) as usize, self.random.next());
        if turn.is_multiple_of(10) {
            return (number, Change::Replaced(self.starting_health()));
        }
        (
            number,
            Change::Hurt(1.0 + 99.0 * chance, self.game.fog.then(|| self.random.seen_by(&units[number]))),
        )
    }
}
