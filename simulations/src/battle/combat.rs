//! Shots in flight, and what they achieve.

use std::collections::BTreeMap;

use serde::Deserialize;
use swarmlock::hecs::{Entity, World};
use swarmlock::{Ability, AbilityId, AttributeId, EffectChange, Health, Targeting, Ticket};

use super::Soldier;
use crate::scenario::Scenario;

/// What one army's shots have done.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub shots: u64,
    /// What the shots that have come down were worth.
    pub damage_fired: f64,
    /// The health that they took.
    pub damage_dealt: f64,
}

struct Ordnance {
    damage: f64,
    flight_ticks: u32,
}

struct Shot {
    ticket: Ticket,
    army: Option<usize>,
    damage: f64,
}

pub(crate) struct Combat {
    ordnance: BTreeMap<AbilityId, Ordnance>,
    /// By the tick at which they come down, the oldest first.
    in_flight: BTreeMap<u32, Vec<Shot>>,
    /// One for each army.
    pub tallies: Vec<Tally>,
}

impl Combat {
    pub fn new(scenario: &Scenario, targeting: &Targeting) -> Self {
        let ordnance = scenario.rules.ability_names().map(|name| {
            let id = AbilityId::of(name);
            let seconds = scenario.flight_seconds.get(name).copied().unwrap_or(0.0);
            let flight_ticks = (seconds / scenario.tick_length.as_secs_f64()).round() as u32;
            (id, Ordnance { damage: targeting.ability(id).map_or(0.0, damage_of), flight_ticks })
        });
        let tallies = vec![Tally::default(); scenario.armies.len()];
        Self { ordnance: ordnance.collect(), in_flight: BTreeMap::new(), tallies }
    }

    /// Takes up the tickets of the batch that has just run, and lands all that are due.
    pub fn resolve(&mut self, tick: u32, world: &mut World, targeting: &mut Targeting) {
        let soldiers = world.view_mut::<&Soldier>();
        for report in targeting.cast_reports() {
            let Some(ticket) = report.ticket() else { continue };
            let Ordnance { damage, flight_ticks } = self.ordnance[&report.cast().ability()];
            let army = soldiers.get(report.cast().source()).map(|soldier| soldier.0);
            army.into_iter().for_each(|army| self.tallies[army].shots += 1);
            self.in_flight.entry(tick.saturating_add(flight_ticks)).or_default().push(Shot {
                ticket,
                army,
                damage,
            });
        }
        for Shot { ticket, army, damage } in self.in_flight.remove(&tick).unwrap_or_default() {
            let earlier = targeting.effect_events().len();
            targeting.land(world, ticket);
            let Some(tally) = army.map(|army| &mut self.tallies[army]) else { continue };
            tally.damage_fired += damage;
            for event in
                targeting.effect_events()[earlier..].iter().filter(|event| event.entity != event.source)
            {
                if let EffectChange::Attribute { attribute, before, after, .. } = event.change
                    && attribute == HEALTH
                {
                    tally.damage_dealt += f64::from(before - after).max(0.0);
                }
            }
        }
    }
}

const HEALTH: AttributeId = AttributeId::of("health");

/// The health that an ability would take from a target that had enough, read from its authored form.
fn damage_of(ability: &Ability) -> f64 {
    #[derive(Deserialize)]
    struct Effect {
        on: String,
        attribute: Option<String>,
        add: Option<f64>,
    }
    let authored = serde_json::to_value(ability).unwrap_or_default();
    let effects = Vec::<Effect>::deserialize(&authored["effects"]).unwrap_or_default();
    let on_health = effects
        .iter()
        .filter(|effect| effect.on == "target" && effect.attribute.as_deref() == Some("health"));
    on_health.filter_map(|effect| effect.add).map(|add| (-add).max(0.0)).sum()
}

/// Despawns the armies' dead. Listed units stay, for the script and the trace.
pub(crate) fn bury(world: &mut World) {
    let soldiers = world.query_mut::<(Entity, &Health)>().with::<&Soldier>().into_iter();
    let mut dead: Vec<_> =
        soldiers.filter(|(_, health)| health.current <= 0.0).map(|(entity, _)| entity).collect();
    dead.sort_unstable();
    dead.into_iter().for_each(|entity| _ = world.despawn(entity));
}
