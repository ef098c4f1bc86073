//! Brute force: the answer that every fast path must give.

use super::judge::Occasion;
use super::kernel::Exclusions;
use super::rank::Rank;
use super::seeker::Seeker;

/// The best candidate that beats `floor`, by judging every row.
pub(crate) fn best(seeker: &Seeker<'_>, floor: Rank, exclusions: Exclusions<'_>) -> Option<Rank> {
    let mut best = None;
    for row in 0..seeker.scene.crowd.table.rows.len() as u32 {
        if let Ok(rank) = seeker.judge(row, Occasion::Acquiring, best.as_ref().unwrap_or(&floor))
            && !exclusions.excludes(seeker, row)
        {
            best = Some(rank);
        }
    }
    best
}
