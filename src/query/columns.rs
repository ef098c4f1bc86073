use glam::Vec3;

use crate::base::setters::setters;
use crate::base::{Checker, Error, Registry, Threads, Workers, resize_snugly, resize_snugly_with};
use crate::index::{Entry, Flag, NONE, Present, Row, Sorter, Status, TableSlice, TargetCounts};
use crate::rules::value_columns::AUTHORED;
use crate::rules::{Diplomacy, Known, NameBits, NameKind, Needs, Plan, Profile, Relation, Side, Team};
use crate::scoring::judge::judge;
use crate::scoring::{Asker, Host, Occasion, Pick, PickCell, Scene, Seeker, WorkCounter};
use crate::search::{Batch, Crowd, Search};
use crate::space::{Body, SightEnd, SightGrid, Up};
use crate::world::Categories;

const CHUNK: usize = 1024;

/// A crowd as slices of one length. Only the positions are needed.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct Columns<'a> {
    positions: &'a [[f32; 3]],
    facings: Option<&'a [[f32; 3]]>,
    teams: Option<&'a [Team]>,
    health: Option<&'a [f32]>,
    radii: Option<&'a [f32]>,
    values: Option<&'a [[f32; 4]]>,
    categories: Option<&'a [Categories]>,
    keys: Option<&'a [u64]>,
    targetable: Option<&'a [bool]>,
    selectors: Option<&'a [bool]>,
    grid: Option<&'a SightGrid>,
}

impl<'a> Columns<'a> {
    /// Teamless, unhurt points that face +x, all of which pick and can be picked.
    pub fn new(positions: &'a [[f32; 3]]) -> Self {
        Self { positions, ..Self::default() }
    }

