//! A policy, checked and with its defaults filled in.

use glam::Vec2;

use super::custom_policies::CustomPolicies;
use super::policy::{HealthMeasure, Kind, Policy, Prefer, Vantage};
use super::value_columns::{CURRENT_HEALTH, MAX_HEALTH};
use super::{NameBits, NameKind, NameMask, Needs};
use crate::base::{Checker, Name, NameSet, unknown_name};

const MAX_POLICIES: usize = 64;
const MAX_NESTING: usize = 16;
pub(super) const MAX_WEIGHT: f32 = 1e6;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term {
    pub measure: Measure,
    pub weight: f32,
    pub veto: Veto,
    /// As a part of a condition, it passes even when its measure fails.
    pub optional: bool,
    /// Whether its veto needs a ray or the game's own code.
    pub costly: bool,
    /// Whether it gives the same for every seeker of one side and one stream of random ratings.
    pub is_of_target: bool,
}

/// When failing a term rules a candidate out. Otherwise failing rates 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Veto {
    Never,
    OnAcquiring,
    Always,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Measure {
    /// `max` is the selector's radius if it is `None`.
    Distance {
        max: Option<f32>,
        far: bool,
    },
    Angle {
        pointer: Pointer,
        curve: Curve,
    },
    Health {
        high: bool,
        below: f32,
    },
    Value {
        index: usize,
        max: f32,
        low: bool,
    },
    Random {
        seed: u32,
    },
    Sight {
        from_camera: bool,
        channel: u32,
    },
    CategoryTable {
        table: Vec<(NameMask, f32)>,
        otherwise: f32,
    },
    LineOfFire,
    LastAttacker,
    Splash(SplashRule),
    Lead {
        speed: f32,
    },
    StickPushed,
    ScreenBox {
        center: Vec2,
        half_size: Vec2,
    },
    /// The target has any of these categories, or any of these tags.
    AnyName(NameMask),
    AllNames(NameMask),
    All(Vec<Term>),
    Any(Vec<Term>),
    Not(Box<Term>),
    Custom {
        name: Name,
        /// Where an update has its [ratings](super::value_columns::RATINGS).
        column: Option<usize>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pointer {
    Facing,
    Turret,
    Camera,
    CameraDirection,
    Stick,
    StickOrCamera,
}

impl Pointer {
    /// Whether it is a direction of the weapon itself, from which angles run to a target's centre, not its aim point.
    #[inline(always)]
    pub fn is_own(self) -> bool {
        matches!(self, Self::Facing | Self::Turret)
    }

    /// The one of those that the quickest bounds follow.
    pub fn main_of(terms: &[Term]) -> Self {
        let has_turret = terms.iter().any(|term| term.has(&|measure| measure.is_angle_from(Self::Turret)));
        if has_turret { Self::Turret } else { Self::Facing }
    }
}

impl Measure {
    pub fn parts(&self) -> Option<&[Term]> {
        match self {
            Self::All(parts) | Self::Any(parts) => Some(parts),
            Self::Not(part) => Some(std::slice::from_ref(part)),
            _ => None,
        }
    }

    pub fn is_angle_from(&self, from: Pointer) -> bool {
        matches!(*self, Self::Angle { pointer, .. } if pointer == from)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Curve {
    Linear { max_degrees: f32 },
    Cosine,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SplashRule {
    pub radius: f32,
    pub max: f32,
    pub friend_penalty: f32,
}

impl Term {
    pub fn has(&self, test: &impl Fn(&Measure) -> bool) -> bool {
        match self.measure.parts() {
            Some(parts) => parts.iter().any(|part| part.has(test)),
            None => test(&self.measure),
        }
    }

    /// Whether, as an outermost term, it rates 1 beyond its `max`: a plain preference for the far does.
    #[inline(always)]
    pub fn is_met_beyond_max(&self) -> bool {
        matches!(self.measure, Measure::Distance { far: true, .. })
            && self.veto == Veto::Never
            && !self.optional
    }

    /// Gives its names their bits, and returns the columns that it reads.
    pub fn bind(&mut self, bits: &mut NameBits) -> Needs {
        match &mut self.measure {
            Measure::Value { index, .. } => Needs::value(*index),
            Measure::Custom { column: Some(column), .. } => Needs::value(*column),
            Measure::Lead { .. } => Needs::VELOCITY.union(Needs::AIM_OFFSETS),
            Measure::Sight { from_camera: false, .. } | Measure::LineOfFire => Needs::AIM_OFFSETS,
            Measure::Angle { pointer, .. } if !pointer.is_own() => Needs::AIM_OFFSETS,
            Measure::Splash(_) => Needs::PLACES,
            Measure::AnyName(names) | Measure::AllNames(names) => names.bind(bits),
            Measure::CategoryTable { table, .. } => table.iter_mut().map(|(names, _)| names.bind(bits)).sum(),
            Measure::All(parts) | Measure::Any(parts) => parts.iter_mut().map(|part| part.bind(bits)).sum(),
            Measure::Not(part) => part.bind(bits),
            _ => Needs::NONE,
        }
    }
}

pub(crate) fn compile_terms(
    policies: &[Policy],
    customs: &CustomPolicies,
    checker: &mut Checker,
) -> Vec<Term> {
    Compiler { customs, depth: 0 }.list(policies, "policies", checker)
}

#[derive(Clone, Copy)]
struct Compiler<'a> {
    customs: &'a CustomPolicies,
    depth: usize,
}

impl Compiler<'_> {
    fn list(self, policies: &[Policy], key: &str, checker: &mut Checker) -> Vec<Term> {
        let count = policies.len();
        if count > MAX_POLICIES {
            checker.report(key, format_args!("{count} policies are too many; use at most {MAX_POLICIES}"));
            return Vec::new();
        }
        if self.depth > MAX_NESTING {
            checker.report(key, format_args!("conditions nest too deep; use at most {MAX_NESTING} levels"));
            return Vec::new();
        }
        checker.inside(key, |checker| {
            let term = |(index, policy)| checker.inside(index, |checker| self.term(policy, checker));
            policies.iter().enumerate().map(term).collect()
        })
    }

    fn term(self, policy: &Policy, checker: &mut Checker) -> Term {
        self.check_keys(policy, checker);
        checker.between("weight", policy.weight(), 0.0, MAX_WEIGHT);
        let measure = self.measure(policy, checker);
        let costly = match &measure {
            Measure::Sight { .. } | Measure::LineOfFire | Measure::Custom { .. } => true,
            _ => measure.parts().is_some_and(|parts| parts.iter().any(|part| part.costly)),
        };
        let is_of_target = match &measure {
            Measure::Health { .. } | Measure::Value { .. } | Measure::Splash(_) | Measure::Random { .. } => {
                true
            }
            Measure::CategoryTable { .. } | Measure::AnyName(_) | Measure::AllNames(_) => true,
            _ => measure.parts().is_some_and(|parts| parts.iter().all(|part| part.is_of_target)),
        };
        let veto = match (policy.vetoes(), policy.acquire_only) {
            (false, _) => Veto::Never,
            (true, Some(true)) => Veto::OnAcquiring,
            (true, _) => Veto::Always,
        };
        Term {
            measure,
            weight: policy.weight() + 0.0,
            veto,
            optional: policy.is_optional(),
            costly,
            is_of_target,
        }
    }

    /// Refuses settings that would otherwise be ignored.
    fn check_keys(self, policy: &Policy, checker: &mut Checker) {
        let kind = policy.kind;
        let known = || kind.own_keys().iter().copied().chain(Kind::COMMON_KEYS);
        for key in policy.given_keys().filter(|key| known().all(|known| known != *key)) {
            checker.report(key, unknown_name(&format!("`{kind}` setting"), key, known()));
        }
        let never_fails = matches!(kind, Kind::Alignment | Kind::Value | Kind::Random)
            || kind == Kind::Health && policy.below.is_none();
        for (key, given) in [("veto", policy.veto), ("acquire_only", policy.acquire_only)] {
            let remedy = match given {
                Some(true) if never_fails => "this policy has no limit to veto by",
                Some(true) if policy.is_optional() => "an optional policy never vetoes",
                Some(true) if policy.veto == Some(false) => "this policy's veto is off",
                Some(_) if self.depth > 0 => "only the outermost condition vetoes",
                _ => continue,
            };
            checker.report(key, format_args!("{remedy}; remove `{key}`"));
        }
    }

    fn measure(self, policy: &Policy, checker: &mut Checker) -> Measure {
        policy.max.inspect(|max| checker.positive("max", *max));
        checker.between("max_degrees", policy.max_degrees(), 0.1, 180.0);
        let linear = Curve::Linear { max_degrees: policy.max_degrees() };
        match policy.kind {
            Kind::Distance => {
                let far =
                    one_of(checker, "prefer", policy.prefer, &[Prefer::Near, Prefer::Far]) == Prefer::Far;
                Measure::Distance { max: policy.max, far }
            }
            Kind::ViewAngle => Measure::Angle { pointer: pointer(policy, checker), curve: linear },
            Kind::Alignment => Measure::Angle { pointer: pointer(policy, checker), curve: Curve::Cosine },
            Kind::InputDirection => Measure::Angle { pointer: Pointer::Stick, curve: linear },
            Kind::AimDirection => Measure::Angle { pointer: Pointer::StickOrCamera, curve: linear },
            Kind::Health => self.health(policy, checker),
            Kind::Random => Measure::Random { seed: policy.seed.unwrap_or(0) },
            Kind::Value => {
                let index = policy.index.unwrap_or(0);
                checker.between("index", index.into(), 0.0, 3.0);
                let low =
                    one_of(checker, "prefer", policy.prefer, &[Prefer::High, Prefer::Low]) == Prefer::Low;
                Measure::Value { index: index.into(), max: policy.max.unwrap_or(1.0), low }
            }
            Kind::LineOfSight => Measure::Sight {
                from_camera: one_of(checker, "from", policy.from, &[Vantage::Eyes, Vantage::Camera])
                    == Vantage::Camera,
                channel: policy.channel.unwrap_or(0),
            },
            Kind::CategoryTable => category_table(policy, checker),
            Kind::LineOfFire => Measure::LineOfFire,
            Kind::LastAttacker => Measure::LastAttacker,
            Kind::Splash => {
                let radius = required(checker, "radius", policy.radius);
                let friend_penalty = policy.friend_penalty.unwrap_or(1.0);
                checker.non_negative("radius", radius);
                checker.between("friend_penalty", friend_penalty, 0.0, MAX_WEIGHT);
                Measure::Splash(SplashRule { radius, max: policy.max.unwrap_or(8.0), friend_penalty })
            }
            Kind::Lead => {
                policy.speed.inspect(|speed| checker.positive("speed", *speed));
                Measure::Lead { speed: required(checker, "speed", policy.speed) }
            }
            Kind::StickPushed => Measure::StickPushed,
            Kind::ScreenBox => {
                let (centre, half_size) =
                    (policy.centre.unwrap_or([0.0; 2]), policy.half_size.unwrap_or([0.5; 2]));
                centre.iter().for_each(|part| checker.between("centre", *part, -1.0, 1.0));
                half_size.iter().for_each(|part| checker.positive("half_size", *part));
                Measure::ScreenBox { center: centre.into(), half_size: half_size.into() }
            }
            Kind::Category => Measure::AnyName(names(NameKind::Category, policy, checker)),
            Kind::AllTags => Measure::AllNames(names(NameKind::Tag, policy, checker)),
            Kind::AnyTag => Measure::AnyName(names(NameKind::Tag, policy, checker)),
            Kind::All => Measure::All(self.parts(policy, checker)),
            Kind::Any => Measure::Any(self.parts(policy, checker)),
            Kind::Not => {
                if policy.parts().len() > 1 {
                    checker
                        .report("of", "`not` takes one condition; put several inside an `all` or an `any`");
                }
                self.parts(policy, checker)
                    .pop()
                    .map_or(Measure::All(Vec::new()), |part| Measure::Not(part.into()))
            }
            Kind::Custom => {
                let name = required(checker, "name", policy.name.as_deref());
                if policy.name.is_some() && self.customs.names().all(|known| known != name) {
                    checker.report("name", unknown_name("custom policy", name, self.customs.names()));
                }
                Measure::Custom { name: Name::of(name), column: self.customs.column_of(Name::of(name)) }
            }
        }
    }

    /// An amount of health is a value like any other.
    fn health(self, policy: &Policy, checker: &mut Checker) -> Measure {
        policy.below.inspect(|below| checker.between("below", *below, 0.0, 1.0));
        let high = one_of(checker, "prefer", policy.prefer, &[Prefer::Low, Prefer::High]) == Prefer::High;
        let index = match policy.measure.unwrap_or(HealthMeasure::Fraction) {
            HealthMeasure::Current => CURRENT_HEALTH,
            HealthMeasure::Max => MAX_HEALTH,
            HealthMeasure::Fraction => {
                if policy.max.is_some() {
                    checker.report(
                        "max",
                        "a fraction has no `max`; remove it, or set `measure` to `current` or `max`",
                    );
                }
                return Measure::Health { high, below: policy.below.unwrap_or(f32::INFINITY) };
            }
        };
        let amount = Measure::Value { index, max: required(checker, "max", policy.max), low: !high };
        let Some(below) = policy.below else { return amount };
        let part = |measure, weight| Term {
            measure,
            weight,
            veto: Veto::Never,
            optional: false,
            costly: false,
            is_of_target: true,
        };
        Measure::All(vec![part(amount, 1.0), part(Measure::Health { high, below }, 0.0)])
    }

    fn parts(self, policy: &Policy, checker: &mut Checker) -> Vec<Term> {
        if policy.parts().is_empty() {
            checker.report("of", "no conditions are listed; add at least one");
        }
        Self { depth: self.depth + 1, ..self }.list(policy.parts(), "of", checker)
    }
}

fn pointer(policy: &Policy, checker: &mut Checker) -> Pointer {
    let allowed =
        [Vantage::Facing, Vantage::Camera, Vantage::CameraDirection, Vantage::Stick, Vantage::Turret];
    match one_of(checker, "from", policy.from, &allowed) {
        Vantage::Camera => Pointer::Camera,
        Vantage::CameraDirection => Pointer::CameraDirection,
        Vantage::Stick => Pointer::Stick,
        Vantage::Turret => Pointer::Turret,
        Vantage::Facing | Vantage::Eyes => Pointer::Facing,
    }
}

fn category_table(policy: &Policy, checker: &mut Checker) -> Measure {
    let otherwise = policy.otherwise.unwrap_or(0.0);
    checker.between("otherwise", otherwise, 0.0, 1.0);
    if otherwise > 0.0 && policy.vetoes() {
        checker
            .report("otherwise", "a target that matches nothing is vetoed, not rated; remove it or the veto");
    }
    let table = required(checker, "table", policy.table.clone());
    checker.inside("table", |checker| {
        table.iter().for_each(|(name, rating)| checker.between(name, *rating, 0.0, 1.0))
    });
    Measure::CategoryTable {
        table: table.iter().map(|(name, rating)| (NameMask::categories([name]), *rating)).collect(),
        otherwise,
    }
}

fn names(kind: NameKind, policy: &Policy, checker: &mut Checker) -> NameMask {
    if policy.names().is_empty() {
        checker.report("names", "no names are listed; add at least one");
    }
    NameMask::new(kind, NameSet::of(policy.names()))
}

fn required<T: Default>(checker: &mut Checker, key: &str, value: Option<T>) -> T {
    value.unwrap_or_else(|| {
        checker.report(key, "this policy needs it; add it");
        T::default()
    })
}

/// The given word, which must be among `allowed`; the first of those by default.
fn one_of<T: Copy + PartialEq + std::fmt::Display>(
    checker: &mut Checker,
    key: &str,
    given: Option<T>,
    allowed: &[T],
) -> T {
    let word = given.unwrap_or(allowed[0]);
    if !allowed.contains(&word) {
        let words: Vec<_> = allowed.iter().map(T::to_string).collect();
        checker.report(
            key,
            format_args!("`{word}` does not suit this policy; use one of `{}`", words.join("`, `")),
        );
    }
    word
}
