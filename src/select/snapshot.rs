//! The world as the last update or refresh found it, and the way between entities and rows.

use std::hint::select_unpredictable;
use std::ops::Range;

use hecs::{Archetype, Entity, Or, World};

use super::gather;
use super::prepare::Roster;
use super::report::Fault;
use super::selector::Selector;
use crate::base::parallel::Workers;
use crate::base::prefetch::{prefetch, warm};
use crate::search::scene::{Crowd, Needs};
use crate::search::table::{GONE, NONE, resize_snugly};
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
    /// The rows that had a locked slot, after an update's gather.
    pub locked: Vec<u32>,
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

    #[inline(always)]
    pub fn lookup(&self) -> Lookup<'_> {
        Lookup(&self.rows)
    }

    /// A query visits archetypes and their entities in the order that rows are laid out in.
    fn list(&mut self, world: &World, entities: &mut [Entity], ids: &mut [u32]) {
        let mut query = world.query::<Entity>().with::<Member<'_>>();
        if entities.len() == self.listed && query.iter().eq(entities.iter().copied()) {
            return;
        }
        self.listed = entities.len();
        self.rows.fill((0, GONE));
        for ((row, out), entity) in (0..).zip(entities).zip(query.iter()) {
            let id = entity.id() as usize;
            if id >= self.rows.len() {
                resize_snugly(&mut self.rows, (id + 1).max(world.len() as usize), (0, GONE));
            }
            (*out, ids[row as usize], self.rows[id]) = (entity, entity.id(), (Self::rest_of(entity), row));
        }
    }
}

/// [`RowsById`] as a hot loop keeps it in registers.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a>(&'a [(u32, u32)]);

impl Lookup<'_> {
    #[inline(always)]
    pub fn prefetch(self, target: Option<Entity>) {
        prefetch(self.0, target.map_or(0, Entity::id) as usize);
    }

    #[inline(always)]
    fn row(self, entity: Entity) -> u32 {
        let Some(&(rest, row)) = self.0.get(entity.id() as usize) else { return GONE };
        select_unpredictable(rest == RowsById::rest_of(entity), row, GONE)
    }

    /// [`NONE`] for no target, and [`GONE`] for one without a row.
    #[inline(always)]
    pub fn row_of_held(self, target: Option<Entity>) -> u32 {
        /// Its id is in bounds, so that no branch depends on whether there is a target.
        const ANY: Entity = Entity::from_bits(1 << 32).unwrap();
        let row = self.row(target.unwrap_or(ANY));
        select_unpredictable(target.is_some(), row, NONE)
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
        needs: Needs,
        workers: Workers,
    ) {
        {
            profiling::scope!("swarmlock::gather");
            self.lay_out(world, needs);
            let (table, runs) = (&mut self.crowd.table, &mut self.runs);
            self.rows.list(world, &mut self.entities, &mut table.ids);
            warm(&self.rows.rows);
            let columns = (&mut table.rows[..], (&mut table.held[..], &mut table.sundries[..]));
            workers.for_parts(
                runs,
                columns,
                |run| run.places.len(),
                |_, run, columns| gather::read_rows(world, setup, roster, &self.rows, run, columns),
            );
            let detailed = |run: &Run| run.first_details.map_or(0, |_| run.places.len());
            workers.for_parts(runs, &mut table.details[..], detailed, |_, run, details| {
                gather::read_details(world, run, details)
            });
            table.has_boxes = table.details.iter().any(|details| details.half_size != glam::Vec3::ZERO);
        }
        self.crowd.reindex(setup.up, needs, workers);
    }

    pub fn clear(&mut self, setup: &Setup) {
        self.refresh(&World::new(), setup, None, Needs::default(), Workers::ALONE);
    }

    fn lay_out(&mut self, world: &World, needs: Needs) {
        let (mut runs, mut rows, mut details, mut has_sundries) = (0, 0, 0, needs.health);
        for (number, archetype) in
            world.archetypes().enumerate().filter(|(_, kind)| kind.satisfies::<Member<'_>>())
        {
            let (len, has_details) = (archetype.len() as usize, gather::has_details(archetype));
            has_sundries |= len > 0 && (has_details || gather::has_sundries(archetype));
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
        self.crowd.table.resize(rows, has_sundries, details);
        resize_snugly(&mut self.entities, rows, Entity::DANGLING);
    }

    /// The entity's row, or [`NONE`].
    #[inline(always)]
    pub fn row_or_none(&self, entity: Entity) -> u32 {
        Some(self.rows.lookup().row(entity)).filter(|row| *row != GONE).unwrap_or(NONE)
    }

    #[inline(always)]
    pub fn row_of(&self, entity: Entity) -> Option<u32> {
        Some(self.row_or_none(entity)).filter(|row| *row != NONE)
    }

    /// The selectors that came into this update with a locked slot.
    pub fn locked(&self) -> impl Iterator<Item = Entity> {
        self.runs.iter().flat_map(|run| &run.locked).map(|row| self.entity(*row))
    }

    #[inline(always)]
    pub fn entity(&self, row: u32) -> Entity {
        self.entities[row as usize]
    }
}
