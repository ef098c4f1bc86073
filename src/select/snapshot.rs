//! The world as the last update or refresh found it.

use std::ops::Range;
use std::sync::OnceLock;

use hecs::{Archetype, Component, Entity, Or, World};

use super::gather::components;
use super::gather::rows::{Copying, Findings};
use super::rows_by_id::{Lookup, RowsById};
use super::{Fault, Selector};
use crate::base::{Stretch, Workers, resize_snugly};
use crate::index::{NONE, Present, Row, Table, TableSlice};
use crate::rules::{NameBits, Needs, Rulebook};
use crate::search::Crowd;
use crate::space::{AimPoints, Real, with_widest_registers};
use crate::world::{CastScale, Eyes, Key, Pair, Pose, SeenBy, Setup, Targetable, View, archetypes};

/// The entities that have a row.
type Member<'a> = Or<&'a Targetable, &'a Selector>;

/// With more vacant rows than one for so many, all archetypes move up.
const ROWS_PER_VACANT: usize = 16;

/// Up to [`Chunk::MOST`] entities that lie next to each other in one archetype: the unit of parallel work.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chunk {
    archetype: usize,
    /// Their indices in the archetype.
    pub entities: Range<usize>,
    pub first_row: usize,
    /// How many [vacant](Snapshot::spans) rows lie before that.
    vacant: usize,
    findings: Findings,
}

impl Chunk {
    pub const MOST: usize = 1024;

    pub fn archetype<'a>(&self, world: &'a World) -> &'a Archetype {
        world.archetypes().nth(self.archetype).expect("hecs never removes an archetype")
    }

    pub fn rows(&self) -> Range<usize> {
        self.first_row..self.first_row + self.entities.len()
    }

    pub fn starts_archetype(&self) -> bool {
        self.entities.start == 0
    }
}

#[derive(Debug, Default)]
pub(crate) struct Snapshot {
    pub crowd: Crowd,
    /// By row. [`Entity::DANGLING`] in a vacant one.
    pub entities: Vec<Entity>,
    /// By archetype: its rows. One that shrinks leaves the last vacant, so that later archetypes keep theirs,
    /// and the index its order.
    spans: Vec<Range<usize>>,
    rows: RowsById,
    pub chunks: Vec<Chunk>,
    /// Whether any of its entities has a [`CastScale`].
    pub has_scales: bool,
    /// The optional columns that it has.
    needs: Needs,
    /// A copy with the columns of the profiles that were added since it was taken.
    widened: OnceLock<Box<Snapshot>>,
}

impl Snapshot {
    /// Its size for choosing threads. A member that only needs copying gains little from them, and counts as half.
    pub fn workload(world: &World) -> usize {
        let (members, selectors) = (crowd_size(world), world.query::<()>().with::<&Selector>().iter().len());
        members.min(members / 2 + 4 * selectors)
    }