    setters! {
        /// Directions of any length.
        facings(facings: &'a [[f32; 3]]);
        /// Each row's team.
        teams(teams: &'a [Team]);
        /// Health as a fraction of the maximum. A row at 0 or below is dead.
        health(fractions: &'a [f32]);
        /// The radii of round bodies.
        radii(radii: &'a [f32]);
        /// The numbers that the [`Value`](crate::Value) policy rates.
        values(values: &'a [[f32; 4]]);
        /// What `allow`, `forbid`, tiers and category policies test. Without them, no row has a category.
        categories(categories: &'a [Categories]);
        /// Stable ids that break ties, in place of row numbers.
        keys(keys: &'a [u64]);
        /// Which rows can be picked.
        targetable(targetable: &'a [bool]);
        /// Which rows pick.
        selectors(selectors: &'a [bool]);
        /// The terrain for [`LineOfSight`](crate::LineOfSight).
        sight_grid(grid: &'a SightGrid) => grid;
    }

    fn check(&self) -> Result<(), Error> {
        let lengths = [
            ("facings", self.facings.map(<[_]>::len)),
            ("teams", self.teams.map(<[_]>::len)),
            ("health", self.health.map(<[_]>::len)),
            ("radii", self.radii.map(<[_]>::len)),
            ("values", self.values.map(<[_]>::len)),
            ("categories", self.categories.map(<[_]>::len)),
            ("keys", self.keys.map(<[_]>::len)),
            ("targetable", self.targetable.map(<[_]>::len)),
            ("selectors", self.selectors.map(<[_]>::len)),
        ];
        let rows = self.positions.len();
        let wrong = lengths.into_iter().find_map(|(name, len)| Some((name, len.filter(|len| *len != rows)?)));
        let Some((name, len)) = wrong else { return Ok(()) };
        Err(Error::at(
            &["columns", name],
            format_args!("it has {len} rows; give it {rows}, like the positions"),
        ))
    }

    fn does_pick(&self, at: usize, row: &Row) -> bool {
        row.is_active() && self.selectors.is_none_or(|all| all[at])
    }

    fn copy(&self, first: usize, table: &mut TableSlice<'_>) {
        for (at, (row, facing)) in (first..).zip(table.rows.iter_mut().zip(&mut *table.facings)) {
            *facing = self.facings.map_or(Vec3::X, |all| all[at].into());
            *row = self.row(at, *facing);
        }
        if let Some(keys) = self.keys {
            table.keys.copy_from_slice(&keys[first..][..table.keys.len()]);
        }
        for (index, values) in table.values[AUTHORED].iter_mut().enumerate() {
            (first..)
                .zip(&mut **values)
                .for_each(|(at, value)| *value = self.values.map_or(0.0, |all| all[at][index]));
        }
    }

    fn copy_categories(&self, first: usize, table: &mut TableSlice<'_>, name_bits: &NameBits, needs: Needs) {
        let categories = self.categories.map_or(&[][..], |all| &all[first..]);
        if needs.covers(Needs::names(NameKind::Category, 0)) {
            let bits_of = name_bits.lookup(NameKind::Category);
            for (row, names) in table.rows.iter_mut().zip(categories) {
                row.names |= bits_of(&names.0) & needs.name_bits;
            }
        }
        for (at, set) in table.name_sets[NameKind::Category as usize].iter_mut().enumerate() {
            set.copy_from(categories.get(at).map(|names| &names.0));
        }
    }

    fn row(&self, at: usize, facing: Vec3) -> Row {
        let (team, health) = (self.teams.map(|all| all[at]), self.health.map_or(1.0, |all| all[at]));
        let (position, extent) = (Vec3::from(self.positions[at]), self.radii.map_or(0.0, |all| all[at]));
        let status = Status::of_side(Side::of(team))
            | Status::of_seen_by(u64::MAX)
            | Flag::Dead.mask_if(health <= 0.0)
            | Flag::Untargetable.mask_if(self.targetable.is_some_and(|all| !all[at]));
        let (fraction, status) = (Row::health_fraction(health, 1.0), bytemuck::cast(status));
        let mut row = Row { position, health: fraction, extent, id: at as u32, status, ..Row::BLANK };
        let is_sound = position.is_finite()
            && facing.is_finite()
            && Body::round(extent).is_valid()
            && health.is_finite()
            && team.is_none_or(Team::is_valid)
            && self.values.is_none_or(|all| all[at].iter().all(|value| value.is_finite()));
        if !is_sound {
            row.set_aside();
        }
        row
    }
}

/// The target that a row picked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowPick {
    /// The target's row.
    pub row: usize,
    /// From 0 to 1.
    pub score: f32,
    /// By the profile's range rule.
    pub distance: f32,
}

/// Picks targets for a crowd in [`Columns`], with no hecs world.
///
/// Every call gives each row its best target afresh, so margins, cooldowns and intervals play no part. Keep one
/// value from tick to tick: it reuses its buffers, and starts from the last picks, which is quicker.
///
/// Rows have no tags, velocity or last attacker, and are rated as entities without those are.
#[derive(Debug)]
pub struct ColumnSearch {
    up: Up,
    threads: Threads,
    plan: Plan,
    name_bits: NameBits,
    diplomacy: Diplomacy,
    crowd: Crowd,
    needs: Needs,
    counts: Vec<TargetCounts>,
    sorter: Sorter,
    results: Vec<PickCell>,
    picks: Vec<Option<RowPick>>,
}

impl ColumnSearch {
    /// Fails if the profile is invalid, or needs a world: claims, an ability, a custom policy or an amount of health.
    pub fn new(up: Up, profile: &Profile) -> Result<Self, Error> {
        let mut checker = Checker::at(&["profile"]);
        let known = Known { up, custom_policies: &Default::default(), abilities: &Registry::default() };
        let mut plan = Plan::compile(profile, known, &mut checker);
        if plan.claims.is_some() {
            checker.report("claims", "claims last from tick to tick; remove them, or use `Targeting`");
        }
        checker.finish()?;
        let mut name_bits = NameBits::default();
        let needs = plan.bind(&mut name_bits);
        if needs.reads_health() {
            let remedy =
                "columns hold health as a fraction; remove `measure`, or rate the amount as a `value`";
            return Err(Error::at(&["profile", "policies"], remedy));
        }
        let (threads, diplomacy, crowd, counts, sorter, results, picks) = Default::default();
        Ok(Self { up, threads, plan, name_bits, diplomacy, crowd, needs, counts, sorter, results, picks })
    }

    /// Sets how two teams regard each other. Fails for a team above 63.
    pub fn set_relation(&mut self, a: Team, b: Team, relation: Relation) -> Result<(), Error> {
        self.diplomacy.set(a, b, relation)
    }

    /// How two teams regard each other. `None` for a team above 63.
    pub fn relation(&self, a: Team, b: Team) -> Option<Relation> {
        self.diplomacy.get(a, b)
    }

    /// Chooses where large crowds are worked on.
    pub fn set_threads(&mut self, threads: Threads) {
        self.threads = threads;
    }

    /// The pick of each row. Fails if the columns differ in length.
    pub fn pick_all(&mut self, columns: &Columns<'_>) -> Result<&[Option<RowPick>], Error> {
        columns.check()?;
        self.threads.clone().run(columns.positions.len(), |workers| {
            self.load(columns, workers);
            self.search(columns, workers);
        });
        Ok(&self.picks)
    }

    /// The rows that the last call set aside for a number that is not finite, a negative radius or a bad team.
    pub fn skipped(&self) -> impl Iterator<Item = usize> {
        self.crowd.table.rows.iter().enumerate().filter(|(_, row)| row.is(Flag::Broken)).map(|(at, _)| at)
    }

    fn load(&mut self, columns: &Columns<'_>, workers: Workers) {
        let rows = columns.positions.len();
        resize_snugly(&mut self.picks, rows, None);
        resize_snugly_with(&mut self.results, rows, PickCell::default);
        self.counts.resize(rows.div_ceil(CHUNK), TargetCounts::default());
        let present = Present { keys: columns.keys.is_some(), ..Present::default() };
        self.crowd.table.resize(rows, present, self.needs);
        workers.for_parts(
            &mut self.counts,
            self.crowd.table.as_slice(),
            |_| CHUNK,
            |number, counts, mut table| {
                columns.copy(number * CHUNK, &mut table);
                columns.copy_categories(number * CHUNK, &mut table, &self.name_bits, self.needs);
                *counts = TargetCounts::default();
                counts.add(&mut table);
            },
        );
        self.crowd.reset_index(self.counts.iter(), (&self.diplomacy, self.up), self.needs, workers);
    }

    fn search(&mut self, columns: &Columns<'_>, workers: Workers) {
        let Self { up, plan, diplomacy, crowd, sorter, results, picks, .. } = self;
        let (table, host) = (&crowd.table, Terrain { up: *up, grid: columns.grid });
        let scene = Scene {
            up: *up,
            table,
            diplomacy,
            grid: columns.grid,
            host: &host,
            splash: crowd,
            blockers: crowd,
            has_target_ratings: false,
        };
        let seekers = || (0..).zip(&table.rows).filter(|(at, row)| columns.does_pick(*at as usize, row));
        sorter.list([seekers().count()].into_iter(), workers, |_, entries| {
            entries.iter_mut().zip(seekers()).for_each(|(entry, (at, _))| *entry = Entry::new(at, at));
        });
        crowd.index.prepare(table, workers, |_| sorter.order().len());
        crowd.order_searches(sorter, workers);
        workers.for_stretches(0..sorter.order().len(), CHUNK, |_, range| {
            let counter = WorkCounter::default();
            let row = |at: usize| sorter.order()[range.start + at].item;
            let (seeker, result) =
                (|at| Seeker::of_row(&scene, &counter, plan, row(at)), |at| &results[row(at) as usize]);
            let search = |at: usize| Search::new(seeker(at), result(at).get().0, result(at).get().0.row);
            let last = |at: usize| picks[row(at) as usize].filter(|last| last.row < picks.len());
            for at in 0..range.len() {
                let held = last(at).and_then(|last| {
                    judge(&seeker(at), last.row as u32, Occasion::Acquiring, &Pick::NONE).ok()
                });
                result(at).set(held.unwrap_or(Pick::NONE), 0);
            }
            Batch::new(crowd, None, plan).search_each(
                (range.len(), None),
                |batch, at| batch.push(&search(at), last(at).is_some()),
                search,
                |at, pick| result(at).set(pick, 0),
            );
        });
        workers.for_stretches(&mut picks[..], CHUNK, |first, picks| {
            for (at, pick) in (first..).zip(picks) {
                let Pick { row, score, distance, .. } = results[at].get().0;
                let has_target = columns.does_pick(at, &table.rows[at]) && row != NONE;
                *pick = has_target.then_some(RowPick {
                    row: row as usize,
                    score: score + 0.0,
                    distance: distance + 0.0,
                });
            }
        });
    }
}

/// A host with nothing but a grid. [`ColumnSearch::new`] refuses the profiles that would ask it more.
struct Terrain<'a> {
    up: Up,
    grid: Option<&'a SightGrid>,
}

impl Host for Terrain<'_> {
    fn is_blocked(&self, _: Asker, _: u32, from: &SightEnd, to: &SightEnd, _: u32) -> bool {
        self.grid.is_some_and(|grid| grid.blocks_between(self.up, from, to))
    }
}
