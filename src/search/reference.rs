//! Brute force: the answer that every fast path must give.

use super::splash;
use super::state::Search;
use crate::index::table::Table;
use crate::rules::relation::{Diplomacy, Side};
use crate::scoring::judge::{Occasion, judge};
use crate::scoring::scene::{SplashCounter, SplashQuery};

pub(crate) struct BruteForce<'a> {
    table: &'a Table,
    /// Every row, listed by side, so that a siege need not compare each attacker with all the others.
    by_side: Vec<(Side, Vec<u32>)>,
}

impl<'a> BruteForce<'a> {
    pub fn new(table: &'a Table) -> Self {
        let side = |row: &u32| table.rows[*row as usize].side();
        let mut rows: Vec<_> = (0..table.rows.len() as u32).collect();
        rows.sort_by_key(side);
        let by_side = rows.chunk_by(|a, b| side(a) == side(b)).map(|rows| (side(&rows[0]), rows.to_vec()));
        Self { table, by_side: by_side.collect() }
    }

    /// Judges every row of a wanted side.
    pub fn run(&self, search: &mut Search<'_>) {
        let wanted = search.seeker.wanted;
        for &row in self.by_side.iter().filter(|(side, _)| wanted.contains(*side)).flat_map(|(_, rows)| rows)
        {
            if let Ok(pick) = judge(&search.seeker, row, Occasion::Acquiring, &search.passes.threshold)
                && !search.excludes(row)
            {
                search.passes.threshold = pick;
            }
        }
    }
}

impl SplashCounter for BruteForce<'_> {
    fn count(&self, diplomacy: &Diplomacy, query: SplashQuery, row: u32) -> [u64; 2] {
        splash::count(self.table, diplomacy, query, row, |_, _, visit| {
            (0..self.table.rows.len() as u32).for_each(visit)
        })
    }
}
