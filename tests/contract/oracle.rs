//! The manual's rules in plain f64. It notes each comparison that is too close to call.

use std::cell::Cell;

use swarmlock::glam::{DVec3, Vec3};
use swarmlock::hecs::Entity;
use swarmlock::{SightGrid, Teams, Up};

use crate::random::CATEGORIES;

const CLOSE_DISTANCE: f64 = 1e-4;
pub const CLOSE_DEGREES: f64 = 0.05;
/// The two teams that are friendly, and the two that are neutral.
pub const ALLIES: [u8; 2] = [0, 2];
pub const NEUTRALS: [u8; 2] = [1, 3];

#[derive(Clone, Debug)]
pub struct Unit {
    pub entity: Entity,
    pub key: u64,
    pub position: Vec3,
    pub facing: Vec3,
    pub team: Option<u8>,
    pub health: Option<f32>,
    pub max_health: f32,
    pub targetable: bool,
    pub radius: f32,
    pub half_size: Vec3,
    pub value: f32,
    pub category: &'static str,
    pub seen_by: u64,
    /// When it asks a query.
    pub ignores_fog: bool,
    pub rules: usize,
}

impl Unit {
    pub fn is_alive(&self) -> bool {
        self.health.is_none_or(|health| health > 0.0)
    }

    fn is_target_for(&self, viewer: &Self) -> bool {
        let is_seen = viewer.ignores_fog || viewer.team.is_none_or(|team| self.seen_by >> team & 1 == 1);
        self.targetable && self.is_alive() && is_seen
    }

