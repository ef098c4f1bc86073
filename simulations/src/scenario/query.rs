//! One-off searches that a script asks.

use serde::Deserialize;
use swarmlock::hecs::{Entity, World};
use swarmlock::{Area, Found, Pose, ProfileId, TargetQuery, Targeting, Team};

use super::army::MAX_UNITS;
use super::check::Check;
use super::player::given;
use super::point::Point;

/// Each link is searched for anew, and compared with all before it.
const MAX_LINKS: usize = 1000;

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Query {
    /// In place of the unit's own.
    pub profile: Option<String>,
    from: Option<Point>,
    #[serde(default)]
    ignore_fog: bool,
    best: Option<usize>,
    chain: Option<Chain>,
    sphere: Option<f32>,
    cone: Option<Cone>,
    #[serde(rename = "box")]
    half_size: Option<Point>,
    segment: Option<Segment>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
struct Chain {
    links: usize,
    jump_range: f32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
struct Cone {
    radius: f32,
    width_degrees: f32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
struct Segment {
    to: Point,
    #[serde(default)]
    radius: f32,
    #[serde(default)]
    first_hit: bool,
}

impl Query {
    pub fn check(&self, check: &mut Check<'_, '_>) {
        let kinds = [
            ("best", self.best.is_some()),
            ("chain", self.chain.is_some()),
            ("sphere", self.sphere.is_some()),
            ("cone", self.cone.is_some()),
            ("box", self.half_size.is_some()),
            ("segment", self.segment.is_some()),
        ];
        if given(kinds).count() != 1 {
            let keys = kinds.map(|(key, _)| key).join("`, `");
            check.refuse(format_args!("a query asks one thing; give exactly one of `{keys}`"));
        }
        self.profile.iter().for_each(|name| check.profile("profile", name));
        if self.from.is_some() && self.profile.is_none() {
            check.report("from", "a unit's own search starts at the unit; add `profile`");
        }
        check.finite_points("from", &self.from);
        check.between("best", self.best, 1..=MAX_UNITS);
        check.non_negative("sphere", self.sphere);
        check.non_negative("box", self.half_size.iter().flat_map(Point::numbers).copied());
        check.inside("chain", |check| {
            check.between("links", self.chain.map(|chain| chain.links), 1..=MAX_LINKS);
            check.non_negative("jump_range", self.chain.map(|chain| chain.jump_range));
        });
        check.inside("cone", |check| {
            check.non_negative("radius", self.cone.map(|cone| cone.radius));
            check.between("width_degrees", self.cone.map(|cone| cone.width_degrees), 0.0..=360.0);
        });
        check.inside("segment", |check| {
            check.finite_points("to", self.segment.iter().map(|segment| &segment.to));
            check.non_negative("radius", self.segment.map(|segment| segment.radius));
        });
    }

    /// Whom it finds, in order. A unit that is gone finds nobody.
    pub fn ask(&self, world: &World, targeting: &Targeting, unit: Entity, slot: usize) -> Vec<Found> {
        let (up, mut found) = (targeting.up(), Vec::new());
        let Ok(facing) = world.get::<&Pose>(unit).map(|pose| pose.facing) else { return found };
        let asker = [unit];
        let query = match (self.profile.as_deref().map(ProfileId::of), self.from) {
            (None, _) => TargetQuery::by_slot(unit, slot),
            (Some(profile), None) => TargetQuery::by(profile, unit),
            (Some(profile), Some(from)) => {
                let query = TargetQuery::at(profile, from.in_world(up)).facing(facing).excluding(&asker);
                world.get::<&Team>(unit).map_or(query, |team| query.team(*team))
            }
        };
        let query = if self.ignore_fog { query.ignoring_fog() } else { query };
        let areas = [
            self.sphere.map(Area::sphere),
            self.cone.map(|cone| Area::cone(cone.radius, cone.width_degrees)),
            self.half_size.map(|size| Area::boxed(size.in_world(up))),
            self.segment.map(|segment| Area::segment(segment.to.in_world(up), segment.radius)),
        ];
        if let Some(area) = areas.into_iter().flatten().next() {
            targeting.in_area(world, &query, area, &mut found);
        } else if let Some(Chain { links, jump_range }) = self.chain {
            targeting.chain(world, &query, links, jump_range, &mut found);
        } else if let Some(count) = self.best {
            targeting.best_n(world, &query, count, &mut found);
        }
        if self.segment.is_some_and(|segment| segment.first_hit) {
            found.truncate(1);
        }
        found
    }
}
