//! The contract, written as plainly as it can be: one request at a time, on a map of units, with timers that tick.

use std::borrow::Cow;
use std::collections::BTreeMap;

use swarmlock::hecs::Entity;
use swarmlock::{AbilityId, AttributeId, Cast, CastScale, Outcome, Positions, Reason, TagId, Teams, Ticket};

use super::probes::{HOLY_Y, SLIVER, Touch, WALL_X};
use super::spec::{ATTRIBUTES, GOLD, HEALTH, KINDS, LEVEL, Spec, TAGS, TICK_MS, TagTest, Test};

pub const MAX_HEALTH: f32 = 100.0;
/// These two teams are neutral to each other.
pub const TRUCE: [u8; 2] = [1, 2];

#[derive(Clone, Debug)]
pub struct Unit {
    pub key: u64,
    pub position: Option<[f32; 3]>,
    pub actor: Option<[f32; 3]>,
    pub facing: [f32; 2],
    pub radius: f32,
    pub team: Option<u8>,
    pub seen_by: Option<u64>,
    pub scale: Option<CastScale>,
    pub stats: Stats,
}

/// All that an ability can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Stats {
    pub attributes: [Option<f32>; ATTRIBUTES.len()],
    pub shield: Option<f32>,
    pub tags: [bool; TAGS.len()],
    pub grants: BTreeMap<AbilityId, Timers>,
}

impl Stats {
    /// As the library shows them, with no cooldown below 0.
    pub fn shown(&self) -> Self {
        let mut shown = self.clone();
        shown.grants.values_mut().for_each(|timers| timers.cooldown_ms = timers.cooldown_ms.max(0));
        shown
    }
}

