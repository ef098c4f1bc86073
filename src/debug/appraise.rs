//! Lists the entities around a seeker, each as the search's own rules judge it.

use std::cmp::Ordering;

use glam::Vec3;
use hecs::Entity;

use super::Inspector;
use super::explanation::{Appraisal, Explanation, Mistake, PolicyWeight};
use super::ruled_out::{Check, RuledOut};
use super::saturation::Saturation;
use crate::index::{Flag, Tiebreak};
use crate::query::TargetQuery;
use crate::rules::{Profile, Team, WhenSaturated};
use crate::scoring::{Candidate, Class, Occasion, Pick, Rejection, Seeker, judge, policies};
use crate::space::Miss;
use crate::world::{Key, Targetable, View};

const LISTED_BEYOND: usize = 32;

/// A seeker, and what sets a slot's search and a query's apart.
pub(super) struct Appraiser<'a> {
    pub inspector: &'a Inspector<'a>,
    pub seeker: &'a Seeker<'a>,
    pub profile: &'a Profile,
    pub asker: Option<Entity>,
    /// The row that is judged as a held target.
    pub held: Option<u32>,
    pub saturation: Option<Saturation<'a>>,
    pub query: Option<&'a TargetQuery<'a>>,
}

#[derive(Clone, Copy)]
struct Neighbour {
    entity: Entity,
    /// `None` if it is not in the snapshot.
    row: Option<u32>,
    /// Its position and distance, unless its data is bad.
    place: Option<(Vec3, f32)>,
    tiebreak: Tiebreak,
}

impl Neighbour {
    fn distance(&self) -> f32 {
        self.place.map_or(f32::INFINITY, |(_, distance)| distance)
    }

    fn nearest_first(&self, other: &Self) -> Ordering {
        self.distance().total_cmp(&other.distance()).then(self.tiebreak.cmp(&other.tiebreak))
    }
}

