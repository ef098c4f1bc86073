//! Counts searches, so that just the trees that are worth them are built.

use crate::base::{Keyword, Workers};
use crate::index::MOST_LAYERS;
use crate::rules::{Diplomacy, Side, Teams};
use crate::search::Crowd;

/// By filter of teams, and by the seeker's side.
#[derive(Debug)]
pub(crate) struct SearchCounts([[u16; Side::COUNT]; Teams::COUNT]);

impl Default for SearchCounts {
    fn default() -> Self {
        Self([[0; _]; _])
    }
}

impl SearchCounts {
    #[inline(always)]
    pub fn add(&mut self, teams: Teams, side: Side) {
        self.0[teams as usize][side.index()] += 1;
    }
}

pub(super) fn prepare_trees<'a>(
    chunks: impl Iterator<Item = &'a SearchCounts>,
    Crowd { table, index, .. }: &Crowd,
    diplomacy: &Diplomacy,
    workers: Workers,
) {
    let (mut all, mut by_layer) = ([0; Side::COUNT * Teams::COUNT], [0; MOST_LAYERS]);
    for chunk in chunks {
        all.iter_mut().zip(chunk.0.as_flattened()).for_each(|(sum, count)| *sum += u32::from(*count));
    }
    for (teams, counts) in Teams::EACH.iter().zip(all.chunks(Side::COUNT)) {
        for (side, count) in Side::all().zip(counts).filter(|(_, count)| **count > 0) {
            let wanted = index.layers_of(diplomacy.wanted(side, *teams));
            wanted.for_each(|layer| by_layer[layer.number] += *count as usize);
        }
    }
    index.prepare(table, workers, |layer| by_layer[layer.number]);
}
