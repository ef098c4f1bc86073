//! The world as the last update or refresh found it, and the way between entities and rows.

use std::ops::Range;

use hecs::{Archetype, Entity, Or, World};

use super::gather;
use super::prepare::Roster;
use super::report::Fault;
use super::selector::Selector;
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::search::scene::Crowd;
use crate::search::table::{Details, NONE, Row, resize_snugly};
use crate::world::components::Targetable;
use crate::world::setup::Setup;

/// The entities that have a row.
type Member<'a> = Or<&'a Targetable, &'a Selector>;

/// Up to [`Run::MOST`] entities that lie next to each other in one archetype: the unit of parallel work.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    archetype: usize,
    /// Their places in the archetype.
    pub places: Range<usize>,
    pub first_row: usize,
    /// Where their details start, if they have any.
    pub first_details: Option<usize>,
    /// The rows that were set aside.
    pub faults: Vec<(u32, Fault)>,
}

impl Run {
    pub const MOST: usize = 1024;

    pub fn archetype<'a>(&self, world: &'a World) -> &'a Archetype {
        world.archetypes().nth(self.archetype).expect("hecs never removes an archetype")
    }

    pub fn is_followed_by(&self, next: &Self) -> bool {
        self.archetype == next.archetype
    }

    pub fn rows(&self) -> Range<usize> {
        self.first_row..self.first_row + self.places.len()
    }
}

/// For each entity id, the rest of the handle that has it, and its row.
#[derive(Debug, Default)]
pub(super) struct RowsById {
    rows: Vec<(u32, u32)>,
    /// How many entities there were.
    listed: usize,
}

impl RowsById {
    /// Tells apart the handles that share an id.
    #[inline(always)]
    fn rest_of(entity: Entity) -> u32 {
        let bits = entity.to_bits().get();
        (bits ^ bits >> 32) as u32
    }

    /// The entity's row, or [`NONE`].
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> u32 {
        let (rest, row) = self.rows.get(entity.id() as usize).copied().unwrap_or((0, NONE));
        if rest == Self::rest_of(entity) { row } else { NONE }
    }

    #[inline(always)]
    pub fn prefetch(&self, entity: Option<Entity>) {
        prefetch(&self.rows, entity.map_or(0, Entity::id) as usize);
    }

    /// A query visits archetypes and their entities in the order that rows are laid out in.
    fn list(&mut self, world: &World, entities: &mut [Entity]) {
        let mut query = world.query::<Entity>().with::<Member<'_>>();
        if entities.len() == self.listed && query.iter().eq(entities.iter().copied()) {
            return;
        }
        self.listed = entities.len();
        self.rows.fill((0, NONE));
        for ((row, out), entity) in (0..).zip(entities).zip(query.iter()) {
            let id = entity.id() as usize;
            if id >= self.rows.len() {
                resize_snugly(&mut self.rows, (id + 1).max(world.len() as usize), (0, NONE));
            }
            (*out, self.rows[id]) = (entity, (Self::rest_of(entity), row));
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Snapshot {
    pub crowd: Crowd,
    /// By row.
    pub entities: Vec<Entity>,
    rows: RowsById,
    pub runs: Vec<Run>,
}

impl Snapshot {
    pub fn refresh(
        &mut self,
        world: &World,
        setup: &Setup,
        roster: Option<Roster<'_>>,
        cache_splash: bool,
        workers: Workers,
    ) {
        {
            profiling::scope!("swarmlock::gather");
            self.lay_out(world);
            let (table, runs) = (&mut self.crowd.table, &mut self.runs);
            self.rows.list(world, &mut self.entities);
            let read = |_, run: &mut Run, rows: &mut [Row]| {
                gather::read_rows(world, setup, roster, &self.rows, run, rows)
            };
            workers.for_parts(runs, &mut table.rows, |run| run.places.len(), read);
            let detailed = |run: &Run| run.first_details.map_or(0, |_| run.places.len());
            workers.for_parts(runs, &mut table.details, detailed, |_, run, details| {
                gather::read_details(world, run, details)
            });
            table.has_boxes = table.details.iter().any(|details| details.half_size != glam::Vec3::ZERO);
        }
        self.crowd.reindex(setup.up, cache_splash, workers);
    }

    pub fn clear(&mut self, setup: &Setup) {
        self.refresh(&World::new(), setup, None, false, Workers::ALONE);
    }

    fn lay_out(&mut self, world: &World) {
        let (mut runs, mut rows, mut details) = (0, 0, 0);
        for (number, archetype) in
            world.archetypes().enumerate().filter(|(_, kind)| kind.satisfies::<Member<'_>>())
        {
            let (len, has_details) = (archetype.len() as usize, gather::has_details(archetype));
            for start in (0..len).step_by(Run::MOST) {
                if runs == self.runs.len() {
                    self.runs.push(Run::default());
                }
                let run = &mut self.runs[runs];
                (run.archetype, run.places, run.first_row) =
                    (number, start..len.min(start + Run::MOST), rows);
                run.first_details = has_details.then_some(details);
                details += if has_details { run.places.len() } else { 0 };
                rows += run.places.len();
                runs += 1;
            }
        }
        self.runs.truncate(runs);
        resize_snugly(&mut self.crowd.table.rows, rows, Row::BLANK);
        resize_snugly(&mut self.crowd.table.details, details, Details::default());
        resize_snugly(&mut self.entities, rows, Entity::DANGLING);
    }

    /// The entity's row, or [`NONE`].
    #[inline(always)]
    pub fn row_or_none(&self, entity: Entity) -> u32 {
        self.rows.get(entity)
    }

    #[inline(always)]
    pub fn row_of(&self, entity: Entity) -> Option<u32> {
        Some(self.row_or_none(entity)).filter(|row| *row != NONE)
    }

    #[inline(always)]
    pub fn entity(&self, row: u32) -> Entity {
        self.entities[row as usize]
    }
}