impl Appraiser<'_> {
    /// Fills in the policies and the candidates. Returns the candidates' ranks, the best first.
    pub fn fill(&self, explanation: &mut Explanation) -> Vec<Pick> {
        let policies = self.profile.policies.iter();
        explanation.policies = policies
            .map(|policy| PolicyWeight { policy: policy.to_string(), weight: policy.weight() })
            .collect();
        let rows = &self.seeker.scene.table.rows;
        if !rows.iter().zip(0..).any(|(row, at)| row.is_target() && at != self.seeker.row) {
            explanation.mistakes.push(Mistake::NothingTargetable);
        }

        let (listed, unlisted) = self.neighbours();
        let mut judged: Vec<_> = listed.iter().map(|neighbour| (neighbour, self.judge(neighbour))).collect();
        judged.sort_by(|a, b| match (&a.1, &b.1) {
            (Ok(a), Ok(b)) => a.best_first(b, self.seeker.scene.table),
            // A crowd of friends would otherwise bury the rejections that say something.
            (Err(ours), Err(theirs)) => {
                (ours.check == Check::Team).cmp(&(theirs.check == Check::Team)).then(a.0.nearest_first(b.0))
            }
            (a, b) => a.is_err().cmp(&b.is_err()),
        });
        let ranks: Vec<_> = judged.iter().filter_map(|(_, verdict)| verdict.as_ref().ok().copied()).collect();
        explanation.best = ranks.first().map(|rank| self.inspector.finder.snapshot.entity(rank.row));
        explanation.candidates =
            judged.into_iter().map(|(neighbour, verdict)| self.appraisal(neighbour, verdict)).collect();
        explanation.unlisted = unlisted;
        ranks
    }

    /// Those to list, and the number of the rest.
    fn neighbours(&self) -> (Vec<Neighbour>, usize) {
        let (reach, seeker) = (self.seeker.farthest_ranges(self.seeker.keep_radius())[0], self.seeker);
        let (mut listed, mut beyond): (Vec<_>, Vec<_>) =
            self.rows().chain(self.strangers()).partition(|neighbour| {
                neighbour.place.is_none()
                    || neighbour.distance() <= reach
                    || self.held.is_some() && neighbour.row == self.held
            });
        if beyond.len() > LISTED_BEYOND {
            beyond.select_nth_unstable_by(LISTED_BEYOND, Neighbour::nearest_first);
        }
        let rest = beyond.split_off(LISTED_BEYOND.min(beyond.len()));
        // In a crowd of friends, the nearest enemy says more than any of them.
        let is_only_too_far = |neighbour: &&Neighbour| {
            let admit = |row| judge::admit(seeker, &Candidate::new(seeker, row), Occasion::Acquiring);
            neighbour.row.is_some_and(|row| admit(row) == Err(Rejection::Range(Miss::TooFar)))
        };
        let needs_one = !beyond.iter().any(|neighbour| is_only_too_far(&neighbour));
        let nearest = needs_one
            .then(|| rest.iter().filter(is_only_too_far).min_by(|a, b| a.nearest_first(b)))
            .flatten();
        listed.extend(beyond.iter().chain(nearest));
        (listed, rest.len() - usize::from(nearest.is_some()))
    }

    fn rows(&self) -> impl Iterator<Item = Neighbour> {
        let rows = self.inspector.finder.snapshot.members().filter(|(row, _)| *row != self.seeker.row);
        rows.map(|(row, entity)| {
            let Candidate { unit, distance, .. } = Candidate::new(self.seeker, row);
            let place = (!unit.row.is(Flag::Broken)).then_some((unit.row.position, distance));
            Neighbour { entity, row: Some(row), place, tiebreak: self.seeker.scene.table.tiebreak(row) }
        })
    }

    /// Entities that look like units and have no row, as when `Targetable` was forgotten. Scenery is left out.
    fn strangers(&self) -> impl Iterator<Item = Neighbour> {
        let finder = self.inspector.finder;
        let view = View::new(finder.world, finder.setup, self.inspector.frame);
        let outside = finder.world.iter().filter(move |unit| {
            finder.snapshot.row_of(unit.entity()).is_none() && Some(unit.entity()) != self.asker
        });
        outside.filter_map(move |unit| {
            let entity = unit.entity();
            if !(unit.has::<Team>() || unit.has::<Targetable>() || finder.setup.adapters.health.is_on(unit)) {
                return None;
            }
            let position = view.pose(entity).filter(|pose| pose.position.is_finite())?.position;
            let body = view.solid(entity);
            let distance =
                self.seeker.plan.metric.distance(position - self.seeker.origin, &self.seeker.body, &body);
            let tiebreak = Tiebreak { key: Key::of(finder.world, entity), id: entity.id() };
            Some(Neighbour { entity, row: None, place: Some((position, distance)), tiebreak })
        })
    }

    fn judge(&self, neighbour: &Neighbour) -> Result<Pick, RuledOut> {
        let finder = self.inspector.finder;
        let Some(row) = neighbour.row else {
            return Err(if finder.world.satisfies::<&Targetable>(neighbour.entity) {
                RuledOut::by(Check::Snapshot, "it is new since the last update")
            } else {
                RuledOut::by(Check::Untargetable, "it has no `Targetable`")
            });
        };
        if self.query.is_some_and(|query| finder.excludes(query, row)) {
            return Err(if finder.world.contains(neighbour.entity) {
                RuledOut::by(Check::Excluded, "the query names it")
            } else {
                RuledOut::by(Check::Snapshot, "it was despawned since the last update")
            });
        }
        let occasion = if self.held == Some(row) { Occasion::Holding } else { Occasion::Acquiring };
        let mut rank = judge::judge(self.seeker, row, occasion, &Pick::NONE).map_err(|rejection| {
            let fault = finder.fault_of(row).map(|fault| RuledOut::by(Check::BadData, fault));
            fault.unwrap_or_else(|| RuledOut::of(rejection, self.seeker, row, self.profile, occasion))
        })?;
        if self.saturation.as_ref().is_some_and(|saturation| saturation.covers(&rank)) {
            if let Some(claims) = self.seeker.plan.claims
                && claims.when_saturated == WhenSaturated::Hold
            {
                let is_allied =
                    claims.counted_sides(self.seeker.side, self.seeker.scene.diplomacy).has_several();
                let others = if is_allied { "others of its alliance" } else { "others" };
                return Err(RuledOut::by(Check::Saturation, format_args!("{others} have claimed all of it")));
            }
            rank.class = rank.class.with(Class::UNSATURATED, false);
        }
        Ok(rank)
    }

    fn appraisal(&self, neighbour: &Neighbour, verdict: Result<Pick, RuledOut>) -> Appraisal {
        let choice = verdict.as_ref().ok().copied();
        let rejected_by = verdict.err();
        let tier = choice.map(|choice| usize::from(choice.class.tier())).filter(|tier| *tier > 0);
        Appraisal {
            entity: neighbour.entity,
            name: format!("{:?}", neighbour.entity),
            position: neighbour.place.map(|(position, _)| position),
            distance: neighbour.place.map(|(_, distance)| distance + 0.0),
            score: choice.map(|choice| choice.score + 0.0),
            ratings: choice.map_or(Vec::new(), |choice| self.ratings(choice.row, choice.aim)),
            saturated: choice.is_some_and(|choice| !choice.class.has(Class::UNSATURATED))
                || rejected_by.as_ref().is_some_and(|ruled_out| ruled_out.check == Check::Saturation),
            can_hit: choice.is_some_and(|choice| choice.class.has(Class::HITTABLE)),
            tier: tier.map(|tier| self.profile.tiers.len() - tier),
            rejected_by,
        }
    }

    fn ratings(&self, row: u32, aim: u8) -> Vec<f32> {
        let (seeker, candidate) = (self.seeker, Candidate { aim, ..Candidate::new(self.seeker, row) });
        let ratings = seeker.plan.terms.iter().map(|term| {
            // The search does not trouble to rate a costly term that has no weight.
            if term.weight == 0.0 {
                policies::measure(seeker, &term.measure, &candidate)
            } else {
                policies::rate(seeker, term, &candidate)
            }
        });
        ratings.map(|rating| rating.unwrap_or(0.0) + 0.0).collect()
    }
}
