//! Shots in flight, and what they achieve.

use std::collections::BTreeMap;

use serde::Deserialize;
use swarmlock::hecs::{Entity, World};
use swarmlock::{AbilityId, Cast, CastReport, Health, Pose, Targeting, Ticket, Up};

use super::{Directed, Soldier, shield};
use crate::random::{Random, Stream};
use crate::scenario::{Accuracy, Scenario};

/// What one army's shots have done.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub shots: u64,
    /// What the shots that have come down were worth.
    pub damage_fired: f64,
    /// The shield and health that they took.
    pub damage_dealt: f64,
}

struct Ordnance {
    damage: f64,
    flight_ticks: u32,
    has_area: bool,
}

struct Shot {
    ticket: Ticket,
    army: Option<usize>,
    damage: f64,
    /// Its target, if it will miss.
    misses: Option<Entity>,
}

pub(crate) struct Combat {
    ordnance: BTreeMap<AbilityId, Ordnance>,
    /// By the tick at which they come down, the oldest first.
    in_flight: BTreeMap<u32, Vec<Shot>>,
    /// One for each army.
    pub tallies: Vec<Tally>,
    /// `None` if no unit ever has an accuracy, which spares looking for one.
    luck: Option<Random>,
    /// The targets of the last tick's shots that missed.
    pub missed: Vec<Entity>,
}

impl Combat {
    pub fn new(scenario: &Scenario, targeting: &Targeting) -> Self {
        let ordnance = scenario.rules.ability_names().map(|name| {
            let id = AbilityId::of(name);
            let seconds = scenario.flight_seconds.get(name).copied().unwrap_or(0.0);
            let flight_ticks = scenario.ticks_in(seconds);
            let authored = serde_json::to_value(targeting.ability(id)).unwrap_or_default();
            (
                id,
                Ordnance {
                    damage: damage_of(&authored),
                    flight_ticks,
                    has_area: authored.get("area").is_some(),
                },
            )
        });
        let tallies = vec![Tally::default(); scenario.armies.len()];
        let can_miss = scenario.all_traits().any(|traits| traits.accuracy.is_some());
        let luck = can_miss.then(|| Random::new(scenario.seed, Stream::Shots));
        Self { ordnance: ordnance.collect(), in_flight: BTreeMap::new(), tallies, luck, missed: Vec::new() }
    }

    pub fn has_area(&self, ability: AbilityId) -> bool {
        self.ordnance.get(&ability).is_some_and(|ordnance| ordnance.has_area)
    }

    /// Takes up the tickets of the batch that has just run and of the casts after it, and lands all that are due.
    pub fn resolve(&mut self, tick: u32, later: &[CastReport], world: &mut World, targeting: &mut Targeting) {
        let soldiers = world.view::<&Soldier>();
        for report in targeting.cast_reports().iter().chain(later) {
            let Some(ticket) = report.ticket() else { continue };
            let cast = report.cast();
            let Ordnance { damage, flight_ticks, .. } = self.ordnance[&cast.ability()];
            let army = soldiers.get(cast.source()).map(|soldier| soldier.0);
            army.into_iter().for_each(|army| self.tallies[army].shots += 1);
            let chance =
                self.luck.as_mut().and_then(|luck| Some((chance_to_hit(world, cast, targeting.up())?, luck)));
            let misses =
                chance.is_some_and(|(chance, luck)| luck.fraction() >= chance).then_some(cast.target());
            let shots = self.in_flight.entry(tick.saturating_add(flight_ticks)).or_default();
            shots.push(Shot { ticket, army, damage, misses });
        }
        drop(soldiers);
        self.missed.clear();
        for Shot { ticket, army, damage, misses } in self.in_flight.remove(&tick).unwrap_or_default() {
            let earlier = targeting.effect_events().len();
            match misses {
                Some(target) => self.missed.extend(targeting.cancel(ticket).then_some(target)),
                None => _ = targeting.land(world, ticket),
            }
            let dealt = shield::absorb(world, &targeting.effect_events()[earlier..]);
            let Some(tally) = army.map(|army| &mut self.tallies[army]) else { continue };
            tally.damage_fired += damage;
            tally.damage_dealt += dealt;
        }
    }
}

/// The share of such casts that hit, if the source has an accuracy.
fn chance_to_hit(world: &World, cast: Cast, up: Up) -> Option<f32> {
    let accuracy = *world.get::<&Accuracy>(cast.source()).ok()?;
    let [source, target] = [cast.source(), cast.target()].map(|unit| world.get::<&Pose>(unit).ok());
    Some(accuracy.toward(target?.position, &*source?, up))
}

/// The health that an ability would take from a target that had enough, read from its authored form.
fn damage_of(authored: &serde_json::Value) -> f64 {
    #[derive(Deserialize)]
    struct Effect {
        on: String,
        attribute: Option<String>,
        add: Option<f64>,
    }
    let effects = Vec::<Effect>::deserialize(&authored["effects"]).unwrap_or_default();
    let on_health = effects
        .iter()
        .filter(|effect| effect.on == "target" && effect.attribute.as_deref() == Some("health"));
    on_health.filter_map(|effect| effect.add).map(|add| (-add).max(0.0)).sum()
}

/// Despawns the armies' dead. Listed units stay, for the script and the trace.
pub(crate) fn bury(world: &mut World) {
    let soldiers =
        world.query_mut::<(Entity, &Health)>().with::<&Soldier>().without::<&Directed>().into_iter();
    let mut dead: Vec<_> =
        soldiers.filter(|(_, health)| health.current <= 0.0).map(|(entity, _)| entity).collect();
    dead.sort_unstable();
    dead.into_iter().for_each(|entity| _ = world.despawn(entity));
}