    pub fn refresh(&mut self, world: &World, setup: &Setup, rulebook: &Rulebook, workers: Workers) {
        profiling::scope!("swarmlock::gather");
        self.widened.take();
        self.needs = rulebook.needs;
        self.has_scales =
            world.archetypes().any(|archetype| member_count(archetype) > 0 && archetype.has::<CastScale>());
        self.lay_out(world);
        let Self { crowd, entities, spans, rows, chunks, .. } = self;
        let copying = Copying { up: setup.up, needs: rulebook.needs, name_bits: &rulebook.name_bits };
        let copy = |_, chunk: &mut Chunk, mut table: TableSlice<'_>| {
            let (archetype, mut first_row) = (chunk.archetype(world), chunk.first_row);
            let pick = archetype.has::<Selector>();
            chunk.findings.clear();
            if chunk.vacant > 0 {
                let vacant = &mut table.take_rows(chunk.vacant);
                vacant.rows.iter_mut().for_each(Row::set_aside);
                chunk.findings.targets.add(vacant);
            }
            components::for_batches(archetype, chunk.entities.clone(), &setup.adapters, |from| {
                let to = &mut table.take_rows(from.ids.len());
                with_widest_registers(
                    #[inline(always)]
                    || copying.copy(from, pick, to, first_row, &mut chunk.findings),
                );
                first_row += from.ids.len();
            });
        };
        workers.join(
            || {
                workers.for_parts(
                    chunks,
                    crowd.table.as_slice(),
                    |chunk| chunk.vacant + chunk.entities.len(),
                    copy,
                )
            },
            || list_entities(world, spans, entities, rows),
        );
        for &(row, body) in chunks.iter().flat_map(|chunk| &chunk.findings.boxes) {
            crowd.table.set_box(row, body);
        }
        self.reset_index(setup, workers);
    }

    /// Asks each policy that has a column about every target. No tree may have been built yet.
    pub fn rate_targets(&mut self, view: &View<'_>, rulebook: &Rulebook, workers: Workers) {
        let (Table { rows, values, .. }, entities) = (&mut self.crowd.table, &self.entities);
        for (name, column) in rulebook.custom_policies.with_columns() {
            profiling::scope!("swarmlock::rate_targets");
            let policy = view.setup.custom_policy(name);
            workers.for_stretches(&mut values[column][..], Chunk::MOST, |first, ratings| {
                for ((rating, row), &target) in ratings.iter_mut().zip(&rows[first..]).zip(&entities[first..])
                {
                    let pair = Pair {
                        source: None,
                        origin: row.position,
                        target,
                        position: row.position,
                        distance: 0.0,
                    };
                    *rating = if row.is_target() { policy.rate(&pair, view).unit_clamped() } else { 0.0 };
                }
            });
        }
    }

    pub fn clear(&mut self, setup: &Setup, rulebook: &Rulebook) {
        self.refresh(&World::new(), setup, rulebook, Workers::ALONE);
    }

    fn lay_out(&mut self, world: &World) {
        let (mut count, mut next_span, mut rows, mut present) = (0, 0, 0, Present::default());
        self.spans.resize(world.archetypes().len(), 0..0);
        let lens = world.archetypes().map(member_count).zip(&self.spans);
        let vacant: usize = lens.map(|(len, span)| span.len().saturating_sub(len)).sum();
        if vacant * ROWS_PER_VACANT > crowd_size(world) {
            self.spans.fill(0..0);
        }
        for (number, (archetype, span)) in world.archetypes().zip(&mut self.spans).enumerate() {
            let len = member_count(archetype);
            *span = next_span..next_span + len.max(span.len());
            next_span = span.end;
            if len == 0 {
                continue;
            }
            fn note<T: Component>(is_present: &mut bool, archetype: &Archetype) {
                *is_present = *is_present || archetype.has::<T>();
            }
            note::<Key>(&mut present.keys, archetype);
            note::<SeenBy>(&mut present.seen_by, archetype);
            note::<Eyes>(&mut present.eyes, archetype);
            note::<AimPoints>(&mut present.aims, archetype);
            for start in (0..len).step_by(Chunk::MOST) {
                if count == self.chunks.len() {
                    self.chunks.push(Chunk::default());
                }
                let chunk = &mut self.chunks[count];
                (chunk.archetype, chunk.entities) = (number, start..len.min(start + Chunk::MOST));
                (chunk.first_row, chunk.vacant) = (span.start + start, span.start + start - rows);
                (count, rows) = (count + 1, chunk.rows().end);
            }
        }
        self.chunks.truncate(count);
        self.crowd.table.resize(rows, present, self.needs);
        (0..).zip(&self.entities).skip(rows).for_each(|(row, entity)| self.rows.remove(*entity, row));
        resize_snugly(&mut self.entities, rows, Entity::DANGLING);
    }

    fn reset_index(&mut self, setup: &Setup, workers: Workers) {
        let counts = self.chunks.iter().map(|chunk| &chunk.findings.targets);
        self.crowd.reset_index(counts, (&setup.diplomacy, setup.up), self.needs, workers);
    }

    /// Itself, with whatever the rulebook has come to read since it was taken filled in from the live world.
    #[inline]
    pub fn for_rulebook(&self, world: &World, setup: &Setup, rulebook: &Rulebook) -> &Self {
        if self.needs.covers(rulebook.needs) {
            return self;
        }
        let widened = self.widened.get_or_init(|| {
            let (mut table, needs) = (self.crowd.table.clone(), self.needs.union(rulebook.needs));
            self.widen(&mut table, &self.entities, (world, setup), needs, &rulebook.name_bits);
            let (entities, rows, chunks) = (self.entities.clone(), self.rows.clone(), self.chunks.clone());
            let mut copy = Self { crowd: Crowd::of(table), entities, rows, chunks, needs, ..Self::default() };
            copy.reset_index(setup, Workers::ALONE);
            Box::new(copy)
        });
        widened.for_rulebook(world, setup, rulebook)
    }

    /// Records that an ability has killed an entity, or has brought one back that it had killed.
    pub fn set_killed(&mut self, entity: Entity, is_killed: bool) {
        if let Some(row) = self.row_of(entity) {
            self.crowd.table.rows[row as usize].set_killed(is_killed);
            self.crowd.clear_caches();
            self.widened.get_mut().into_iter().for_each(|widened| widened.set_killed(entity, is_killed));
        }
    }

    /// Call after changing who is whose enemy.
    pub fn forget_derived(&mut self) {
        self.crowd.clear_caches();
        self.widened.take();
    }

    /// Adds what it lacks of `needs` to a copy of the rows of `entities`. One that is gone or holds bad data has none.
    pub fn widen(
        &self,
        table: &mut Table,
        entities: &[Entity],
        (world, setup): (&World, &Setup),
        needs: Needs,
        name_bits: &NameBits,
    ) {
        table.resize_for(self.needs.union(needs));
        let copying = Copying { up: setup.up, needs: needs.missing_from(self.needs), name_bits };
        let reads_health = copying.needs.reads_health();
        let mut rows = table.as_slice();
        rows.measure_aims(setup.up);
        for entity in entities {
            let mut row = rows.take_rows(1);
            if let Ok(entity) = world.entity(*entity) {
                let pose = Some(Pose::at(row.rows[0].position));
                let health = if reads_health { setup.adapters.health.read(entity) } else { None };
                components::with_entity_given(entity, pose, health, |from| {
                    if from.fault(0..1).is_none() {
                        copying.add_names(from, std::slice::from_mut(&mut row.rows[0].names));
                        copying.copy_needs(from, &mut row);
                    }
                });
            }
        }
    }

    /// The entity's row, or [`NONE`].
    #[inline(always)]
    pub fn row_or_none(&self, entity: impl Into<Option<Entity>>) -> u32 {
        self.rows_by_id().get(entity.into())
    }

    #[inline(always)]
    pub(super) fn rows_by_id(&self) -> Lookup<'_> {
        self.rows.lookup()
    }

    #[inline(always)]
    pub fn row_of(&self, entity: Entity) -> Option<u32> {
        Some(self.row_or_none(entity)).filter(|row| *row != NONE)
    }

    #[inline(always)]
    pub fn entity(&self, row: u32) -> Entity {
        self.entities[row as usize]
    }

    /// Each entity with its row.
    pub fn members(&self) -> impl Iterator<Item = (u32, Entity)> {
        (0..).zip(self.entities.iter().copied()).filter(|(_, entity)| *entity != Entity::DANGLING)
    }

    /// The rows that were set aside.
    pub fn faults(&self) -> impl Iterator<Item = &(u32, Fault)> {
        self.chunks.iter().flat_map(|chunk| &chunk.findings.faults)
    }
}