/// A cooldown that ended before the last tick.
pub const LONG_OVER: i64 = -(TICK_MS as i64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timers {
    /// What is left. Once it has ended, minus how long ago, down to [`LONG_OVER`].
    pub cooldown_ms: i64,
    pub charges: Option<u32>,
    /// In ticks.
    pub next_charge: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Answer<'a> {
    pub outcome: Outcome,
    /// The index and id of the policy.
    pub veto: Option<(usize, &'a str, Veto)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Veto {
    pub reason: Reason,
    pub game_reason: Option<&'static str>,
    pub distance: Option<f32>,
}

/// An effect event: source, entity and change.
pub type Event = (Entity, Entity, Changed);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Changed {
    Attribute(AttributeId, f32, f32),
    Shield(f32, f32),
    Tag(TagId, bool),
    TagRefreshed(TagId),
    TagEnded(TagId),
}

/// A cast, and the victims that are listed beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub cast: Cast,
    pub list: Option<Vec<Entity>>,
}

pub struct TimedTag {
    pub entity: Entity,
    pub tag: usize,
    pub source: Entity,
    pub ticks_left: u64,
}

pub struct WindUp {
    pub request: Request,
    ms_left: i64,
}

pub struct Shot {
    /// As the library named it.
    pub ticket: Option<Ticket>,
    pub request: Request,
    scale: f32,
    team: Option<u8>,
    ticks_left: u64,
}

#[derive(Default)]
pub struct Model {
    pub specs: BTreeMap<AbilityId, Spec>,
    pub units: BTreeMap<Entity, Unit>,
    /// The units as the last update found them.
    pub surveyed: BTreeMap<Entity, Unit>,
    pub shots: Vec<Shot>,
    /// These three are the oldest first.
    pub timed_tags: Vec<TimedTag>,
    pub wind_ups: Vec<WindUp>,
    pub interrupted: Vec<Cast>,
    pub events: Vec<Event>,
    /// Whether the wall is the game's occluder, rather than a grid.
    pub probes_sight: bool,
    pub touches: Vec<Touch>,
}

impl Model {
    pub fn tick(&mut self) {
        self.events.clear();
        self.end_tags();
        self.survey();
        self.wind_ups.iter_mut().for_each(|wind_up| wind_up.ms_left -= TICK_MS as i64);
        self.shots.iter_mut().for_each(|shot| shot.ticks_left -= 1);
        self.shots.retain(|shot| shot.ticks_left > 0);
        for (ability, timers) in self.units.values_mut().flat_map(|unit| &mut unit.stats.grants) {
            let spec = &self.specs[ability];
            timers.cooldown_ms = (timers.cooldown_ms - TICK_MS as i64).max(LONG_OVER);
            if timers.next_charge == 1 {
                timers.charges = timers.charges.map(|left| left + 1);
                timers.next_charge =
                    spec.recharge_ticks.filter(|_| timers.charges != spec.charges).unwrap_or(0);
            } else {
                timers.next_charge = timers.next_charge.saturating_sub(1);
            }
        }
    }

    /// Puts a batch in the order of execution.
    pub fn sort(&self, requests: &mut [Request]) {
        requests.sort_by_cached_key(|Request { cast, list }| {
            let source = self.units.get(&cast.source());
            let target = self.seen(cast.target(), source.and_then(|source| source.team));
            let keys = [source, target].map(|unit| unit.map_or(u64::MAX, |unit| unit.key));
            let handles = [cast.source(), cast.target()].map(|entity| (entity.id(), entity.to_bits()));
            let point = cast.point().unwrap_or_default().to_array().map(f32::to_bits);
            let extras =
                (point, [cast.scale().effects, cast.scale().rate].map(f32::to_bits), cast.point().is_some());
            let key_of = |entity: &Entity| self.units.get(entity).map_or(u64::MAX, |unit| unit.key);
            let list = list.clone().map(|list| (list.iter().map(key_of).collect::<Vec<_>>(), list));
            (cast.order(), keys, cast.ability(), cast.is_deferred(), extras, handles, list)
        });
    }

    /// The source and target, if the cast gets as far as the policies. A point is a unit with nothing but a place.
    pub fn parties(&self, cast: Cast) -> Result<(&Unit, Cow<'_, Unit>), Outcome> {
        let is_sound = |unit: &&Unit| unit.lives() && cast.scale().effects >= 0.0;
        let source = self.units.get(&cast.source()).filter(is_sound).ok_or(Outcome::InvalidSource)?;
        if !source.stats.grants.contains_key(&cast.ability()) {
            return Err(Outcome::NotGranted);
        }
        let target = match cast.point() {
            Some(point) => point.is_finite().then(|| {
                Cow::Owned(Unit { position: Some(point.into()), actor: None, radius: 0.0, ..source.clone() })
            }),
            None if self.is_aura(cast) => Some(Cow::Borrowed(source)),
            None => self
                .seen(cast.target(), source.team)
                .filter(|unit| self.may_hit(cast, unit))
                .map(Cow::Borrowed),
        };
        Ok((source, target.ok_or(Outcome::InvalidTarget)?))
    }

    /// Returns the answer, and the victims that the source sees. `is_wound_up` says that this is its second check.
    pub fn request(&mut self, request: &Request, is_wound_up: bool) -> (Answer<'static>, Vec<Entity>) {
        let (cast, mut touches) = (request.cast, Vec::new());
        let answer = self.judge(cast, &mut touches);
        self.touches.extend(touches);
        if answer.outcome != Outcome::Activated {
            return (answer, Vec::new());
        }
        let wind_up_ticks = self.specs[&cast.ability()].wind_up_ticks;
        if is_wound_up || wind_up_ticks == 0 {
            return (answer, self.commit(request));
        }
        if self.wind_ups.iter().any(|wind_up| wind_up.request.cast.source() == cast.source()) {
            return (Answer { outcome: Outcome::Busy, ..answer }, Vec::new());
        }
        let ms_left = ms_at_rate(wind_up_ticks, self.scale_of(cast).rate);
        self.wind_ups.push(WindUp { request: request.clone(), ms_left });
        (Answer { outcome: Outcome::WindingUp, ..answer }, Vec::new())
    }

    pub fn interrupt(&mut self, source: Entity) -> Option<Cast> {
        let at = self.wind_ups.iter().position(|wind_up| wind_up.request.cast.source() == source)?;
        self.interrupted.push(self.wind_ups.remove(at).request.cast);
        self.interrupted.last().copied()
    }

    pub fn take_wound_up(&mut self) -> Vec<Request> {
        self.wind_ups.extract_if(.., |wind_up| wind_up.ms_left <= 0).map(|wind_up| wind_up.request).collect()
    }

    fn scale_of(&self, cast: Cast) -> CastScale {
        let (own, sources) = (cast.scale(), self.units[&cast.source()].scale.unwrap_or_default());
        CastScale::new(own.effects * sources.effects, own.rate * sources.rate)
    }

    fn is_aura(&self, cast: Cast) -> bool {
        cast.source() == cast.target() && self.specs[&cast.ability()].area.is_some()
    }

    fn judge(&self, cast: Cast, touches: &mut Vec<Touch>) -> Answer<'static> {
        let answer = |outcome| Answer { outcome, veto: None };
        let (source, target) = match self.parties(cast) {
            Ok(parties) => parties,
            Err(outcome) => return answer(outcome),
        };
        let (target, is_at_point) = (&*target, cast.point().is_some());
        let spec = &self.specs[&cast.ability()];
        for (index, step) in spec.steps.iter().enumerate() {
            match step.test {
                Test::Custom if is_at_point => touches.push(Touch::Point(cast.source())),
                _ if is_at_point => {}
                Test::Custom => touches.push(Touch::Policy(cast.source(), cast.target())),
                Test::Sight if self.probes_sight && places(source, target, Positions::default()).is_ok() => {
                    touches.push(Touch::Sight(cast.source(), cast.target()));
                }
                _ => {}
            }
            if let Err(veto) = step.test.ask(source, target, is_at_point) {
                return Answer {
                    outcome: Outcome::PolicyRejected,
                    veto: Some((index, KINDS[step.kind], veto)),
                };
            }
        }
        let has_target = !is_at_point && !self.is_aura(cast);
        let has = |attribute: usize| source.stats.attributes[attribute].unwrap_or(0.0);
        let timers = source.stats.grants[&cast.ability()];
        answer(if !source.passes(spec.source_tag) || has_target && !target.passes(spec.target_tag) {
            Outcome::BlockedByTags
        } else if timers.cooldown_ms > 0 {
            Outcome::OnCooldown
        } else if timers.charges == Some(0) {
            Outcome::NoCharges
        } else if has(LEVEL) < spec.level {
            Outcome::RequirementNotMet
        } else {
            touches
                .extend(spec.costs.iter().filter(|cost| cost.0 == GOLD).map(|_| Touch::Purse(cast.source())));
            let short = spec.costs.iter().any(|(attribute, amount)| has(*attribute) < *amount);
            if short { Outcome::CannotAfford } else { Outcome::Activated }
        })
    }

    fn commit(&mut self, request: &Request) -> Vec<Entity> {
        let (cast, scale) = (request.cast, self.scale_of(request.cast));
        let spec = &self.specs[&cast.ability()];
        let source = self.units.get_mut(&cast.source()).expect("it passed");
        for &(attribute, amount) in &spec.costs {
            source.stats.attributes[attribute] = source.stats.attributes[attribute].map(|had| had - amount);
        }
        let timers = source.stats.grants.get_mut(&cast.ability()).expect("it passed");
        let cooldown_ms = ms_at_rate(spec.cooldown_ticks, scale.rate);
        let is_carried = spec.steady_rate && timers.cooldown_ms > LONG_OVER.max(-cooldown_ms);
        let carried = if is_carried { timers.cooldown_ms } else { 0 };
        timers.cooldown_ms = carried + cooldown_ms;
        timers.charges = timers.charges.map(|left| left - 1);
        if timers.next_charge == 0 {
            timers.next_charge = spec.recharge_ticks.unwrap_or(0);
        }
        for (other, timers) in &mut source.stats.grants {
            if let Some(((group, ticks), (others, _))) =
                spec.shared_cooldown.zip(self.specs[other].shared_cooldown)
                && group == others
            {
                timers.cooldown_ms = timers.cooldown_ms.max(carried + ms_at_rate(ticks, scale.rate));
            }
        }
        let (team, scale, ticks_left) = (source.team, scale.effects, spec.ticket_ticks);
        if cast.is_deferred() {
            self.shots.push(Shot { ticket: None, request: request.clone(), scale, team, ticks_left });
            return Vec::new();
        }
        let victims = self.apply(request, team, scale, true);
        victims.into_iter().filter(|victim| self.seen(*victim, team).is_some()).collect()
    }

    /// Returns whether it hit.
    pub fn land(&mut self, Shot { request, scale, team, .. }: &Shot) -> bool {
        let (cast, spec) = (request.cast, &self.specs[&request.cast.ability()]);
        let target = self.seen(cast.target(), team.filter(|_| !spec.land_unseen && !self.is_aura(cast)));
        let hits = cast.point().is_some()
            || request.list.is_some()
            || target.is_some_and(|unit| spec.area.is_some() || self.may_hit(cast, unit));
        if hits {
            self.apply(request, *team, *scale, self.units.get(&cast.source()).is_some_and(Unit::lives));
        }
        hits
    }

    fn may_hit(&self, cast: Cast, target: &Unit) -> bool {
        target.lives() || self.specs[&cast.ability()].allow_dead
    }

    fn seen(&self, entity: Entity, by: Option<u8>) -> Option<&Unit> {
        self.units
            .get(&entity)
            .filter(|unit| unit.seen_by.zip(by).is_none_or(|(mask, team)| mask >> team & 1 == 1))
    }
}

