//! The contract, written as plainly as it can be: one request at a time, on a map of units, with timers that tick.

use std::collections::BTreeMap;

use swarmlock::hecs::Entity;
use swarmlock::{AbilityId, AttributeId, Cast, Outcome, Positions, Reason, TagId, Teams, Ticket};

use super::probes::{SLIVER, Touch, WALL_X};
use super::spec::{ATTRIBUTES, Change, GOLD, HEALTH, KINDS, LEVEL, Spec, TAGS, TagTest, Test};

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
    pub stats: Stats,
}

/// All that an ability can change.
#[derive(Clone, Debug, PartialEq)]
pub struct Stats {
    pub attributes: [Option<f32>; ATTRIBUTES.len()],
    pub tags: [bool; TAGS.len()],
    pub grants: BTreeMap<AbilityId, Timers>,
}

/// In ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timers {
    pub cooldown: u64,
    pub charges: Option<u32>,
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
    Tag(TagId, bool),
}

pub struct Shot {
    /// As the library named it.
    pub ticket: Option<Ticket>,
    pub cast: Cast,
    team: Option<u8>,
    ticks_left: u64,
}

#[derive(Default)]
pub struct Model {
    pub specs: BTreeMap<AbilityId, Spec>,
    pub units: BTreeMap<Entity, Unit>,
    pub shots: Vec<Shot>,
    pub events: Vec<Event>,
    /// Whether the wall is the game's occluder, rather than a grid.
    pub probes_sight: bool,
    pub touches: Vec<Touch>,
}