fn crowd_size(world: &World) -> usize {
    world.archetypes().map(member_count).sum()
}

fn member_count(archetype: &Archetype) -> usize {
    let has_rows = !archetype.is_empty() && archetype.satisfies::<Member<'_>>();
    if has_rows { archetype.len() as usize } else { 0 }
}

/// An archetype holds only ids. A query is the quickest way to their handles, but hecs does not promise its order.
fn list_entities(world: &World, spans: &[Range<usize>], mut entities: &mut [Entity], rows: &mut RowsById) {
    rows.reserve(world.len() as usize);
    let mut query = world.query::<Entity>().with::<Member<'_>>();
    let mut batches = query.iter_batched(u32::MAX);
    for ((archetype, own), span) in archetypes(world).zip(spans) {
        let (mut listed, ids) = (entities.take_rows(span.len()), &archetype.ids()[..member_count(archetype)]);
        if !ids.is_empty() {
            let mut queried = batches.next().expect("the query finds each archetype that has members");
            for (at, (listed, id)) in listed.take_rows(ids.len()).iter_mut().zip(ids).enumerate() {
                let entity = queried.next().filter(|entity| entity.id() == *id).unwrap_or_else(|| own.at(at));
                // Most keep their row from one update to the next, and then nothing is written.
                if *listed != entity {
                    rows.remove(std::mem::replace(listed, entity), (span.start + at) as u32);
                    rows.insert(entity, (span.start + at) as u32);
                }
            }
        }
        for (row, vacant) in (span.start + ids.len()..).zip(listed) {
            rows.remove(std::mem::replace(vacant, Entity::DANGLING), row as u32);
        }
    }
}

#[cfg(test)]
#[path = "snapshot_tests.rs"]
mod tests;
