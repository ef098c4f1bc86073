//! The world as the last update or refresh found it, and the way between entities and rows.

use std::ops::Range;

use hecs::{Archetype, Entity, Or, World};

use super::gather;
use super::report::Fault;
use super::selector::Selector;
use crate::base::parallel::Workers;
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

#[derive(Debug, Default)]
pub(crate) struct Snapshot {
    pub crowd: Crowd,
    /// By row.
    pub entities: Vec<Entity>,
    /// By entity id. Stale entries are told by `entities`.
    rows: Vec<u32>,
    pub runs: Vec<Run>,
}

impl Snapshot {
    pub fn refresh(&mut self, world: &World, setup: &Setup, cache_splash: bool, workers: Workers) {
        {
            profiling::scope!("swarmlock::gather");
            self.lay_out(world);
            let (table, runs) = (&mut self.crowd.table, &mut self.runs);
            let (entities, rows) = (&mut self.entities, &mut self.rows);
            let gather_rows = || {
                let read = |_, run: &mut Run, rows: &mut [Row]| gather::read_rows(world, setup, run, rows);
                workers.for_parts(runs, &mut table.rows, |run| run.places.len(), read);
            };
            workers.join(|| list_entities(world, entities, rows), gather_rows);
            let detailed = |run: &Run| run.first_details.map_or(0, |_| run.places.len());
            workers.for_parts(runs, &mut table.details, detailed, |_, run, details| {
                gather::read_details(world, run, details)
            });
        }
        self.crowd.reindex(setup.up, cache_splash, workers);
    }

    pub fn clear(&mut self, setup: &Setup) {
        self.refresh(&World::new(), setup, false, Workers::ALONE);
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
        let row = self.rows.get(entity.id() as usize).copied().unwrap_or(NONE);
        if self.entities.get(row as usize) == Some(&entity) { row } else { NONE }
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

/// A query visits archetypes and their entities in the order that rows are laid out in.
fn list_entities(world: &World, entities: &mut [Entity], rows: &mut Vec<u32>) {
    for ((row, out), entity) in (0..).zip(entities).zip(world.query::<Entity>().with::<Member<'_>>().iter()) {
        let id = entity.id() as usize;
        if id >= rows.len() {
            resize_snugly(rows, (id + 1).max(world.len() as usize), NONE);
        }
        (*out, rows[id]) = (entity, row);
    }
}