fn ms_at_rate(ticks: u64, rate: f32) -> i64 {
    ((ticks * TICK_MS) as f32 / rate) as i64
}

pub fn is_wanted(teams: Teams, own: Option<u8>, other: Option<u8>) -> bool {
    let wanted_by: &[Teams] = match own.zip(other) {
        None => &[Teams::Enemies, Teams::Neutral],
        Some((own, other)) if own == other => &[Teams::Friends],
        Some((own, other)) if TRUCE.contains(&own) && TRUCE.contains(&other) => &[Teams::Neutral],
        Some(_) => &[Teams::Enemies, Teams::Hostile],
    };
    teams == Teams::Any || wanted_by.contains(&teams)
}

impl Unit {
    pub fn passes(&self, test: TagTest) -> bool {
        test.is_none_or(|(tag, wanted)| self.stats.tags[tag] == wanted)
    }

    pub fn lives(&self) -> bool {
        self.stats.attributes[HEALTH].is_none_or(|health| health > 0.0)
    }

    pub fn place(&self, positions: Positions) -> Option<[f32; 3]> {
        let [transform, actor] =
            [self.position, self.actor].map(|at| at.filter(|at| at.iter().all(|part| part.is_finite())));
        match positions {
            Positions::Transform => transform,
            Positions::Actor => actor,
            _ => transform.or(actor),
        }
    }
}

