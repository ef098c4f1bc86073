//! A profile, checked and compiled into what the search runs.

use super::custom_policies::CustomPolicies;
use super::linear_bound::{LinearBound, SUM_SLACK};
use super::value_columns::REGION;
use super::{
    ANYONE, Claims, Gate, Measure, NameBits, NameKind, NameMask, Needs, Pointer, Positions, Profile,
    TargetRules, Teams, Term, Tests, Veto, compile_terms,
};
use crate::base::{Checker, Name, NameSet, Registry, Span, unknown_name};
use crate::space::{Band, HeightLimit, Metric, Up};

const MAX_TIERS: usize = 15;
const DEFAULT_SWITCH_MARGIN: f32 = 0.05;

/// What a profile may refer to.
#[derive(Clone, Copy)]
pub(crate) struct Known<'a> {
    pub up: Up,
    pub custom_policies: &'a CustomPolicies,
    pub abilities: &'a Registry<TargetRules>,
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// Its profile's place in the rulebook, and a number that no other plan of that has had.
    pub profile: u32,
    pub serial: u32,
    pub metric: Metric,
    pub band: Band,
    pub keep_radius: Option<f32>,
    pub weapon_range: Option<f32>,
    pub range_per_height: f32,
    pub height_limits: Vec<HeightLimit>,
    /// The narrowest of the profile's and its ability's.
    pub aim_tolerance: Option<f32>,
    pub same_region: bool,
    pub teams: Teams,
    pub names: NameRules,
    pub terms: Vec<Term>,
    /// Summed in authored order.
    pub total_weight: f32,
    pub drop_zero_score: bool,
    pub ability: Option<TargetRules>,
    pub switch_margin: f32,
    pub switch_cooldown: Span,
    pub scan_interval: Span,
    pub memory: Span,
    pub orders_yield: bool,
    /// How long an order outlasts fog.
    pub hidden_order: Span,
    pub on_demand: bool,
    pub budget_exempt: bool,
    pub claims: Option<Claims>,
    pub shortcuts: Shortcuts,
    pub linear_bound: LinearBound,
    pub tests: Tests,
}

/// Facts about a plan that let the search skip work. None changes a result.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shortcuts {
    /// `allow`, `forbid`, `only_on_order` or tiers apply.
    pub categories: bool,
    /// An ability, a limit on height or a region applies.
    pub limits: bool,
    /// A term rates by the game's own code, and one does so for each pair even in an update.
    pub custom_ratings: bool,
    pub pair_ratings: bool,
    /// A term or a gate has a costly veto.
    pub costly_vetoes: bool,
    /// A term may read the aim point.
    pub aims: bool,
    pub last_attacker: bool,
    pub random: bool,
    /// A distance term vetoes everything beyond this.
    pub veto_distance: f32,
    pub main_pointer: Pointer,
    /// A term measures an angle from that.
    pub angles: bool,
    /// A term reads how far a node reaches.
    pub farness: bool,
    /// Its categories have bits and its ratings exact SIMD forms, so that eight held targets can be scored at once.
    pub has_simd_form: bool,
    /// A term or a gate asks what the eyes see, and a gate does.
    pub sight_from_eyes: bool,
    pub sight_gate: bool,
    /// An outermost term vetoes what they do not see.
    pub sight_veto: bool,
    /// A gate asks for a line of fire, and every term and gate that does so is planar.
    pub line_of_fire_gate: bool,
    pub flat_line_of_fire: bool,
    /// A term of the target has no tight bound on a node but in a target cache.
    pub needs_target_cache: bool,
    /// The most by which a weighted sum grows when its terms are added in another order.
    pub regrouping_slack: f32,
}

fn gates_of(ability: Option<&TargetRules>) -> impl Iterator<Item = &Gate> {
    ability.into_iter().flat_map(|rules| &rules.gates).map(|(_, gate)| gate)
}

fn height_limits(profile: &Profile) -> impl Iterator<Item = HeightLimit> {
    let difference = profile.max_height_difference.map(HeightLimit::Difference);
    difference.into_iter().chain(profile.pitch_degrees.map(HeightLimit::Pitch))
}

