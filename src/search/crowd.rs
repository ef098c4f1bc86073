//! A table with its index.

use super::Volume;
use super::splash::SplashCache;
use super::target_cache::TargetCaches;
use crate::base::Workers;
use crate::index::{Index, Sorter, Table, TargetCounts};
use crate::rules::{Diplomacy, Needs};
use crate::scoring::{BlockerFinder, LineOfFire, SplashCounter, SplashQuery};
use crate::space::{Real, Up};

#[derive(Debug, Default)]
pub(crate) struct Crowd {
    pub table: Table,
    pub index: Index,
    splash: SplashCache,
    pub(super) target_caches: TargetCaches,
}

impl Crowd {
    pub fn of(table: Table) -> Self {
        Self { table, ..Self::default() }
    }

    /// Call after changing the table, whose consecutive chunks have these counts.
    pub fn reset_index<'a>(
        &mut self,
        chunks: impl ExactSizeIterator<Item = &'a TargetCounts>,
        (diplomacy, up): (&Diplomacy, Up),
        needs: Needs,
        workers: Workers,
    ) {
        if needs.covers(Needs::LOWEST) {
            let heights =
                self.table.rows.iter().filter(|row| row.is_indexed()).map(|row| up.height(row.position));
            self.table.lowest = heights.fold(f32::MAX, f32::at_most);
        }
        self.index.reset(&self.table, chunks, (diplomacy, up), needs, workers);
        self.clear_caches();
    }

    /// Puts the listed searches in cell order, unless the trees fit the cache anyway.
    pub fn order_searches(&self, searches: &mut Sorter, workers: Workers) {
        const FEW_TARGETS: usize = 4096;
        const FEW_SEARCHES: usize = 256;
        let sorted = self.index.layers().filter(|layer| layer.tree().is_some());
        if sorted.map(|layer| layer.targets).sum::<usize>() > FEW_TARGETS
            && searches.order().len() > FEW_SEARCHES
        {
            searches.sort(None, &self.table.rows, self.index.up, workers, false);
        }
    }

    /// Calls `visit` with at least every target in a volume.
    pub fn for_each_in(&self, volume: &Volume, mut visit: impl FnMut(u32)) {
        self.any_in(volume, |row| {
            visit(row);
            false
        });
    }

    /// As [`for_each_in`](Self::for_each_in), up to the first that passes `test`.
    pub fn any_in(&self, volume: &Volume, test: impl FnMut(u32) -> bool) -> bool {
        volume.any(&self.index, &self.table, test)
    }

    /// Call after changing who is whose enemy, or who is alive.
    pub fn clear_caches(&mut self) {
        self.target_caches.clear();
        self.splash.clear();
    }
}

impl BlockerFinder for Crowd {
    fn blocker_of(&self, line: &LineOfFire) -> Option<u32> {
        let (volume, mut blocker) =
            (Volume::along(line.metric, [line.from, line.to], 0.0, line.friends, line.viewer), None);
        self.any_in(&volume, |row| {
            blocker = line.is_blocked_by(&self.table, row).then_some(row);
            blocker.is_some()
        });
        blocker
    }
}

impl SplashCounter for Crowd {
    fn count(&self, query: &SplashQuery<'_>, row: u32) -> [u32; 2] {
        self.splash.count_by_leaf(&self.index, &self.table, query, row)
    }
}
