//! Updates, queries and claims against the oracle, on seeded worlds.

use std::cell::Cell;
use std::collections::BTreeMap;

use swarmlock::glam::Vec3;
use swarmlock::hecs::{Entity, EntityBuilder, World};
use swarmlock::*;

use crate::game::{TICK, entities};
use crate::oracle::{ALLIES, CLOSE_DEGREES, NEUTRALS, Oracle, Rated, Rule, Rules, Unit, gap};
use crate::random::{CATEGORIES, Dice};

fn random_rules(dice: &mut Dice) -> Rules {
    let radius = dice.pick(&[4.0, 9.0, 15.0, 200.0]);
    let policy = |dice: &mut Dice| {
        let (far, veto) = (dice.one_in(3), dice.one_in(3));
        let rules = [
            Rule::Distance { max: None, far, veto: false },
            Rule::Distance { max: Some(6.0), far, veto },
            Rule::ViewAngle { max: dice.pick(&[40.0, 90.0, 170.0]), veto },
            Rule::Alignment,
            Rule::Health { high: far },
            Rule::Value,
            Rule::Sight,
            Rule::Table,
            Rule::Splash { radius: 4.0 },
        ];
        // Unrelated weights, so that different ratings never sum to a tie.
        (dice.pick(&rules), if dice.one_in(5) { 0.0 } else { 0.3 + 2.0 * dice.unit() })
    };
    Rules {
        radius,
        min_range: dice.pick(&[0.0, 0.0, 2.0]),
        keep_radius: radius * dice.pick(&[1.0, 1.0, 1.4]),
        weapon_range: dice.one_in(4).then_some(3.5),
        planar: dice.one_in(2),
        edge_to_edge: dice.one_in(2),
        teams: dice.pick(&[
            Teams::Enemies,
            Teams::Enemies,
            Teams::Hostile,
            Teams::Friends,
            Teams::Neutral,
            Teams::Any,
        ]),
        forbid: dice.one_in(4).then(|| dice.pick(&CATEGORIES)),
        tiers: CATEGORIES[..dice.pick(&[0, 0, 1, 2])].to_vec(),
        drop_zero_score: dice.one_in(4),
        margin: dice.pick(&[0.0, 0.05, 0.2]),
        cooldown_ticks: dice.pick(&[0, 0, 2]),
        policies: (0..dice.below(4)).map(|_| policy(dice)).collect(),
    }
}

fn when<T>(applies: bool, builder: T, setting: impl FnOnce(T) -> T) -> T {
    if applies { setting(builder) } else { builder }
}

fn policy_of(rule: Rule, weight: f32) -> Policy {
    let mut policy: Policy = match rule {
        Rule::Distance { max, far, veto } => {
            let distance = max.into_iter().fold(Distance::new(), Distance::max);
            when(veto, when(far, distance, Distance::prefer_far), Distance::veto).into()
        }
        Rule::ViewAngle { max, veto } => {
            when(veto, ViewAngle::new().max_degrees(max), ViewAngle::veto).into()
        }
        Rule::Alignment => Alignment::new().into(),
        Rule::Health { high } => when(high, Hurt::new(), Hurt::prefer_healthy).into(),
        Rule::Value => Value::new().index(2).into(),
        Rule::Sight => LineOfSight::new().into(),
        Rule::Table => {
            CategoryTable::new([(CATEGORIES[0], 1.0), (CATEGORIES[1], 0.25)]).otherwise(0.5).into()
        }
        Rule::Splash { radius } => Splash::within(radius).into(),
    };
    policy.set_weight(weight);
    policy
}

fn profile_of(rules: &Rules) -> Profile {
    let profile = Profile::within(rules.radius)
        .min_range(rules.min_range)
        .keep_radius(rules.keep_radius)
        .planar(rules.planar)
        .edge_to_edge(rules.edge_to_edge)
        .teams(rules.teams)
        .forbid(rules.forbid)
        .drop_zero_score(rules.drop_zero_score)
        .switch_margin(rules.margin)
        .switch_cooldown_seconds(f64::from(rules.cooldown_ticks) * TICK.as_secs_f64());
    let profile = rules.weapon_range.into_iter().fold(profile, Profile::weapon_range);
    let profile = rules.tiers.iter().fold(profile, |profile, tier| profile.tier([*tier]));
    rules.policies.iter().fold(profile, |profile, &(rule, weight)| profile.policy(policy_of(rule, weight)))
}