/// What a target's categories and tags must be.
#[derive(Clone, Debug)]
pub(crate) struct NameRules {
    /// Empty if all are allowed.
    pub allow: NameMask,
    pub forbid: NameMask,
    pub only_on_order: NameMask,
    /// The lowest first: a target of `tiers[n]` is in tier `n + 1`, and one of none in tier 0.
    pub tiers: Vec<NameMask>,
    /// Those of the profile's ability.
    pub required_tags: NameMask,
    pub forbidden_tags: NameMask,
    /// Once bound: a candidate has one of the first bits, and none of the second.
    pub allowed_bits: u32,
    pub forbidden_bits: u32,
}

impl NameRules {
    fn new(profile: &Profile, ability: Option<&TargetRules>) -> Self {
        let tags = ability.map(|rules| rules.tags.clone()).unwrap_or_default();
        Self {
            allow: NameMask::categories(&profile.allow),
            forbid: NameMask::categories(&profile.forbid),
            only_on_order: NameMask::categories(&profile.only_on_order),
            tiers: profile.tiers.iter().rev().map(NameMask::categories).collect(),
            required_tags: NameMask::new(NameKind::Tag, tags.required),
            forbidden_tags: NameMask::new(NameKind::Tag, tags.forbidden),
            allowed_bits: ANYONE,
            forbidden_bits: 0,
        }
    }

    fn bind(&mut self, bits: &mut NameBits) -> Needs {
        let masks = [
            &mut self.allow,
            &mut self.forbid,
            &mut self.only_on_order,
            &mut self.required_tags,
            &mut self.forbidden_tags,
        ];
        let needs = masks.into_iter().chain(&mut self.tiers).map(|mask| mask.bind(bits)).sum();
        self.allowed_bits = if self.allow.is_empty() { ANYONE } else { self.allow.possible_bits };
        self.forbidden_bits = self.forbid.bits | self.only_on_order.bits | self.forbidden_tags.bits;
        needs
    }
}

impl Plan {
    /// The result has a meaning only if `checker` has found no mistake.
    pub fn compile(profile: &Profile, known: Known<'_>, checker: &mut Checker) -> Self {
        check_ranges(profile, checker);
        check_categories(profile, checker);
        let switch_margin = profile.switch_margin.unwrap_or(DEFAULT_SWITCH_MARGIN);
        checker.non_negative("switch_margin", switch_margin);
        profile.claims.inspect(|claims| checker.inside("claims", |checker| claims.check(checker)));
        let ability = profile.ability.as_deref().and_then(|name| {
            let rules = known.abilities.get(Name::of(name)).cloned();
            if rules.is_none() {
                checker.report("ability", unknown_name("ability", name, known.abilities.names()));
            }
            rules
        });
        let terms = compile_terms(&profile.policies, known.custom_policies, checker);
        let hidden_seconds = profile.orders.hidden_seconds.unwrap_or(0.0);
        let hidden_order = checker.inside("orders", |checker| checker.span("hidden_seconds", hidden_seconds));
        let gate_tolerances = gates_of(ability.as_ref()).filter_map(Gate::aim_tolerance);
        let aim_tolerance = gate_tolerances.chain(profile.aim_tolerance_degrees).reduce(f32::min);
        let total_weight = terms.iter().fold(0.0, |sum, term| sum + term.weight);
        let shortcuts = Shortcuts::of(profile, &terms, ability.as_ref());
        let linear_bound = LinearBound::of(&terms, total_weight, profile.range_per_height > 0.0);
        let tests = Tests::FILTER.only_if(shortcuts.categories || ability.is_some())
            | Tests::EDGES.only_if(profile.edge_to_edge || profile.min_range > 0.0)
            | Tests::ANGLE.only_if(linear_bound.bounds_angle)
            | Tests::HEALTH.only_if(linear_bound.health.share > 0.0)
            | Tests::VALUE.only_if(linear_bound.value.share > 0.0);
        Self {
            profile: 0,
            serial: 0,
            metric: Metric::new(known.up, profile.planar, profile.edge_to_edge),
            band: Band { min: profile.min_range, max: profile.radius },
            keep_radius: profile.keep_radius,
            weapon_range: profile.weapon_range,
            range_per_height: profile.range_per_height,
            height_limits: height_limits(profile).collect(),
            aim_tolerance,
            same_region: profile.same_region,
            teams: profile.teams,
            names: NameRules::new(profile, ability.as_ref()),
            total_weight,
            drop_zero_score: profile.drop_zero_score,
            switch_margin,
            switch_cooldown: checker.span("switch_cooldown_seconds", profile.switch_cooldown_seconds),
            scan_interval: checker.span("scan_interval_seconds", profile.scan_interval_seconds),
            memory: checker.span("memory_seconds", profile.memory_seconds),
            orders_yield: profile.orders.yield_out_of_reach == Some(true),
            hidden_order,
            on_demand: profile.on_demand,
            budget_exempt: profile.budget_exempt,
            claims: profile.claims,
            shortcuts,
            linear_bound,
            tests,
            ability,
            terms,
        }
    }