    fn is_wanted_by(&self, viewer: &Self, teams: Teams) -> bool {
        let Some((a, b)) = self.team.zip(viewer.team) else {
            return matches!(teams, Teams::Enemies | Teams::Neutral | Teams::Any);
        };
        let pair = [a.min(b), a.max(b)];
        let (friendly, neutral) = (a == b || pair == ALLIES, pair == NEUTRALS);
        match teams {
            Teams::Enemies | Teams::Hostile => !friendly && !neutral,
            Teams::Friends => friendly,
            Teams::Neutral => neutral,
            _ => true,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Rule {
    Distance {
        max: Option<f32>,
        far: bool,
        veto: bool,
    },
    ViewAngle {
        max: f32,
        veto: bool,
    },
    Alignment,
    Health {
        high: bool,
    },
    /// Out of 150.
    HealthAmount {
        of_max: bool,
        high: bool,
    },
    Random {
        seed: u32,
    },
    Value,
    Sight,
    /// Rates the first category 1, the second 0.25, and the rest 0.5.
    Table,
    Splash {
        radius: f32,
    },
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub radius: f32,
    pub min_range: f32,
    pub keep_radius: f32,
    pub weapon_range: Option<f32>,
    pub planar: bool,
    pub edge_to_edge: bool,
    pub teams: Teams,
    pub forbid: Option<&'static str>,
    pub tiers: Vec<&'static str>,
    pub drop_zero_score: bool,
    pub margin: f32,
    pub cooldown_ticks: u32,
    pub policies: Vec<(Rule, f32)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Rated<'a> {
    pub unit: &'a Unit,
    /// Hittable now, then tier.
    pub class: (bool, usize),
    pub score: f64,
    pub distance: f64,
}

pub struct Oracle<'a> {
    pub up: Up,
    pub grid: &'a SightGrid,
    pub units: &'a [Unit],
    pub rules: &'a Rules,
    pub unsure: &'a Cell<bool>,
}

impl<'a> Oracle<'a> {
    /// Exact equals are true ties, such as two ratings that were clamped.
    pub fn at_most(&self, a: f64, b: f64, tolerance: f64) -> bool {
        self.unsure.set(self.unsure.get() || a != b && (a - b).abs() < tolerance);
        a <= b
    }

    pub fn within(&self, distance: f64, limit: f32) -> bool {
        self.at_most(distance, limit.into(), CLOSE_DISTANCE)
    }

    pub fn close_score(&self) -> f64 {
        let tolerance = |(rule, _): &(Rule, f32)| match rule {
            Rule::ViewAngle { max, .. } => CLOSE_DEGREES / f64::from(*max),
            _ => 0.0,
        };
        self.rules.policies.iter().map(tolerance).fold(1e-5, f64::max)
    }

    pub fn flat(&self, vector: Vec3) -> DVec3 {
        let mut vector = vector.as_dvec3();
        if self.rules.planar {
            vector[if self.up == Up::Y { 1 } else { 2 }] = 0.0;
        }
        vector
    }

    pub fn offset(&self, from: &Unit, to: &Unit) -> DVec3 {
        self.flat(to.position) - self.flat(from.position)
    }

    pub fn distance(&self, from: &Unit, to: &Unit) -> f64 {
        if !self.rules.edge_to_edge {
            return self.offset(from, to).length();
        }
        gap(self.offset(from, to), from.half_size + to.half_size, from.radius + to.radius).max(0.0)
    }

    pub fn degrees(&self, from: &Unit, to: &Unit) -> f64 {
        let (facing, offset) = (self.flat(from.facing), self.offset(from, to));
        let lengths = facing.length() * offset.length();
        if lengths == 0.0 {
            0.0
        } else {
            libm::acos((facing.dot(offset) / lengths).clamp(-1.0, 1.0)) * (180.0 / std::f64::consts::PI)
        }
    }

    /// `None` for a veto.
    fn rating(&self, rule: Rule, from: &Unit, to: &Unit) -> Option<f64> {
        let either = |share: f64, rising| if rising { share } else { 1.0 - share };
        let rating = match rule {
            Rule::Distance { max, far, veto } => {
                let (distance, max) = (self.distance(from, to), max.unwrap_or(self.rules.radius));
                (self.within(distance, max) || !veto).then(|| either(distance / f64::from(max), far))?
            }
            Rule::ViewAngle { max, veto } => {
                let (degrees, max) = (self.degrees(from, to), f64::from(max));
                (self.at_most(degrees, max, CLOSE_DEGREES) || !veto).then(|| 1.0 - degrees / max)?
            }
            Rule::Alignment => {
                (1.0 + libm::cos(self.degrees(from, to) * (std::f64::consts::PI / 180.0))) / 2.0
            }
            Rule::Health { high } => {
                either(to.health.map_or(1.0, |health| f64::from(health) / f64::from(to.max_health)), high)
            }
            Rule::HealthAmount { of_max, high } => {
                let amount = to.health.map(|health| if of_max { to.max_health } else { health });
                either(amount.map_or(1.0, |amount| f64::from(amount) / 150.0), high)
            }
            Rule::Random { seed } => random_rating(seed, from.key, to.key),
            Rule::Value => to.value.into(),
            Rule::Sight => (!self.grid.blocks(self.up, from.position, to.position)).then_some(1.0)?,
            Rule::Table => [1.0, 0.25, 0.5, 0.5][CATEGORIES.iter().position(|name| *name == to.category)?],
            Rule::Splash { radius } => {
                let is_caught = |unit: &&Unit| {
                    unit.is_target_for(from) && self.within(self.offset(to, unit).length(), radius)
                };
                let worth = |unit: &Unit| match unit.is_wanted_by(from, self.rules.teams) {
                    true => f64::from(self.rules.forbid != Some(unit.category)),
                    false => -f64::from(unit.is_wanted_by(from, Teams::Friends)),
                };
                self.units.iter().filter(is_caught).map(worth).sum::<f64>() / 8.0
            }
        };
        Some(rating.clamp(0.0, 1.0))
    }

    /// Rates a candidate, whatever its distance.
    pub fn rate_anywhere(&self, from: &Unit, to: &'a Unit) -> Option<Rated<'a>> {
        let rules = self.rules;
        let is_admitted = to.entity != from.entity
            && to.is_target_for(from)
            && to.is_wanted_by(from, rules.teams)
            && rules.forbid != Some(to.category);
        if !is_admitted {
            return None;
        }
        let (distance, mut sum, mut total) = (self.distance(from, to), 0.0, 0.0);
        for &(rule, weight) in &rules.policies {
            sum += f64::from(weight) * self.rating(rule, from, to)?;
            total += f64::from(weight);
        }
        if rules.drop_zero_score && total > 0.0 && self.at_most(sum, 0.0, 1e-6) {
            return None;
        }
        let score =
            if total > 0.0 { sum / total } else { (1.0 - distance / f64::from(rules.radius)).max(0.0) };
        let tier = rules.tiers.iter().rev().position(|name| *name == to.category).map_or(0, |at| at + 1);
        let can_hit = rules.weapon_range.is_none_or(|range| self.within(distance, range));
        Some(Rated { unit: to, class: (can_hit, tier), score, distance })
    }

    pub fn rate(&self, from: &Unit, to: &'a Unit, radius: f32) -> Option<Rated<'a>> {
        let (distance, min) = (self.distance(from, to), self.rules.min_range.into());
        let in_range = self.at_most(min, distance, CLOSE_DISTANCE) && self.within(distance, radius);
        in_range.then(|| self.rate_anywhere(from, to))?
    }

    /// The best `count` candidates that are `open`, in order.
    pub fn best(&self, from: &Unit, count: usize, open: impl Fn(&Unit) -> bool) -> Vec<Rated<'a>> {
        let candidates = self.units.iter().filter(|to| open(to));
        let mut all: Vec<_> = candidates.filter_map(|to| self.rate(from, to, self.rules.radius)).collect();
        all.sort_by(|a, b| {
            let by_score = b.class.cmp(&a.class).then(b.score.partial_cmp(&a.score).unwrap());
            by_score.then(a.distance.total_cmp(&b.distance)).then(a.unit.key.cmp(&b.unit.key))
        });
        for pair in all.windows(2).take(count).filter(|pair| pair[0].class == pair[1].class) {
            self.at_most(pair[0].score, pair[1].score, self.close_score());
            if pair[0].score == pair[1].score {
                self.at_most(pair[0].distance, pair[1].distance, CLOSE_DISTANCE);
            }
        }
        all.truncate(count);
        all
    }

    /// The target after a scan, and whether it took over from a valid one.
    pub fn scan(&self, from: &Unit, held: Option<&'a Unit>, may_switch: bool) -> (Option<Rated<'a>>, bool) {
        let held = held.and_then(|held| self.rate(from, held, self.rules.keep_radius));
        let challenger = self.best(from, 1, |to| held.is_none_or(|held| held.unit.key != to.key)).pop();
        let Some((held, challenger)) = held.zip(challenger) else { return (held.or(challenger), false) };
        let bar = held.score + f64::from(self.rules.margin);
        let takes_over = if challenger.class == held.class {
            may_switch && !self.at_most(challenger.score, bar, self.close_score())
        } else {
            challenger.class > held.class
        };
        (Some(if takes_over { challenger } else { held }), takes_over)
    }
}

/// These bits are part of every saved game and replay that uses the policy.
fn random_rating(seed: u32, selector_key: u64, target_key: u64) -> f64 {
    let golden = |word: u64| word.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = |word: u64| golden(golden(word) ^ golden(word) >> 32);
    let salt = hash(!(u64::from(seed) * 8 + (hash(selector_key) >> 61)));
    (hash(hash(target_key) ^ salt) >> 40) as f64 / 16_777_216.0
}

/// From a point to a box with rounded edges; below 0 inside the rounding.
pub fn gap(offset: DVec3, half_size: Vec3, radius: f32) -> f64 {
    (offset.abs() - half_size.as_dvec3()).max(DVec3::ZERO).length() - f64::from(radius)
}
