//! One-off searches that belong to no selector.

use glam::Vec3;
use hecs::{Entity, World};

use super::gather;
use super::host::WorldHost;
use super::selector::Selector;
use super::snapshot::Snapshot;
use crate::rules::outlook::Outlook;
use crate::rules::plan::Plan;
use crate::rules::profile::ProfileId;
use crate::rules::relation::{Side, Team};
use crate::rules::rulebook::Rulebook;
use crate::rules::viewpoint::Viewpoint;
use crate::search::area::Area;
use crate::search::judge::Occasion;
use crate::search::kernel::{Exclusions, Search};
use crate::search::rank::{Choice, Class, Rank, Ranks};
use crate::search::scene::Meter;
use crate::search::seeker::Seeker;
use crate::search::table::{Details, NONE, Row, Standing, Sundries, Unit};
use crate::space::range::Band;
use crate::world::setup::Setup;
use crate::world::view::{Frame, View};

/// Who asks, from where, and by which profile, in a one-off search.
///
/// It searches the crowd as the last update or refresh found it, less those despawned since. It finds nothing if
/// its profile is unknown or its data is bad, and it neither makes nor heeds claims, orders and stances.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TargetQuery<'a> {
    pub(crate) source: Source,
    team: Option<Team>,
    facing: Option<Vec3>,
    radius: Option<f32>,
    viewpoint: Option<Viewpoint>,
    pub(crate) excluded: &'a [Entity],
    pub(crate) frame: Frame<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source {
    Point(ProfileId, Vec3),
    Entity(ProfileId, Entity),
    Slot(Entity, usize),
}

impl<'a> TargetQuery<'a> {
    /// From a point, with no team and facing +x.
    pub fn at(profile: ProfileId, point: impl Into<[f32; 3]>) -> Self {
        Self::of(Source::Point(profile, point.into().into()))
    }

    /// From a point in a 2D game.
    pub fn at_2d(profile: ProfileId, point: impl Into<[f32; 2]>) -> Self {
        let [x, y] = point.into();
        Self::at(profile, [x, y, 0.0])
    }

    /// From an entity as it is now, with its pose, team, body and eyes. It needs no selector, and is never found.
    pub fn by(profile: ProfileId, entity: Entity) -> Self {
        Self::of(Source::Entity(profile, entity))
    }

    /// From a selector's slot as it is now, with its profile, mount, ranges and viewpoint.
    pub fn by_slot(entity: Entity, slot: usize) -> Self {
        Self::of(Source::Slot(entity, slot))
    }

    fn of(source: Source) -> Self {
        Self {
            source,
            team: None,
            facing: None,
            radius: None,
            viewpoint: None,
            excluded: &[],
            frame: Frame::new(),
        }
    }

    /// Asks as a member of this team.
    pub fn team(self, team: Team) -> Self {
        Self { team: Some(team), ..self }
    }

    /// Faces this way.
    pub fn facing(self, direction: impl Into<[f32; 3]>) -> Self {
        Self { facing: Some(direction.into().into()), ..self }
    }

    /// Replaces the profile's radius.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius: Some(radius), ..self }
    }

    /// Judges against this camera and stick.
    pub fn viewpoint(self, viewpoint: Viewpoint) -> Self {
        Self { viewpoint: Some(viewpoint), ..self }
    }

    /// Never finds these.
    pub fn excluding(self, excluded: &'a [Entity]) -> Self {
        Self { excluded, ..self }
    }

    /// Lends this frame's data to the game's own policies and occluder.
    pub fn frame(self, frame: Frame<'a>) -> Self {
        Self { frame, ..self }
    }
}

/// A target that a [`TargetQuery`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Found {
    /// The target.
    pub entity: Entity,
    /// From 0 to 1.
    pub score: f32,
    /// By the profile's range rule.
    pub distance: f32,
    /// Its best aim point.
    pub aim_point: Vec3,
    /// Whether it is within the profile's weapon range, if there is one.
    pub can_hit: bool,
}

/// What queries read.
#[derive(Clone, Copy)]
pub(crate) struct Finder<'a> {
    pub world: &'a World,
    pub setup: &'a Setup,
    pub rulebook: &'a Rulebook,
    pub snapshot: &'a Snapshot,
}