    #[inline(always)]
    pub fn drops_zero_score(&self) -> bool {
        self.drop_zero_score && self.total_weight > 0.0
    }

    /// Gives its names their bits, and returns the columns that it reads.
    pub fn bind(&mut self, bits: &mut NameBits) -> Needs {
        let terms: Needs = self.terms.iter_mut().map(|term| term.bind(bits)).sum();
        let actors = gates_of(self.ability.as_ref())
            .filter(|gate| matches!(gate, Gate::Range { positions: Positions::Actor, .. }));
        let claims = self.claims.map(|claims| Needs::capacity(claims.kind).union(Needs::PLACES));
        let names = self.names.bind(bits);
        let has_surplus = |kind| names.union(terms).covers(Needs::name_set(kind));
        self.shortcuts.has_simd_form &= !has_surplus(NameKind::Category) && !has_surplus(NameKind::Tag);
        let columns = [
            (self.shortcuts.sight_gate || self.shortcuts.line_of_fire_gate, Needs::AIM_OFFSETS),
            (self.range_per_height > 0.0, Needs::LOWEST),
            (self.same_region, Needs::value(REGION)),
        ];
        let columns = columns.into_iter().filter(|(is_read, _)| *is_read).map(|(_, column)| column);
        [terms, names].into_iter().chain(columns).chain(claims).chain(actors.map(|_| Needs::ACTOR)).sum()
    }
}

impl Shortcuts {
    fn of(profile: &Profile, terms: &[Term], ability: Option<&TargetRules>) -> Self {
        let lists = [&profile.allow, &profile.forbid, &profile.only_on_order];
        let has_categories = !(lists.into_iter().all(Vec::is_empty) && profile.tiers.is_empty());
        let weighted = || terms.iter().filter(|term| term.weight > 0.0).map(|term| &term.measure);
        let vetoing = || terms.iter().filter(|term| term.veto != Veto::Never);
        let has = |test: fn(&Measure) -> bool| terms.iter().any(|term| term.has(&test));
        let is_sight_from_eyes =
            |measure: &Measure| matches!(measure, Measure::Sight { from_camera: false, .. });
        let sight_gate = gates_of(ability).any(|gate| matches!(gate, Gate::Sight { .. }));
        let has_3d_line_of_fire = gates_of(ability).any(|gate| *gate == Gate::LineOfFire { flat: None })
            || !profile.planar && has(|measure| *measure == Measure::LineOfFire);
        let main_pointer = Pointer::main_of(terms);
        let ignores_aim = |term: &Term| match term.measure {
            Measure::Distance { .. } | Measure::Health { .. } | Measure::Value { .. } => true,
            Measure::Angle { pointer, .. } => pointer.is_own(),
            _ => false,
        };
        Self {
            categories: has_categories,
            limits: ability.is_some() || height_limits(profile).next().is_some() || profile.same_region,
            costly_vetoes: vetoing().any(|term| term.costly) || gates_of(ability).any(Gate::is_costly),
            custom_ratings: weighted().any(|measure| matches!(measure, Measure::Custom { .. })),
            pair_ratings: weighted().any(|measure| matches!(measure, Measure::Custom { column: None, .. })),
            last_attacker: has(|measure| *measure == Measure::LastAttacker),
            random: has(|measure| matches!(measure, Measure::Random { .. })),
            aims: !terms.iter().all(ignores_aim),
            veto_distance: vetoing()
                .filter_map(|term| match term.measure {
                    Measure::Distance { max, .. } => max,
                    _ => None,
                })
                .fold(f32::INFINITY, f32::min),
            main_pointer,
            angles: terms.iter().any(|term| term.has(&|measure| measure.is_angle_from(main_pointer))),
            farness: has(
                |measure| matches!(measure, Measure::Distance { far, max } if *far || max.is_some()),
            ),
            has_simd_form: terms.iter().all(|term| has_exact_simd_form(term, main_pointer)),
            sight_from_eyes: sight_gate || has(is_sight_from_eyes),
            sight_gate,
            sight_veto: vetoing().any(|term| is_sight_from_eyes(&term.measure)),
            line_of_fire_gate: gates_of(ability).any(|gate| matches!(gate, Gate::LineOfFire { .. })),
            flat_line_of_fire: !has_3d_line_of_fire,
            needs_target_cache: terms.iter().any(|term| {
                term.is_of_target && !matches!(term.measure, Measure::Health { .. } | Measure::Value { .. })
            }),
            regrouping_slack: if weighted().count() > 2 { SUM_SLACK } else { 1.0 },
        }
    }
}

