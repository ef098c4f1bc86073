//! Counts the crowd around a target, once for each plan, side, fog and radius.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::Vec3;
use wide::f32x8;

use super::Volume;
use crate::base::OnceTable;
use crate::index::{Index, Leaf, NONE, Table};
use crate::scoring::SplashQuery;
use crate::space::{LANES, Simd, length};

const UNKNOWN: u64 = u64::MAX;

/// By row: the enemies above the friends. Threads may race, but only ever store true counts.
#[derive(Debug, Default)]
pub(super) struct SplashCache(OnceTable<AtomicU64>);

impl SplashCache {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The counts around a row. If they are not known, `count` finds them, and may tell of those of other rows too.
    pub fn get_or_count(
        &self,
        table: &Table,
        query: &SplashQuery<'_>,
        row: u32,
        count: impl FnOnce(&mut dyn FnMut(u32, [u32; 2])),
    ) -> [u32; 2] {
        let asker = u32::from_le_bytes([query.side.index() as u8, query.viewer.index() as u8, 0, 0]);
        let key = [query.plan.serial, asker, query.radius.to_bits()];
        let cache =
            self.0.get(key).unwrap_or_else(|| self.0.open(key, table.rows.len(), || AtomicU64::new(UNKNOWN)));
        if cache[row as usize].load(Relaxed) == UNKNOWN {
            count(&mut |counted, [enemies, friends]| {
                cache[counted as usize].store(u64::from(enemies) << 32 | u64::from(friends), Relaxed);
            });
        }
        let word = cache[row as usize].load(Relaxed);
        [(word >> 32) as u32, word as u32]
    }

    /// A target's neighbours are asked about next, so its whole leaf is counted in one visit.
    pub fn count_by_leaf(&self, index: &Index, table: &Table, query: &SplashQuery<'_>, row: u32) -> [u32; 2] {
        self.get_or_count(table, query, row, |tell| {
            let leaf = match index.place_of(table, row) {
                Some((_, tree, place)) => tree.leaves()[place as usize / LANES],
                None => Leaf::of(table, &[row]),
            };
            let [enemies, friends] = count_around_each(index, table, query, &leaf);
            for lane in (0..LANES).filter(|lane| leaf.rows[*lane] != NONE) {
                tell(leaf.rows[lane], [enemies[lane], friends[lane]]);
            }
        })
    }
}

fn count_around_each(
    index: &Index,
    table: &Table,
    query: &SplashQuery<'_>,
    centres: &Leaf,
) -> [[u32; LANES]; 2] {
    let metric = query.plan.metric;
    let min = Vec3::from(centres.position.map(Simd::lowest));
    let max = -Vec3::from(centres.position.map(|axis| (-axis).lowest()));
    let corners = [metric.box_around(min, query.radius)[0], metric.box_around(max, query.radius)[1]];
    let volume =
        Volume { corners, outline: None, sides: query.enemies.union(query.friends), viewer: query.viewer };
    let mut counts = [f32x8::ZERO; 2];
    volume.any(index, table, |row| {
        let unit = table.unit(row);
        if let Some(kind) = query.kind_of(unit) {
            let offset = [0, 1, 2].map(|axis| unit.row.position[axis] - centres.position[axis]);
            let is_within = length(metric.project(offset)).simd_le(f32x8::splat(query.radius));
            counts[kind as usize] = counts[kind as usize].plus_words(is_within & f32x8::of_word(1));
        }
        false
    });
    counts.map(Simd::words)
}