impl Finder<'_> {
    /// Calls `search` with the query's seeker, by `plan` if given. `None` if the query's data is bad.
    pub fn with_seeker<T>(
        &self,
        query: &TargetQuery<'_>,
        plan: Option<&Plan>,
        search: impl FnOnce(&Seeker<'_>) -> T,
    ) -> Option<T> {
        let selector = |entity| self.world.get::<&Selector>(entity).ok();
        let (profile, entity, mut outlook) = match query.source {
            Source::Point(profile, _) => (profile, None, None),
            Source::Entity(profile, entity) => (profile, Some(entity), None),
            Source::Slot(entity, index) => {
                let selector = selector(entity)?;
                (selector.slot(index)?.profile, Some(entity), selector.slot(index)?.outlook().copied())
            }
        };
        let (mut row, sundries, details) = match query.source {
            Source::Point(_, position) => {
                (Row { position, ..Row::BLANK }, Sundries::BLANK, Details::default())
            }
            _ => gather::read_entity(self.world.entity(entity?).ok()?, self.setup).ok()?,
        };
        row.facing = query.facing.unwrap_or(row.facing);
        row.side = query.team.map_or(row.side, |team| Side::of(Some(team)));
        query.radius.inspect(|radius| outlook.get_or_insert(Outlook::PLAIN).ranges.max = Some(*radius));
        query.viewpoint.inspect(|viewpoint| outlook.get_or_insert(Outlook::PLAIN).viewpoint = *viewpoint);
        let is_sound =
            row.position.is_finite() && row.facing.is_finite() && query.team.is_none_or(Team::is_valid);
        let plan = plan
            .or(self.rulebook.plan(profile))
            .filter(|_| is_sound && outlook.is_none_or(|own| own.is_valid()))?;

        let row_of = |entity: Option<Entity>| entity.map_or(NONE, |entity| self.snapshot.row_or_none(entity));
        let attacker = row_of(entity.and_then(selector).and_then(|selector| selector.last_attacker()));
        let view = View::new(self.world, self.setup, query.frame);
        let (host, meter) = (WorldHost { view, snapshot: self.snapshot, outsider: entity }, Meter::default());
        let (scene, unit) = (host.scene(), Unit { row: &row, sundries: &sundries, details: &details });
        Some(search(&Seeker {
            attacker,
            ..Seeker::new(&scene, &meter, plan, outlook.as_ref(), unit, row_of(entity))
        }))
    }

    /// Whether the row has been despawned since the snapshot, or the query excludes it.
    pub fn excludes(&self, query: &TargetQuery<'_>, row: u32) -> bool {
        let entity = self.snapshot.entity(row);
        !self.world.contains(entity) || query.excluded.contains(&entity)
    }

    pub fn found(&self, choice: Choice) -> Found {
        let unit = self.snapshot.crowd.table.unit(choice.row);
        Found {
            entity: self.snapshot.entity(choice.row),
            score: choice.score + 0.0,
            distance: choice.distance + 0.0,
            aim_point: unit.details.aims.as_aims().point(choice.aim.into(), unit.row.position),
            can_hit: choice.class.has(Class::HITTABLE),
        }
    }

    pub fn live_aim_point(&self, entity: Entity, aim: u8, viewer: Side) -> Option<Vec3> {
        let (row, _, details) = gather::read_entity(self.world.entity(entity).ok()?, self.setup).ok()?;
        (row.standing == Standing::Target && viewer.sees(details.seen_by))
            .then(|| details.aims.as_aims().point(aim.into(), row.position))
    }

    pub fn slot_aim_point(&self, selector: Entity, index: usize) -> Option<Vec3> {
        let side = Side::of(self.world.get::<&Team>(selector).ok().map(|team| *team));
        let selector = self.world.get::<&Selector>(selector).ok()?;
        let slot = selector.slot(index)?;
        self.live_aim_point(slot.target?, slot.aim, side)
    }

    pub fn best_for(&self, seeker: &Seeker<'_>, excludes: &dyn Fn(u32) -> bool) -> Option<Choice> {
        let exclusions = Exclusions { others: Some(excludes), ..Exclusions::NONE };
        Search::new(seeker, Rank::NOTHING, exclusions).best().map(|rank| rank.choice)
    }

    pub fn best(&self, query: &TargetQuery<'_>) -> Option<Found> {
        let best =
            self.with_seeker(query, None, |seeker| self.best_for(seeker, &|row| self.excludes(query, row)));
        best?.map(|choice| self.found(choice))
    }

    pub fn evaluate(&self, query: &TargetQuery<'_>, plan: Option<&Plan>, target: Entity) -> Option<Found> {
        let row = self.snapshot.row_of(target).filter(|row| !self.excludes(query, *row))?;
        let rank =
            self.with_seeker(query, plan, |seeker| seeker.judge(row, Occasion::Acquiring, &Rank::NOTHING))?;
        rank.ok().map(|rank| self.found(rank.choice))
    }

    pub fn best_n(&self, query: &TargetQuery<'_>, count: usize, found: &mut Vec<Found>) {
        self.collect(query, found, |seeker, excludes, ranks| {
            Search::new(seeker, Rank::NOTHING, Exclusions { others: Some(excludes), ..Exclusions::NONE })
                .best_n(count, ranks);
        });
    }

    pub fn in_area(&self, query: &TargetQuery<'_>, area: Area, found: &mut Vec<Found>) {
        self.collect(query, found, |seeker, excludes, ranks| area.collect(seeker, excludes, ranks));
    }

    fn collect(
        &self,
        query: &TargetQuery<'_>,
        found: &mut Vec<Found>,
        search: impl FnOnce(&Seeker<'_>, &dyn Fn(u32) -> bool, &mut Ranks),
    ) {
        let mut ranks = Ranks::new();
        self.with_seeker(query, None, |seeker| search(seeker, &|row| self.excludes(query, row), &mut ranks));
        found.clear();
        found.extend(ranks.iter().map(|rank| self.found(rank.choice)));
    }

    pub fn chain(&self, query: &TargetQuery<'_>, links: usize, jump_range: f32, found: &mut Vec<Found>) {
        found.clear();
        self.with_seeker(query, None, |first| {
            let mut from = None::<(Row, Unit<'_>)>;
            while found.len() < links {
                let mut seeker = *first;
                if let Some((row, victim)) = &from {
                    // A jump starts at the last victim's body, but keeps the caster's team.
                    (seeker.unit, seeker.origin, seeker.facing) =
                        (Unit { row, ..*victim }, row.position, row.facing);
                    (seeker.outlook, seeker.band) = (None, Band { min: 0.0, max: jump_range.min(f32::MAX) });
                    seeker.weapon_range = f32::INFINITY;
                }
                let is_hit = |row| found.iter().any(|link| link.entity == self.snapshot.entity(row));
                let Some(choice) = self.best_for(&seeker, &|row| self.excludes(query, row) || is_hit(row))
                else {
                    break;
                };
                let victim = self.snapshot.crowd.table.unit(choice.row);
                let facing = victim.row.position - seeker.origin;
                found.push(self.found(choice));
                from = Some((Row { side: first.unit.row.side, facing, ..*victim.row }, victim));
                if jump_range.is_nan() || jump_range < 0.0 {
                    break;
                }
            }
        });
    }
}
