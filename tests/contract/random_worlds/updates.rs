//! Picking and holding.

use std::collections::BTreeMap;

use swarmlock::*;

use super::field::Field;
use super::tally::Tally;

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
