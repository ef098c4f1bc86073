//! The search for games that keep their units in plain arrays.

use glam::Vec3;

use super::kernel::{Exclusions, Search};
use super::rank::Rank;
use super::scene::{Asker, Crowd, Host, Meter, Needs, Scene};
use super::seeker::Seeker;
use super::settled::{Settled, Settlements};
use super::squad::Squads;
use super::table::{Duty, NONE, Row, Standing, Sundries, is_finite_pose, resize_snugly};
use crate::base::error::{Checker, Error};
use crate::base::name::Registry;
use crate::base::parallel::Workers;
use crate::rules::claims::Bid;
use crate::rules::plan::{Known, Plan};
use crate::rules::profile::Profile;
use crate::rules::relation::{Diplomacy, Relation, Side, Team};
use crate::space::sight::SightGrid;
use crate::space::sight_end::SightEnd;
use crate::space::up::Up;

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

    /// Directions of any length.
    pub fn facings(self, facings: &'a [[f32; 3]]) -> Self {
        Self { facings: Some(facings), ..self }
    }

    /// Each row's team.
    pub fn teams(self, teams: &'a [Team]) -> Self {
        Self { teams: Some(teams), ..self }
    }

    /// Health as a fraction of the maximum. A row at 0 or below is dead.
    pub fn health(self, fractions: &'a [f32]) -> Self {
        Self { health: Some(fractions), ..self }
    }

    /// The radii of round bodies.
    pub fn radii(self, radii: &'a [f32]) -> Self {
        Self { radii: Some(radii), ..self }
    }

    /// The numbers that the [`Value`](crate::Value) policy rates.
    pub fn values(self, values: &'a [[f32; 4]]) -> Self {
        Self { values: Some(values), ..self }
    }

    /// Stable ids that break ties, in place of row numbers.
    pub fn keys(self, keys: &'a [u64]) -> Self {
        Self { keys: Some(keys), ..self }
    }

    /// Which rows can be picked.
    pub fn targetable(self, targetable: &'a [bool]) -> Self {
        Self { targetable: Some(targetable), ..self }
    }

    /// Which rows pick.
    pub fn selectors(self, selectors: &'a [bool]) -> Self {
        Self { selectors: Some(selectors), ..self }
    }

    /// The terrain for [`LineOfSight`](crate::LineOfSight).
    pub fn sight_grid(self, grid: &'a SightGrid) -> Self {
        Self { grid: Some(grid), ..self }
    }

    fn check(&self) -> Result<(), Error> {
        let lengths = [
            ("facings", self.facings.map(<[_]>::len)),
            ("teams", self.teams.map(<[_]>::len)),
            ("health", self.health.map(<[_]>::len)),
            ("radii", self.radii.map(<[_]>::len)),
            ("values", self.values.map(<[_]>::len)),
            ("keys", self.keys.map(<[_]>::len)),
            ("targetable", self.targetable.map(<[_]>::len)),
            ("selectors", self.selectors.map(<[_]>::len)),
        ];
        let rows = self.positions.len();
        match lengths.into_iter().find(|(_, len)| len.is_some_and(|len| len != rows)) {
            Some((name, Some(len))) => Err(Error::at(
                &["columns", name],
                format_args!("it has {len} rows; give it {rows}, like the positions"),
            )),
            _ => Ok(()),
        }
    }

    fn does_pick(&self, at: usize, row: &Row) -> bool {
        row.is_active() && self.selectors.is_none_or(|all| all[at])
    }

    fn sundries(&self, at: usize) -> Sundries {
        Sundries {
            key: self.keys.map_or(at as u64, |all| all[at]),
            radius: self.radii.map_or(0.0, |all| all[at]),
            details: self.values.map_or(NONE, |_| at as u32),
            ..Sundries::BLANK
        }
    }

    fn row(&self, at: usize) -> Row {
        let (team, health) = (self.teams.map(|all| all[at]), self.health.map_or(1.0, |all| all[at]));
        let mut row = Row {
            position: self.positions[at].into(),
            facing: self.facings.map_or(Vec3::X, |all| all[at].into()),
            side: Side::of(team),
            standing: if self.targetable.is_none_or(|all| all[at]) {
                Standing::Target
            } else {
                Standing::Untargetable
            },
            ..Row::BLANK
        };
        row.set_health(health, 1.0);
        let is_sound = is_finite_pose(row.position, row.facing)
            && self.sundries(at).has_sound_radius()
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
#[derive(Debug)]
pub struct ColumnSearch {
    up: Up,
    plan: Plan,
    diplomacy: Diplomacy,
    crowd: Crowd,
    settlements: Settlements,
    picks: Vec<Option<RowPick>>,
}

impl ColumnSearch {
    /// Fails if the profile is invalid, or needs a world: claims, an ability or a custom policy.
    pub fn new(up: Up, profile: &Profile) -> Result<Self, Error> {
        let mut checker = Checker::at(&["profile"]);
        let plan = Plan::compile(
            profile,
            Known { up, custom_policies: &[], abilities: &Registry::default() },
            &mut checker,
        );
        if plan.claims.is_some() {
            checker.report("claims", "claims last from tick to tick; remove them, or use `Targeting`");
        }
        checker.finish()?;
        let (diplomacy, crowd) = Default::default();
        Ok(Self { up, plan, diplomacy, crowd, settlements: Settlements::default(), picks: Vec::new() })
    }

    /// Sets how two teams regard each other. Fails for a team above 63.
    pub fn set_relation(&mut self, a: Team, b: Team, relation: Relation) -> Result<(), Error> {
        self.diplomacy.set(a, b, relation)
    }

    /// How two teams regard each other. `None` for a team above 63.
    pub fn relation(&self, a: Team, b: Team) -> Option<Relation> {
        self.diplomacy.get(a, b)
    }

    /// The pick of each row. Fails if the columns differ in length.
    pub fn pick_all(&mut self, columns: &Columns<'_>) -> Result<&[Option<RowPick>], Error> {
        columns.check()?;
        let workers = Workers::for_items(columns.positions.len());
        workers.enter(|| {
            self.load(columns, workers);
            self.search(columns, workers);
        });
        Ok(&self.picks)
    }

    /// The rows that the last call set aside for a number that is not finite, a negative radius or a bad team.
    pub fn skipped(&self) -> impl Iterator<Item = usize> {
        self.crowd
            .table
            .rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.standing == Standing::Broken)
            .map(|(at, _)| at)
    }

    fn load(&mut self, columns: &Columns<'_>, workers: Workers) {
        resize_snugly(&mut self.picks, columns.positions.len(), None);
        let table = &mut self.crowd.table;
        let values = columns.values.unwrap_or_default();
        let has_sundries = columns.keys.is_some() || columns.radii.is_some() || !values.is_empty();
        table.resize(columns.positions.len(), has_sundries, values.len());
        let all = ((&mut table.rows[..], &mut table.ids[..]), (&mut table.held[..], &mut table.sundries[..]));
        workers.for_stretches(all, 4096, |first, ((rows, ids), (held, sundries))| {
            for (at, ((row, id), held)) in (first..).zip(rows.iter_mut().zip(ids).zip(held)) {
                let last = self.picks[at].filter(|last| last.row < self.picks.len());
                (*row, *id, *held) = (columns.row(at), at as u32, last.map_or(NONE, |last| last.row as u32));
                if self.plan.shortcuts.plain && columns.does_pick(at, row) {
                    row.duty = Duty::new(0, Bid::Bidder, true);
                }
            }
            (first..).zip(sundries).for_each(|(at, sundries)| *sundries = columns.sundries(at));
        });
        table.details.iter_mut().zip(values).for_each(|(details, values)| details.values = *values);
        self.crowd.reindex(self.up, Needs::of([&self.plan]), workers);
    }

    fn search(&mut self, columns: &Columns<'_>, workers: Workers) {
        let (up, crowd, plan) = (self.up, &self.crowd, &self.plan);
        let host = Terrain { up, grid: columns.grid };
        let scene = Scene {
            up,
            crowd,
            diplomacy: &self.diplomacy,
            grid: columns.grid,
            host: &host,
            brute_force: None,
        };
        self.settlements.reset(crowd.table.rows.len());
        let settlements = &self.settlements;
        Squads { scene: &scene, plans: &|_| plan, picks_afresh: true, settlements }
            .settle_all(&mut [], workers);
        workers.for_chunks(&mut self.picks, 1024, |first, picks| {
            let meter = Meter::default();
            for (at, pick) in (first..).zip(picks) {
                let unit = crowd.table.unit(at as u32);
                let (row, score, distance) = match settlements.get(at) {
                    Settled::Kept { score, distance } => (crowd.table.held[at], score, distance),
                    Settled::Taken { row, score, distance } => (row, score, distance),
                    Settled::Open if columns.does_pick(at, unit.row) => {
                        let seeker = Seeker::new(&scene, &meter, plan, None, unit, at as u32);
                        let best = Search::new(&seeker, Rank::NOTHING, Exclusions::NONE)
                            .best()
                            .unwrap_or(Rank::NOTHING)
                            .choice;
                        (best.row, best.score + 0.0, best.distance + 0.0)
                    }
                    _ => (NONE, 0.0, 0.0),
                };
                *pick = (row != NONE).then_some(RowPick { row: row as usize, score, distance });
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
