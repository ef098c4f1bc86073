//! Answers one-off searches from the last snapshot.

use glam::Vec3;
use hecs::{Entity, World};

use super::{Area, Found, QuerySource, TargetQuery};
use crate::index::{Flag, NONE};
use crate::rules::{Party, Rulebook, Side, SlotOverrides, Team};
use crate::scoring::judge::judge;
use crate::scoring::{Class, Occasion, Pick, Picks, Seeker, Stream, WorkCounter};
use crate::search::{Search, descent};
use crate::select::gather::components;
use crate::select::{Fault, Selector, Snapshot, WorldHost};
use crate::space::Band;
use crate::world::{Frame, Key, Setup, View};

#[derive(Clone, Copy)]
pub(crate) struct Finder<'a> {
    pub world: &'a World,
    pub setup: &'a Setup,
    pub rulebook: &'a Rulebook,
    pub snapshot: &'a Snapshot,
}

impl<'a> Finder<'a> {
    pub fn new(world: &'a World, setup: &'a Setup, rulebook: &'a Rulebook, snapshot: &'a Snapshot) -> Self {
        Self { world, setup, rulebook, snapshot: snapshot.for_rulebook(world, setup, rulebook) }
    }

    pub fn host(&self, frame: Frame<'a>, query_party: Option<Entity>) -> WorldHost<'a> {
        WorldHost { view: View::new(self.world, self.setup, frame), snapshot: self.snapshot, query_party }
    }

    /// Calls `search` with the query's seeker. `None` if the query's data is bad.
    pub fn with_seeker<T>(&self, query: &TargetQuery<'_>, search: impl FnOnce(Seeker<'_>) -> T) -> Option<T> {
        let selector = |entity| self.world.get::<&Selector>(entity).ok();
        let (profile, entity, mut party, mut overrides) = match query.source {
            QuerySource::Point(_, position) if !position.is_finite() => return None,
            QuerySource::Point(profile, position) => (profile, None, Party::at(position), None),
            QuerySource::Entity(profile, entity) => (profile, Some(entity), self.party_of(entity)?, None),
            QuerySource::Slot(entity, index) => {
                let selector = selector(entity)?;
                let slot = selector.slot(index)?;
                (slot.profile, Some(entity), self.party_of(entity)?, slot.overrides().copied())
            }
        };
        party.facing = query.facing.unwrap_or(party.facing);
        party.side = query.team.map_or(party.side, |team| Side::of(Some(team)));
        if let Some(radius) = query.radius {
            overrides.get_or_insert(SlotOverrides::NONE).ranges.max = Some(radius);
        }
        if let Some(viewpoint) = query.viewpoint {
            overrides.get_or_insert(SlotOverrides::NONE).viewpoint = viewpoint;
        }
        let is_sound = party.facing.is_finite() && query.team.is_none_or(Team::is_valid);
        let plan =
            self.rulebook.plan(profile).filter(|_| is_sound && overrides.is_none_or(|own| own.is_valid()))?;

        let (host, counter) = (self.host(query.frame, entity), WorkCounter::default());
        let scene = host.scene();
        let mut seeker = Seeker::of_party(&scene, &counter, plan, &party);
        seeker.apply(overrides.as_ref());
        seeker.row = self.snapshot.row_or_none(entity);
        seeker.own_stream =
            plan.shortcuts.random.then(|| Stream::of(entity.map_or(0, |entity| Key::of(self.world, entity))));
        if query.ignores_fog {
            seeker.viewer = Side::TEAMLESS;
        }
        seeker.attacker =
            self.snapshot.row_or_none(entity.and_then(selector).and_then(|own| own.last_attacker()));
        Some(search(seeker))
    }