/// Whether the [bound](crate::scoring::bounds) on a single target's rating is that rating.
fn has_exact_simd_form(term: &Term, main_pointer: Pointer) -> bool {
    let is_inexact = |measure: &Measure| match measure {
        Measure::Angle { pointer, .. } => *pointer != main_pointer,
        Measure::Distance { .. } | Measure::Health { .. } | Measure::Value { .. } | Measure::LastAttacker => {
            false
        }
        Measure::CategoryTable { .. } | Measure::AnyName(_) | Measure::AllNames(_) => false,
        _ => true,
    };
    match term.measure {
        // Their vetoes are asked apart.
        Measure::Sight { .. } | Measure::LineOfFire | Measure::Custom { column: Some(_), .. }
            if term.veto != Veto::Never =>
        {
            true
        }
        _ if term.costly => term.weight == 0.0,
        _ => !term.has(&is_inexact),
    }
}

fn check_ranges(profile: &Profile, checker: &mut Checker) {
    let radius = profile.radius;
    checker.non_negative("radius", radius);
    checker.non_negative("range_per_height", profile.range_per_height);
    height_limits(profile).for_each(|limit| limit.check(checker));
    profile
        .aim_tolerance_degrees
        .inspect(|degrees| checker.between("aim_tolerance_degrees", *degrees, 0.0, 180.0));
    let mut ordered = |key: &str, value: Option<f32>, wrong: fn(&f32, &f32) -> bool, relation: &str| {
        let Some(value) = value else { return };
        checker.non_negative(key, value);
        if radius >= 0.0 && value >= 0.0 && wrong(&value, &radius) {
            checker.refuse(key, value, format_args!("{relation} the radius, {radius}"));
        }
    };
    ordered("min_range", Some(profile.min_range), f32::gt, "at most");
    ordered("weapon_range", profile.weapon_range, f32::gt, "at most");
    ordered("keep_radius", profile.keep_radius, f32::lt, "at least");
    if let Some(range) = profile.weapon_range.filter(|range| (0.0..profile.min_range).contains(range)) {
        checker.refuse("weapon_range", range, "at least `min_range`");
    }
}

fn check_categories(profile: &Profile, checker: &mut Checker) {
    let count = profile.tiers.len();
    if count > MAX_TIERS {
        checker.report("tiers", format_args!("{count} tiers are too many; use at most {MAX_TIERS}"));
    }
    let forbidden = NameSet::of(&profile.forbid);
    for (key, names, clash) in [
        ("forbid", &profile.allow, "both allowed and forbidden"),
        ("only_on_order", &profile.only_on_order, "forbidden even on an order"),
    ] {
        for name in names.iter().filter(|name| forbidden.contains(Name::of(name))) {
            checker.report(key, format_args!("`{name}` is {clash}; remove it from one list"));
        }
    }
}
