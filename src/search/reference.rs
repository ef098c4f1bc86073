//! Brute force: the answer that every fast path must give.

use super::Search;
use super::splash::SplashCache;
use crate::index::Table;
use crate::rules::{Side, Sides};
use crate::scoring::{BlockerFinder, LineOfFire, SplashCounter, SplashQuery};
use crate::space::Solid;

pub(crate) struct BruteForce<'a> {
    table: &'a Table,
    /// Every row, listed by side, so that a siege need not compare each attacker with all the others.
    by_side: Vec<(Side, Vec<u32>)>,
    /// Counting for each pair would be cubic.
    splashes: SplashCache,
}

impl<'a> BruteForce<'a> {
    pub fn new(table: &'a Table) -> Self {
        let side = |row: &u32| table.rows[*row as usize].side();
        let mut rows: Vec<_> = (0..table.rows.len() as u32).collect();
        rows.sort_by_key(side);
        let by_side = rows.chunk_by(|a, b| side(a) == side(b)).map(|rows| (side(&rows[0]), rows.to_vec()));
        Self { table, by_side: by_side.collect(), splashes: SplashCache::default() }
    }

    /// Judges every row of a wanted side.
    pub fn run(&self, search: &mut Search<'_>) {
        for row in self.rows_of(search.seeker.wanted) {
            search.passes.threshold = search.judge_in_any_pass(row).unwrap_or(search.passes.threshold);
        }
    }

    fn rows_of(&self, sides: Sides) -> impl Iterator<Item = u32> {
        self.by_side.iter().filter(move |(side, _)| sides.contains(*side)).flat_map(|(_, rows)| rows).copied()
    }
}

impl BlockerFinder for BruteForce<'_> {
    fn blocker_of(&self, line: &LineOfFire) -> Option<u32> {
        self.rows_of(line.friends).find(|row| line.is_blocked_by(self.table, *row))
    }
}

impl SplashCounter for BruteForce<'_> {
    fn count(&self, query: &SplashQuery<'_>, row: u32) -> [u32; 2] {
        self.splashes.get_or_count(self.table, query, row, |tell| {
            let (centre, metric) =
                (self.table.rows[row as usize].position, query.plan.metric.between_centres());
            let mut counts = [0; 2];
            for unit in (0..self.table.rows.len() as u32).map(|other| self.table.unit(other)) {
                let distance = metric.distance(unit.row.position - centre, &Solid::POINT, &Solid::POINT);
                if let Some(kind) = query.kind_of(unit).filter(|_| distance <= query.radius) {
                    counts[kind as usize] += 1;
                }
            }
            tell(row, counts);
        })
    }
}