    /// The entity as it is now, unless its data is bad. The snapshot vouches for its health, which spares a borrow.
    fn party_of(&self, entity: Entity) -> Option<Party<'static>> {
        if self.snapshot.row_of(entity).and_then(|row| self.fault_of(row)) == Some(Fault::Health) {
            return None;
        }
        let entity = self.world.entity(entity).ok()?;
        let pose = self.setup.adapters.pose.read(entity);
        components::with_entity_given(entity, pose, None, |own| own.party(self.setup.up)).ok()
    }

    pub fn fault_of(&self, row: u32) -> Option<Fault> {
        if !self.snapshot.crowd.table.rows[row as usize].is(Flag::Broken) {
            return None;
        }
        self.snapshot.faults().find(|(at, _)| *at == row).map(|(_, fault)| *fault)
    }

    pub fn excludes(&self, query: &TargetQuery<'_>, row: u32) -> bool {
        let entity = self.snapshot.entity(row);
        !self.world.contains(entity) || query.excluded.contains(&entity)
    }

    fn found(&self, pick: Pick) -> Found {
        Found {
            entity: self.snapshot.entity(pick.row),
            score: pick.score + 0.0,
            distance: pick.distance + 0.0,
            aim_point: self.snapshot.crowd.table.unit(pick.row).aim_point(pick.aim),
            can_hit: pick.class.has(Class::HITTABLE),
        }
    }

    pub fn live_aim_point(&self, entity: Entity, aim: u8, viewer: Side) -> Option<Vec3> {
        components::with_entity(self.world.entity(entity).ok()?, &self.setup.adapters, |own| {
            own.aim_point(aim, viewer)
        })
    }

    pub fn slot_aim_point(&self, selector: Entity, index: usize) -> Option<Vec3> {
        let side = Side::of(self.world.get::<&Team>(selector).ok().map(|team| *team));
        let selector = self.world.get::<&Selector>(selector).ok()?;
        let slot = selector.slot(index)?;
        self.live_aim_point(slot.target?, slot.aim, side)
    }

    pub fn best_for(&self, seeker: Seeker<'_>, excluded: &dyn Fn(u32) -> bool) -> Option<Pick> {
        descent::best(&self.snapshot.crowd, &mut search(seeker, excluded), &mut Default::default())
    }

    pub fn best(&self, query: &TargetQuery<'_>) -> Option<Found> {
        let best = self.with_seeker(query, |seeker| self.best_for(seeker, &|row| self.excludes(query, row)));
        best?.map(|pick| self.found(pick))
    }

    pub fn evaluate(&self, query: &TargetQuery<'_>, target: Entity) -> Option<Found> {
        let row = self.snapshot.row_of(target).filter(|row| !self.excludes(query, *row))?;
        let pick = self.with_seeker(query, |seeker| judge(&seeker, row, Occasion::Acquiring, &Pick::NONE))?;
        pick.ok().map(|pick| self.found(pick))
    }

    pub fn best_n(&self, query: &TargetQuery<'_>, count: usize, found: &mut Vec<Found>) {
        self.collect(query, found, |seeker, excluded, picks| {
            descent::best_n(&self.snapshot.crowd, &mut search(seeker, excluded), count, picks);
        });
    }

    pub fn in_area(&self, query: &TargetQuery<'_>, area: Area, found: &mut Vec<Found>) {
        self.collect(query, found, |seeker, excluded, picks| {
            area.collect(&self.snapshot.crowd, seeker, excluded, picks)
        });
    }

    fn collect(
        &self,
        query: &TargetQuery<'_>,
        found: &mut Vec<Found>,
        search: impl FnOnce(Seeker<'_>, &dyn Fn(u32) -> bool, &mut Picks),
    ) {
        let mut picks = Picks::new();
        self.with_seeker(query, |seeker| search(seeker, &|row| self.excludes(query, row), &mut picks));
        found.clear();
        found.extend(picks.iter().map(|pick| self.found(*pick)));
    }

    pub fn chain(&self, query: &TargetQuery<'_>, links: usize, jump_range: f32, found: &mut Vec<Found>) {
        found.clear();
        self.with_seeker(query, |first| {
            let mut from = None::<Party<'_>>;
            while found.len() < links {
                let seeker = from.as_ref().map_or(first, |victim| jump_from(&first, victim, jump_range));
                let is_hit = |row| found.iter().any(|link| link.entity == self.snapshot.entity(row));
                let Some(pick) = self.best_for(seeker, &|row| self.excludes(query, row) || is_hit(row))
                else {
                    break;
                };
                found.push(self.found(pick));
                // A jump starts at the last victim's body and faces the way that it came, but keeps the caster's team.
                let victim = self.snapshot.crowd.table.unit(pick.row);
                let facing = victim.row.position - seeker.origin;
                from = Some(Party { side: first.side, facing, ..victim.party() });
                if jump_range.is_nan() || jump_range < 0.0 {
                    break;
                }
            }
        });
    }
}

fn search<'a>(seeker: Seeker<'a>, excluded: &'a dyn Fn(u32) -> bool) -> Search<'a> {
    let mut search = Search::new(seeker, Pick::NONE, NONE);
    search.excluded = Some(excluded);
    search
}

fn jump_from<'a>(first: &Seeker<'a>, victim: &'a Party<'a>, range: f32) -> Seeker<'a> {
    let mut seeker = Seeker::of_party(first.scene, first.counter, first.plan, victim);
    (seeker.row, seeker.attacker) = (first.row, first.attacker);
    (seeker.viewer, seeker.own_stream) = (first.viewer, first.own_stream);
    (seeker.band, seeker.weapon_range) = (Band { min: 0.0, max: range.min(f32::MAX) }, f32::INFINITY);
    seeker
}
