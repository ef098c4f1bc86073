//! Brute force: the answer that every fast path must give.

use super::judge::Occasion;
use super::kernel::Exclusions;
use super::rank::Rank;
use super::seeker::Seeker;
use super::table::Table;
use crate::rules::relation::Side;

/// Every row, listed by side, so that a siege need not compare each attacker with all the others.
pub(crate) struct BruteForce(Vec<(Side, Vec<u32>)>);

impl BruteForce {
    pub fn new(table: &Table) -> Self {
        let side = |row: &u32| table.rows[*row as usize].side;
        let mut rows: Vec<_> = (0..table.rows.len() as u32).collect();
        rows.sort_by_key(side);
        Self(rows.chunk_by(|a, b| side(a) == side(b)).map(|rows| (side(&rows[0]), rows.to_vec())).collect())
    }

    /// The best candidate that beats `floor`, by judging every row of a wanted side.
    pub fn best(&self, seeker: &Seeker<'_>, floor: Rank, exclusions: Exclusions<'_>) -> Option<Rank> {
        let mut best = None;
        for &row in self.0.iter().filter(|(side, _)| seeker.wanted.contains(*side)).flat_map(|(_, rows)| rows)
        {
            if let Ok(rank) = seeker.judge(row, Occasion::Acquiring, best.as_ref().unwrap_or(&floor))
                && !exclusions.excludes(seeker, row)
            {
                best = Some(rank);
            }
        }
        best
    }
}