/// A world, and the same again as plain data. Every unit is a selector.
struct Field {
    seed: u64,
    dice: Dice,
    world: World,
    targeting: Targeting,
    rules: Vec<Rules>,
    units: Vec<Unit>,
    unsure: Cell<bool>,
}

impl Field {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let mut targeting = Targeting::new(dice.pick(&[Up::Y, Up::Z]));
        for ([a, b], relation) in [(ALLIES, Relation::Friendly), (NEUTRALS, Relation::Neutral)] {
            targeting.set_relation(Team(a), Team(b), relation).unwrap();
        }
        let mut grid = SightGrid::new(16, 16, 2.0, [-16.0, -16.0]).unwrap();
        // Walls stay clear of the middle, where the big bodies stand.
        for _ in 0..14 {
            grid.set_blocked(dice.pick(&[2, 4, 5, 10, 11, 13]), dice.below(16) as u32, true).unwrap();
        }
        targeting.set_sight_grid(grid);
        let rules = (0..3).map(|_| random_rules(&mut dice)).collect();
        let (world, units, unsure) = (World::new(), Vec::new(), Cell::new(false));
        let mut field = Self { seed, dice, world, targeting, rules, units, unsure };
        field.add_profiles(|_, profile| profile);
        (0..field.dice.pick(&[9, 17, 40, 90])).for_each(|number| field.spawn(number));
        field
    }

    fn add_profiles(&mut self, finish: impl Fn(usize, Profile) -> Profile) {
        for (at, rules) in self.rules.iter().enumerate() {
            self.targeting.add_profile(&at.to_string(), finish(at, profile_of(rules))).unwrap();
        }
    }

    fn spawn(&mut self, number: u64) {
        let (dice, up) = (&mut self.dice, self.targeting.up());
        let (is_big, is_box) = (dice.one_in(20), dice.one_in(5));
        let size = if is_big { 6.0 } else { dice.unit() };
        let across = dice.signed() * if is_big { 1.0 } else { 14.0 };
        let mut unit = Unit {
            entity: Entity::DANGLING,
            key: number * 37 % 101,
            position: up.point([across, dice.signed() * 14.0], dice.signed() * 3.0),
            facing: if dice.one_in(15) { Vec3::ZERO } else { dice.vector() * 3.0 },
            team: (!dice.one_in(10)).then(|| dice.below(4) as u8),
            health: (!dice.one_in(5)).then(|| 1.0 + dice.below(99) as f32),
            targetable: !dice.one_in(12),
            radius: if is_box { 0.0 } else { size },
            half_size: if is_box { dice.vector().abs() * size } else { Vec3::ZERO },
            value: dice.unit() * 1.4 - 0.2,
            category: dice.pick(&CATEGORIES),
            seen_by: if dice.one_in(5) { dice.below(16) as u64 } else { u64::MAX },
            rules: dice.below(self.rules.len()),
        };
        let mut parts = EntityBuilder::new();
        parts.add(if is_box { Body::boxed(unit.half_size) } else { Body::round(size) });
        parts.add_bundle((Key(unit.key), Targetable(unit.targetable), SeenBy(unit.seen_by)));
        parts.add_bundle((Values([0.0, 0.0, unit.value, 0.0]), Categories::new([unit.category])));
        parts.add(Selector::new(profile_id(&unit)));
        unit.team.map(|team| parts.add(Team(team)));
        unit.entity = self.world.spawn(parts.build());
        self.units.push(unit);
    }

    /// Moves, hurts and despawns units, and then updates.
    fn tick(&mut self) {
        let gone = self.units.swap_remove(self.dice.below(self.units.len()));
        self.world.despawn(gone.entity).unwrap();
        for unit in &mut self.units {
            if unit.radius.max(unit.half_size.max_element()) <= 1.0 {
                unit.position += self.dice.vector() * 1.5;
            }
            self.world.insert_one(unit.entity, Pose::at(unit.position).facing(unit.facing)).unwrap();
            if let Some(health) = &mut unit.health {
                *health -= self.dice.pick(&[0.0, 0.0, 0.0, 20.0]);
                self.world.insert_one(unit.entity, Health::new(*health, 100.0)).unwrap();
            }
        }
        self.targeting.update(&mut self.world, TICK);
    }

    fn oracle<'a>(&'a self, rules: &'a Rules) -> Oracle<'a> {
        let (up, grid) = (self.targeting.up(), self.targeting.sight_grid().unwrap());
        Oracle { up, grid, units: &self.units, rules, unsure: &self.unsure }
    }

    fn slot(&self, unit: &Unit) -> Slot {
        Slot::clone(&self.world.get::<&Selector>(unit.entity).unwrap())
    }

    fn unit(&self, entity: Option<Entity>) -> Option<&Unit> {
        self.units.iter().find(|unit| Some(unit.entity) == entity)
    }

    fn slots(&self) -> BTreeMap<u64, Slot> {
        self.units.iter().map(|unit| (unit.key, self.slot(unit))).collect()
    }
}

