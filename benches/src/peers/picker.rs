//! The part that all peers share: read the world, search, and write back.

use std::marker::PhantomData;

use rayon::prelude::*;
use swarmlock::hecs::{Entity, World};
use swarmlock::{Health, Pose, Selector, SightGrid, Targetable, Team, Up};

use super::cells::Cells;
use super::index::Index;
use super::rule::{RADIUS_SQUARED, Rule, Unit};
use super::{Peer, Picked};
use swarmlock_sim::scenes::RADIUS;

/// Scores this close may come out in either order, as angles are rounded differently.
const NEAR_TIE: f32 = 2e-5;

/// Seekers to a task, on several threads.
const BATCH: usize = 256;

#[derive(Default)]
struct Army<I> {
    gathered: Vec<Unit>,
    cells: Cells,
    index: I,
}

pub struct Picker<I, R> {
    armies: [Army<I>; 2],
    /// In the order of each army's cells.
    found: [Vec<Option<Entity>>; 2],
    /// In the order of the world's query.
    picks: Vec<Option<Entity>>,
    parallel: bool,
    rule: PhantomData<R>,
}

type Components<'a, R> = (Entity, &'a Pose, &'a Health, &'a Team, &'a Targetable, <R as Rule>::Extra);

impl<I: Index, R: Rule> Picker<I, R> {
    pub fn new(parallel: bool) -> Self {
        let (armies, found) = Default::default();
        Self { armies, found, picks: Vec::new(), parallel, rule: PhantomData }
    }

    fn gather(&mut self, world: &mut World) {
        self.armies.iter_mut().for_each(|army| army.gathered.clear());
        let mut rows = 0;
        for (entity, pose, health, team, targetable, extra) in
            world.query_mut::<Components<'_, R>>().with::<&Picked>()
        {
            if targetable.0 && health.is_alive() {
                let unit = R::unit(entity, rows, pose, R::appeal(health, extra));
                self.armies[usize::from(team.0)].gathered.push(unit);
            }
            rows += 1;
        }
        self.picks.clear();
        self.picks.resize(rows as usize, None);
    }

    fn search(&mut self, side: usize, terrain: Option<&SightGrid>) {
        let (seekers, enemy) = (&self.armies[side].cells.units, &self.armies[1 - side]);
        let found = &mut self.found[side];
        found.resize(seekers.len(), None);
        let serve = |queue: &mut Vec<u64>, (found, seekers): (&mut [Option<Entity>], &[Unit])| {
            for (found, seeker) in found.iter_mut().zip(seekers) {
                *found = enemy.pick::<R>(seeker, terrain, queue).map(|unit| enemy.cells.units[unit].entity);
            }
        };
        if self.parallel {
            found.par_chunks_mut(BATCH).zip(seekers.par_chunks(BATCH)).for_each_init(Vec::new, serve);
        } else {
            serve(&mut Vec::new(), (found, seekers));
        }
        seekers.iter().zip(found).for_each(|(seeker, found)| self.picks[seeker.row as usize] = *found);
    }
}

impl<I: Index> Army<I> {
    fn build(&mut self) {
        self.cells.sort(&self.gathered, I::CELL_SIZE);
        if !self.gathered.is_empty() {
            self.index.build(&self.cells);
        }
    }

    #[inline(always)]
    fn pick<R: Rule>(
        &self,
        seeker: &Unit,
        terrain: Option<&SightGrid>,
        queue: &mut Vec<u64>,
    ) -> Option<usize> {
        let Self { cells, index, .. } = self;
        if cells.units.is_empty() || cells.gap_to(seeker.position).length_squared() > RADIUS_SQUARED {
            return None;
        }
        let best = index.best::<R>(cells, seeker)?;
        match terrain {
            Some(terrain) if !self.is_seen(seeker, best, terrain) => {
                self.best_seen::<R>(seeker, best, terrain, queue)
            }
            _ => Some(best),
        }
    }

    fn is_seen(&self, seeker: &Unit, target: usize, terrain: &SightGrid) -> bool {
        !terrain.blocks(Up::Z, seeker.position.extend(0.0), self.cells.positions[target].extend(0.0))
    }

    /// Goes down the ranking, once the best has turned out to be `hidden`.
    #[inline(never)]
    fn best_seen<R: Rule>(
        &self,
        seeker: &Unit,
        hidden: usize,
        terrain: &SightGrid,
        queue: &mut Vec<u64>,
    ) -> Option<usize> {
        /// Most searches end within so many, which are therefore sorted first.
        const LEADERS: usize = 8;
        queue.clear();
        self.index.within(&self.cells, seeker.position, |target, distance_squared| {
            // The bits of a positive float sort as it does, and integers sort faster.
            let shortfall = (1.001 - R::score(seeker, &self.cells.units[target], distance_squared)).to_bits();
            queue.push(u64::from(shortfall) << 32 | target as u64);
        });
        let leaders = LEADERS.min(queue.len());
        if leaders < queue.len() {
            queue.select_nth_unstable(leaders);
        }
        <[_; 2]>::from(queue.split_at_mut(leaders)).into_iter().find_map(|part| {
            part.sort_unstable();
            let mut targets = part.iter().map(|entry| *entry as u32 as usize);
            targets.find(|target| *target != hidden && self.is_seen(seeker, *target, terrain))
        })
    }
}

impl<I: Index, R: Rule> Peer for Picker<I, R> {
    fn update(&mut self, world: &mut World, terrain: Option<&SightGrid>) {
        self.gather(world);
        if self.parallel {
            self.armies.par_iter_mut().for_each(Army::build);
        } else {
            self.armies.iter_mut().for_each(Army::build);
        }
        (0..2).for_each(|side| self.search(side, terrain));
        let outputs = world.query_mut::<&mut Picked>().with::<Components<'_, R>>();
        outputs.into_iter().zip(&self.picks).for_each(|(picked, pick)| picked.0 = *pick);
    }

    fn mismatches(&self, world: &World) -> usize {
        let read = |entity| {
            let mut query = world.query_one::<Components<'_, R>>(entity);
            let (_, pose, health, _, _, extra) = query.get().expect("picks are units of the scene");
            R::unit(entity, 0, pose, R::appeal(health, extra))
        };
        let mut selectors = world.query::<(Entity, &Selector)>().with::<(Components<'_, R>, &Picked)>();
        let differs = |((seeker, ours), theirs): &((Entity, &Selector), &Option<Entity>)| {
            ours.target() != **theirs
                && !is_near_tie::<R>(&read(*seeker), [ours.target(), **theirs].map(|pick| pick.map(read)))
        };
        selectors.iter().zip(&self.picks).filter(differs).count()
    }

    fn variant(&self) -> String {
        I::variant() + if self.parallel { ", parallel" } else { "" }
    }
}

/// Whether rounding explains two different picks: their scores tie, or the better one is on the rim.
fn is_near_tie<R: Rule>(seeker: &Unit, picks: [Option<Unit>; 2]) -> bool {
    let [a, b] = picks.map(|pick| {
        pick.map_or((-1.0, 0.0), |target| {
            let distance_squared = target.position.distance_squared(seeker.position);
            let distance = distance_squared.sqrt();
            let is_in_range = distance <= RADIUS + NEAR_TIE;
            (if is_in_range { R::score(seeker, &target, distance_squared) } else { -2.0 }, distance)
        })
    });
    let (_, better_distance) = if a.0 > b.0 { a } else { b };
    (a.0 - b.0).abs() <= NEAR_TIE || (better_distance - RADIUS).abs() <= NEAR_TIE
}