impl Model {
    pub fn tick(&mut self) {
        self.events.clear();
        self.shots.iter_mut().for_each(|shot| shot.ticks_left -= 1);
        self.shots.retain(|shot| shot.ticks_left > 0);
        for (ability, timers) in self.units.values_mut().flat_map(|unit| &mut unit.stats.grants) {
            let spec = &self.specs[ability];
            timers.cooldown = timers.cooldown.saturating_sub(1);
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
    pub fn sort(&self, casts: &mut [Cast]) {
        casts.sort_by_cached_key(|cast| {
            let source = self.units.get(&cast.source());
            let target = self.seen(cast.target(), source.and_then(|source| source.team));
            let keys = [source, target].map(|unit| unit.map_or(u64::MAX, |unit| unit.key));
            let handles = [cast.source(), cast.target()].map(|entity| (entity.id(), entity.to_bits()));
            (cast.order(), keys, cast.ability(), cast.is_deferred(), handles)
        });
    }

    /// The source and target, if the cast gets as far as the policies.
    pub fn parties(&self, cast: Cast) -> Result<(&Unit, &Unit), Outcome> {
        let source =
            self.units.get(&cast.source()).filter(|unit| unit.lives()).ok_or(Outcome::InvalidSource)?;
        if !source.stats.grants.contains_key(&cast.ability()) {
            return Err(Outcome::NotGranted);
        }
        Ok((source, self.valid_target(cast, source.team).ok_or(Outcome::InvalidTarget)?))
    }

    pub fn request(&mut self, cast: Cast) -> Answer<'static> {
        let mut touches = Vec::new();
        let answer = self.judge(cast, &mut touches);
        self.touches.extend(touches);
        if answer.outcome == Outcome::Activated {
            self.commit(cast);
        }
        answer
    }

    fn judge(&self, cast: Cast, touches: &mut Vec<Touch>) -> Answer<'static> {
        let answer = |outcome| Answer { outcome, veto: None };
        let (source, target) = match self.parties(cast) {
            Ok(parties) => parties,
            Err(outcome) => return answer(outcome),
        };
        let spec = &self.specs[&cast.ability()];
        for (index, step) in spec.steps.iter().enumerate() {
            match step.test {
                Test::Custom => touches.push(Touch::Policy(cast.source(), cast.target())),
                Test::Sight if self.probes_sight && places(source, target, Positions::default()).is_ok() => {
                    touches.push(Touch::Sight(cast.source(), cast.target()));
                }
                _ => {}
            }
            if let Err(veto) = step.test.ask(source, target) {
                return Answer {
                    outcome: Outcome::PolicyRejected,
                    veto: Some((index, KINDS[step.kind], veto)),
                };
            }
        }
        let fails =
            |unit: &Unit, test: TagTest| test.is_some_and(|(tag, wanted)| unit.stats.tags[tag] != wanted);
        let has = |attribute: usize| source.stats.attributes[attribute].unwrap_or(0.0);
        let timers = source.stats.grants[&cast.ability()];
        answer(if fails(source, spec.source_tag) || fails(target, spec.target_tag) {
            Outcome::BlockedByTags
        } else if timers.cooldown > 0 {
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

    fn commit(&mut self, cast: Cast) {
        let spec = &self.specs[&cast.ability()];
        let source = self.units.get_mut(&cast.source()).expect("it passed");
        for &(attribute, amount) in &spec.costs {
            source.stats.attributes[attribute] = source.stats.attributes[attribute].map(|had| had - amount);
        }
        let timers = source.stats.grants.get_mut(&cast.ability()).expect("it passed");
        timers.cooldown = spec.cooldown_ticks;
        timers.charges = timers.charges.map(|left| left - 1);
        if timers.next_charge == 0 {
            timers.next_charge = spec.recharge_ticks.unwrap_or(0);
        }
        if cast.is_deferred() {
            self.shots.push(Shot { ticket: None, cast, team: source.team, ticks_left: spec.ticket_ticks });
        } else {
            self.apply(cast, true);
        }
    }

    /// Returns whether it hit.
    pub fn land(&mut self, shot: &Shot) -> bool {
        let hits = self.valid_target(shot.cast, shot.team).is_some();
        if hits {
            self.apply(shot.cast, self.units.get(&shot.cast.source()).is_some_and(Unit::lives));
        }
        hits
    }

    fn apply(&mut self, cast: Cast, source_too: bool) {
        let effects = &self.specs[&cast.ability()].effects;
        for &(on_source, change) in effects.iter().filter(|(on_source, _)| source_too || !on_source) {
            let entity = if on_source { cast.source() } else { cast.target() };
            let stats = &mut self.units.get_mut(&entity).expect("it passed").stats;
            let changed = match change {
                Change::Add(attribute, amount) => stats.attributes[attribute].as_mut().map(|value| {
                    let before = *value;
                    *value += amount;
                    if attribute == HEALTH {
                        *value = value.clamp(0.0, MAX_HEALTH);
                    }
                    Changed::Attribute(AttributeId::of(ATTRIBUTES[attribute]), before, *value)
                }),
                Change::Tag(tag, present) => (std::mem::replace(&mut stats.tags[tag], present) != present)
                    .then(|| Changed::Tag(TagId::of(TAGS[tag]), present)),
            };
            self.events.extend(changed.map(|changed| (cast.source(), entity, changed)));
        }
    }

    fn valid_target(&self, cast: Cast, team: Option<u8>) -> Option<&Unit> {
        self.seen(cast.target(), team).filter(|unit| unit.lives() || self.specs[&cast.ability()].allow_dead)
    }

    fn seen(&self, entity: Entity, by: Option<u8>) -> Option<&Unit> {
        self.units
            .get(&entity)
            .filter(|unit| unit.seen_by.zip(by).is_none_or(|(mask, team)| mask >> team & 1 == 1))
    }
}

impl Unit {
    fn lives(&self) -> bool {
        self.stats.attributes[HEALTH].is_none_or(|health| health > 0.0)
    }

    fn place(&self, positions: Positions) -> Option<[f32; 3]> {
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
    pub fn ask(self, source: &Unit, target: &Unit) -> Result<(), Veto> {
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
                let wanted_by: &[Teams] = match source.team.zip(target.team) {
                    None => &[Teams::Enemies, Teams::Neutral],
                    Some((own, other)) if own == other => &[Teams::Friends],
                    Some((own, other)) if TRUCE.contains(&own) && TRUCE.contains(&other) => &[Teams::Neutral],
                    Some(_) => &[Teams::Enemies, Teams::Hostile],
                };
                unless(teams == Teams::Any || wanted_by.contains(&teams), Reason::WrongRelation.into())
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
