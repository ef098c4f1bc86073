//! Brute force: the answer that every fast path must give.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::splash;
use super::state::Search;
use crate::index::table::Table;
use crate::rules::relation::{Diplomacy, Side};
use crate::scoring::scene::{SplashCounter, SplashQuery};

pub(crate) struct BruteForce<'a> {
    table: &'a Table,
    /// Every row, listed by side, so that a siege need not compare each attacker with all the others.
    by_side: Vec<(Side, Vec<u32>)>,
    /// By question and row. Counting for each pair would be cubic.
    splashes: Mutex<HashMap<(u64, u32), [u64; 2]>>,
}

impl<'a> BruteForce<'a> {
    pub fn new(table: &'a Table) -> Self {
        let side = |row: &u32| table.rows[*row as usize].side();
        let mut rows: Vec<_> = (0..table.rows.len() as u32).collect();
        rows.sort_by_key(side);
        let by_side = rows.chunk_by(|a, b| side(a) == side(b)).map(|rows| (side(&rows[0]), rows.to_vec()));
        Self { table, by_side: by_side.collect(), splashes: Mutex::default() }
    }

    /// Judges every row of a wanted side.
    pub fn run(&self, search: &mut Search<'_>) {
        let wanted = search.seeker.wanted;
        for &row in self.by_side.iter().filter(|(side, _)| wanted.contains(*side)).flat_map(|(_, rows)| rows)
        {
            search.passes.threshold = search.judge_in_any_pass(row).unwrap_or(search.passes.threshold);
        }
    }
}

impl SplashCounter for BruteForce<'_> {
    fn count(&self, diplomacy: &Diplomacy, query: SplashQuery, row: u32) -> [u64; 2] {
        let (key, counts) =
            ((splash::question(query), row), || self.splashes.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(known) = counts().get(&key) {
            return *known;
        }
        let all_rows = |_, _, visit: &mut dyn FnMut(u32)| (0..self.table.rows.len() as u32).for_each(visit);
        let found = splash::count(self.table, diplomacy, query, row, all_rows);
        counts().insert(key, found);
        found
    }
}