fn profile_id(unit: &Unit) -> ProfileId {
    ProfileId::of(&unit.rules.to_string())
}

/// Counts the comparisons made, so that near-ties and empty results cannot hollow a test out.
#[derive(Default)]
struct Tally {
    unsure: usize,
    hits: usize,
}

impl Tally {
    fn compare(&mut self, field: &Field, from: &Unit, found: &[Entity], expected: &[Rated<'_>]) -> bool {
        if field.unsure.take() {
            self.unsure += 1;
            return false;
        }
        self.hits += usize::from(!found.is_empty());
        let wanted: Vec<_> = expected.iter().map(|rated| rated.unit.entity).collect();
        assert_eq!(found, wanted, "seed {}: {from:?} by {:?}", field.seed, field.rules[from.rules]);
        true
    }

    fn finish(self) {
        assert!(self.hits > 300 && self.unsure * 3 < self.hits, "{} hits, {} unsure", self.hits, self.unsure);
    }
}

#[test]
fn updates_pick_and_hold_as_the_oracle_does() {
    let mut tally = Tally::default();
    for seed in 0..120 {
        let (mut field, mut ready_at) = (Field::new(seed), BTreeMap::new());
        for tick in 0..5 {
            let before = field.slots();
            field.tick();
            for unit in &field.units {
                let (slot, oracle) = (field.slot(unit), field.oracle(&field.rules[unit.rules]));
                let may_switch = ready_at.get(&unit.key).is_none_or(|ready| tick >= *ready);
                let held = before[&unit.key].target();
                let (expected, took_over) = if unit.is_alive() {
                    oracle.scan(unit, field.unit(held), may_switch)
                } else {
                    (None, false)
                };
                let events = field.targeting.events().iter().filter(|event| event.selector == unit.entity);
                let changes: Vec<_> = events.map(|event| event.change).collect();
                let switched = matches!(changes[..], [Change::Switched { .. }]);
                if switched {
                    ready_at.insert(unit.key, tick + oracle.rules.cooldown_ticks);
                }
                if tally.compare(&field, unit, slot.target().as_slice(), expected.as_slice()) {
                    assert_eq!(
                        (switched, changes.is_empty()),
                        (took_over, held == slot.target()),
                        "seed {seed}"
                    );
                    let Some(expected) = expected else { continue };
                    let score = f64::from(slot.score().unwrap());
                    assert!(
                        (score - expected.score).abs() <= oracle.close_score(),
                        "seed {seed}: {expected:?}"
                    );
                    assert!((f64::from(slot.distance().unwrap()) - expected.distance).abs() < 1e-4);
                    assert_eq!(slot.can_hit(), expected.class.0);
                }
            }
        }
    }
    tally.finish();
}

/// Calls `check` for the first few living units of many worlds.
fn ask(check: impl Fn(&Field, &Unit, &mut Dice, &mut Tally)) {
    let mut tally = Tally::default();
    for seed in 1000..1150 {
        let (mut field, mut dice) = (Field::new(seed), Dice::new(!seed));
        field.tick();
        for unit in field.units.iter().filter(|unit| unit.is_alive()).take(12) {
            check(&field, unit, &mut dice, &mut tally);
        }
    }
    tally.finish();
}

#[test]
fn best_best_n_and_evaluate_agree_with_the_oracle() {
    ask(|field, unit, dice, tally| {
        let (oracle, mut found) = (field.oracle(&field.rules[unit.rules]), Vec::new());
        let excluded = [dice.pick(&field.units).entity];
        let query = TargetQuery::by(profile_id(unit), unit.entity).excluding(&excluded);
        let count = dice.pick(&[1, 3, 6, usize::MAX]);
        field.targeting.best_n(&field.world, &query, count, &mut found);
        tally.compare(
            field,
            unit,
            &entities(&found),
            &oracle.best(unit, count, |to| to.entity != excluded[0]),
        );
        assert_eq!(field.targeting.best(&field.world, &query), found.first().copied());
        for to in field.units.iter().filter(|to| to.entity != excluded[0]).take(10) {
            let found = field.targeting.evaluate(&field.world, &query, to.entity).map(|found| found.entity);
            tally.compare(
                field,
                unit,
                found.as_slice(),
                oracle.rate(unit, to, oracle.rules.radius).as_slice(),
            );
        }
    });
}

#[test]
fn chains_agree_with_the_oracle() {
    ask(|field, unit, _, tally| {
        let first = &field.rules[unit.rules];
        let jump = Rules { radius: 7.0, min_range: 0.0, weapon_range: None, ..first.clone() };
        let (mut from, mut links) = (unit.clone(), Vec::<Rated<'_>>::new());
        for rules in [first, &jump, &jump, &jump] {
            let is_new = |to: &Unit| links.iter().all(|link| link.unit.key != to.key);
            let Some(link) = field.oracle(rules).best(&from, 1, is_new).pop() else { break };
            let facing = link.unit.position - from.position;
            from = Unit { entity: unit.entity, team: unit.team, facing, ..link.unit.clone() };
            links.push(link);
        }
        let mut found = Vec::new();
        field.targeting.chain(&field.world, &TargetQuery::by_slot(unit.entity, 0), 4, 7.0, &mut found);
        tally.compare(field, unit, &entities(&found), &links);
    });
}

/// Checks an area's catch against `is_inside`, and that it comes nearest first.
fn check_area(field: &Field, unit: &Unit, tally: &mut Tally, area: Area, is_inside: impl Fn(&Unit) -> bool) {
    let (oracle, mut found) = (field.oracle(&field.rules[unit.rules]), Vec::new());
    // Which scores are 0 beyond the profile's radius is the subject of a test of its own.
    if oracle.rules.drop_zero_score {
        return;
    }
    field.targeting.in_area(&field.world, &TargetQuery::by(profile_id(unit), unit.entity), area, &mut found);
    assert!(found.is_sorted_by_key(|found| found.distance));
    let inside = field.units.iter().filter(|to| is_inside(to));
    let mut expected: Vec<_> = inside.filter_map(|to| oracle.rate_anywhere(unit, to)).collect();
    expected.sort_by_key(|rated| rated.unit.entity);
    found.sort_by_key(|found| found.entity);
    tally.compare(field, unit, &entities(&found), &expected);
}

#[test]
fn spheres_cones_and_boxes_agree_with_the_oracle() {
    ask(|field, unit, dice, tally| {
        let oracle = field.oracle(&field.rules[unit.rules]);
        let (radius, width, half_size) =
            (dice.unit() * 20.0, dice.unit() * 300.0, dice.vector().abs() * 12.0);
        let is_near = |to: &Unit| oracle.within(oracle.distance(unit, to), radius);
        check_area(field, unit, tally, Area::sphere(radius), is_near);
        check_area(field, unit, tally, Area::cone(radius, width), |to| {
            is_near(to) && oracle.at_most(oracle.degrees(unit, to), f64::from(width) / 2.0, CLOSE_DEGREES)
        });
        check_area(field, unit, tally, Area::boxed(half_size), |to| {
            let share = f32::from(oracle.rules.edge_to_edge);
            oracle.within(
                gap(oracle.offset(unit, to), half_size + to.half_size * share, to.radius * share),
                0.0,
            )
        });
    });
}

#[test]
fn beams_agree_with_the_oracle() {
    ask(|field, unit, dice, tally| {
        let oracle = field.oracle(&field.rules[unit.rules]);
        let (end, radius) = (dice.pick(&field.units).position + dice.vector(), dice.unit() * 3.0);
        let path = oracle.flat(end - unit.position);
        check_area(field, unit, tally, Area::segment(end, radius), |to| {
            // A beam meets a box with square corners.
            let (half_size, round) = if to.half_size == Vec3::ZERO {
                (Vec3::ZERO, to.radius + radius)
            } else {
                (to.half_size + radius, 0.0)
            };
            let gap_at = |share: f64| gap(oracle.offset(unit, to) - path * share, half_size, round);
            // The gap is convex along the beam.
            let (closest, _) = (0..40).fold((0.0, 1.0), |(low, high): (f64, f64), _| {
                let (a, b) = (low + (high - low) / 3.0, high - (high - low) / 3.0);
                if gap_at(a) <= gap_at(b) { (low, b) } else { (a, high) }
            });
            oracle.within(gap_at(closest).min(gap_at(closest + 1e-6)), 0.0)
        });
    });
}

/// The claim rule, one selector at a time. Returns each one's target, and whether it has a claim, by key.
fn claim_in_turn<'a>(
    field: &'a Field,
    before: &BTreeMap<u64, Slot>,
    amount: impl Fn(&Unit) -> f32,
    capacity: impl Fn(&Unit) -> f32,
    piles_on: bool,
) -> BTreeMap<u64, (Rated<'a>, bool)> {
    let oracle = |unit: &Unit| field.oracle(&field.rules[unit.rules]);
    let best_open = |unit: &Unit, claimed: &BTreeMap<_, f32>| {
        let is_open = |to: &Unit| claimed.get(&(unit.team, to.key)).copied().unwrap_or(0.0) < capacity(to);
        oracle(unit).best(unit, 1, is_open).pop()
    };
    let (mut claimed, mut picks, mut others) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for unit in field.units.iter().filter(|unit| unit.is_alive()) {
        let held = field.unit(before[&unit.key].target()).filter(|_| before[&unit.key].has_claim());
        match held.and_then(|held| oracle(unit).rate(unit, held, field.rules[unit.rules].keep_radius)) {
            Some(held) => {
                *claimed.entry((unit.team, held.unit.key)).or_default() += amount(unit);
                picks.insert(unit.key, (held, true));
            }
            None => others.push(unit),
        }
    }
    let nearness = |unit| best_open(unit, &claimed).map_or(f64::MAX, |first| first.distance);
    let mut turns: Vec<_> = others.into_iter().map(|unit| (nearness(unit) as f32, unit)).collect();
    turns.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.key.cmp(&b.1.key)));
    for pair in turns.windows(2).filter(|pair| pair[0].1.team == pair[1].1.team) {
        oracle(pair[0].1).within(pair[0].0.into(), pair[1].0);
    }
    for (_, unit) in turns {
        if let Some(open) = best_open(unit, &claimed) {
            *claimed.entry((unit.team, open.unit.key)).or_default() += amount(unit);
            picks.insert(unit.key, (open, true));
        } else if piles_on {
            picks.extend(oracle(unit).best(unit, 1, |_| true).pop().map(|best| (unit.key, (best, false))));
        }
    }
    picks
}