impl From<Reason> for Veto {
    fn from(reason: Reason) -> Self {
        Self { reason, game_reason: None, distance: None }
    }
}

fn places(source: &Unit, target: &Unit, positions: Positions) -> Result<[[f32; 3]; 2], Veto> {
    let from = source.place(positions).ok_or(Reason::MissingSourcePosition)?;
    Ok([from, target.place(positions).ok_or(Reason::MissingTargetPosition)?])
}

impl Test {
    pub fn ask(self, source: &Unit, target: &Unit, is_point: bool) -> Result<(), Veto> {
        let unless = |passes: bool, veto: Veto| if passes { Ok(()) } else { Err(veto) };
        match self {
            Self::Range { min, max, planar, edge_to_edge, positions } => {
                let [from, to] = places(source, target, positions)?;
                let squares =
                    (0..if planar { 2 } else { 3 }).map(|axis| to[axis] - from[axis]).map(|d| d * d);
                let mut distance = squares.sum::<f32>().sqrt();
                if edge_to_edge {
                    distance = (distance - source.radius - target.radius).max(0.0);
                }
                let measured = |reason: Reason| Veto { distance: Some(distance), ..reason.into() };
                unless(distance >= min, measured(Reason::BelowMinimumRange))?;
                unless(distance <= max, measured(Reason::BeyondMaximumRange))
            }
            Self::Relation(teams) => {
                unless(is_point || is_wanted(teams, source.team, target.team), Reason::WrongRelation.into())
            }
            Self::Sight => {
                let [from, to] = places(source, target, Positions::default())?;
                unless((from[0] < WALL_X) == (to[0] < WALL_X), Reason::SightBlocked.into())
            }
            Self::Cone { eighths } => {
                let [from, to] = places(source, target, Positions::default())?;
                let [x, y] = [to[0] - from[0], to[1] - from[1]];
                let [fx, fy] = if source.position.is_some() { source.facing } else { [1.0, 0.0] };
                let (ahead, aside) = (x * fx + y * fy, (x * fy - y * fx).abs());
                unless(ahead >= aside * (2.0 - f32::from(eighths)), Reason::OutsideCone.into())
            }
            Self::Custom if is_point => {
                unless(target.position.is_some_and(|at| at[1] > HOLY_Y), Reason::Custom.into())
            }
            Self::Custom => {
                let warded = TAGS.iter().zip(target.stats.tags).any(|(tag, has)| *tag == "warded" && has);
                unless(!warded, Veto { game_reason: Some("warded"), ..Reason::Custom.into() })?;
                unless(
                    target.stats.attributes[HEALTH].is_none_or(|health| health > SLIVER),
                    Reason::Custom.into(),
                )
            }
        }
    }
}
