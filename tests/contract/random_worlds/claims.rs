//! Claims of damage, healing and slots.

use std::collections::BTreeMap;

use swarmlock::*;

use super::field::Field;
use super::profiles::when;
use crate::oracle::{ALLIES, Rated, Unit};

fn are_allied(a: Option<u8>, b: Option<u8>) -> bool {
    a == b || [a, b].iter().all(|team| team.is_some_and(|team| ALLIES.contains(&team)))
}

/// The claim rule, one selector at a time. Returns each one's target, and whether it has a claim, by key.
fn claim_in_turn<'a>(
    field: &'a Field,
    before: &BTreeMap<u64, Slot>,
    amount: impl Fn(&Unit) -> f32,
    capacity: impl Fn(&Unit) -> f32,
    piles_on: bool,
    with_allies: [bool; 3],
) -> BTreeMap<u64, (Rated<'a>, bool)> {
    let oracle = |unit: &Unit| field.oracle(&field.rules[unit.rules]);
    let best_open = |unit: &Unit, claimed: &BTreeMap<(Option<u8>, u64), f32>| {
        let counts = |team| team == unit.team || with_allies[unit.rules] && are_allied(team, unit.team);
        let is_open = |to: &Unit| {
            let on_it = claimed.iter().filter(|((team, key), _)| *key == to.key && counts(*team));
            on_it.map(|(_, amount)| amount).sum::<f32>() < capacity(to)
        };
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
    for pair in turns.windows(2).filter(|pair| are_allied(pair[0].1.team, pair[1].1.team)) {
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
    for seed in 2000..2300 {
        let (mut field, kind, piles_on) = (Field::new(seed), seed % 3, seed % 2 == 0);
        for rules in &mut field.rules {
            // Nothing can take over from a valid holder, and what is held could also be picked anew.
            (rules.margin, rules.weapon_range, rules.tiers) = (2.0, None, Vec::new());
            rules.keep_radius = rules.radius;
        }
        let amounts = [15.0, 40.0, 100.0];
        // In half of the worlds no profile asks; in the rest, any mix does.
        let with_allies = [1, 2, 4].map(|bit| seed >= 2150 && (seed / 6) & bit == 0);
        field.add_profiles(|at, profile| {
            let claims = [Claims::damage(amounts[at]), Claims::healing(amounts[at]), Claims::slots(2)];
            let claims = when(with_allies[at], claims[kind as usize], Claims::with_allies);
            profile.claims(when(piles_on, claims, Claims::pile_on))
        });
        let amount = |unit: &Unit| if kind == 2 { 1.0 } else { amounts[unit.rules] };
        let capacity = |to: &Unit| match kind {
            0 => to.health.unwrap_or(f32::INFINITY),
            1 => to.health.map_or(0.0, |health| to.max_health - health),
            _ => 2.0,
        };
        for tick in 0..4 {
            let before = field.slots();
            for selector in field.world.query_mut::<&mut Selector>().into_iter().filter(|it| !it.has_claim())
            {
                selector.request_pick();
            }
            field.tick();
            let picks = claim_in_turn(&field, &before, amount, capacity, piles_on, with_allies);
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
    assert!(checked > 600 && claims_made > 4000, "{checked} updates, {claims_made} claims");
}