#[test]
fn claims_equal_the_sequential_rule() {
    let (mut checked, mut claims_made) = (0, 0);
    for seed in 2000..2150 {
        let (mut field, kind, piles_on) = (Field::new(seed), seed % 3, seed % 2 == 0);
        for rules in &mut field.rules {
            // Nothing can take over from a valid holder, and what is held could also be picked anew.
            (rules.margin, rules.weapon_range, rules.tiers) = (2.0, None, Vec::new());
            rules.keep_radius = rules.radius;
        }
        let amounts = [15.0, 40.0, 100.0];
        field.add_profiles(|at, profile| {
            let claims = [Claims::damage(amounts[at]), Claims::healing(amounts[at]), Claims::slots(2)];
            profile.claims(when(piles_on, claims[kind as usize], Claims::pile_on))
        });
        let amount = |unit: &Unit| if kind == 2 { 1.0 } else { amounts[unit.rules] };
        let capacity = |to: &Unit| match kind {
            0 => to.health.unwrap_or(f32::INFINITY),
            1 => 100.0 - to.health.unwrap_or(100.0),
            _ => 2.0,
        };
        for tick in 0..4 {
            let before = field.slots();
            for selector in field.world.query_mut::<&mut Selector>().into_iter().filter(|it| !it.has_claim())
            {
                selector.request_pick();
            }
            field.tick();
            let picks = claim_in_turn(&field, &before, amount, capacity, piles_on);
            if field.unsure.take() {
                continue;
            }
            checked += 1;
            for unit in &field.units {
                let (slot, pick) = (field.slot(unit), picks.get(&unit.key));
                let expected = (pick.map(|pick| pick.0.unit.entity), pick.is_some_and(|pick| pick.1));
                assert_eq!((slot.target(), slot.has_claim()), expected, "seed {seed}, tick {tick}: {unit:?}");
                claims_made += usize::from(slot.has_claim());
            }
        }
    }
    assert!(checked > 300 && claims_made > 2000, "{checked} updates, {claims_made} claims");
}
