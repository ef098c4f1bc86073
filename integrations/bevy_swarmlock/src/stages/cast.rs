//! The stage that lands shots and runs casts.

use bevy_app::App;
use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use swarmlock::hecs;

use crate::abilities::Abilities;
use crate::axes::Axes;
use crate::cast::{Cast, CastReport, EffectApplied, Land, Landed};
use crate::convert::all_to_hecs;
use crate::mirror::{CopyIn, copy_out};
use crate::targeting::Targeting;

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<Cast>()
        .add_message::<CastReport>()
        .add_message::<Land>()
        .add_message::<Landed>()
        .add_message::<EffectApplied>();
}

pub(crate) fn run(
    world: &mut World,
    (mut new_casts, mut new_lands): (Local<MessageCursor<Cast>>, Local<MessageCursor<Land>>),
    casters: &mut QueryState<(), With<Abilities>>,
    mut has_had_casters: Local<bool>,
) {
    let tickets: Vec<_> = new_lands.read(world.resource()).map(|land| land.0).collect();
    let submitted = submit(world, new_casts.read(world.resource()));
    *has_had_casters = *has_had_casters || casters.iter(world).next().is_some();
    // A game without abilities is spared the second copy.
    if !*has_had_casters && submitted + tickets.len() == 0 {
        return;
    }
    world.run_schedule(CopyIn);
    let (earlier_effects, landings, reports) =
        Targeting::scope(world, |Targeting { inner, mirror }, _, frame| {
            let earlier_effects = inner.effect_events().len();
            let land = |ticket| Landed { ticket, landing: inner.land_with(&mut mirror.world, ticket, frame) };
            let landings: Vec<_> = tickets.into_iter().map(land).collect();
            (earlier_effects, landings, inner.execute_with(&mut mirror.world, frame).to_vec())
        });
    let payers = reports.iter().filter(|report| report.is_activated()).map(|report| report.cast().source());
    report_effects(world, earlier_effects, payers.collect());
    world.write_message_batch(landings);
    world.write_message_batch(reports.into_iter().map(CastReport));
}

/// Returns how many there were.
fn submit<'a>(world: &World, casts: impl ExactSizeIterator<Item = &'a Cast>) -> usize {
    let (inner, axes, count) = (&world.resource::<Targeting>().inner, *world.resource::<Axes>(), casts.len());
    for cast in casts {
        match &cast.victims {
            Some(victims) => inner.submit_on(cast.to_inner(axes), &all_to_hecs(victims)),
            None => inner.submit(cast.to_inner(axes)),
        }
    }
    count
}

/// Copies out and announces the library's effects from the `first` on. Costs have no events, so `payers` are copied too.
pub(crate) fn report_effects(world: &mut World, first: usize, payers: Vec<hecs::Entity>) {
    let events = &world.resource::<Targeting>().inner.effect_events()[first..];
    let effects: Vec<_> = events.iter().map(EffectApplied::of).collect();
    let touched = events.iter().map(|event| event.entity).chain(payers).collect();
    copy_out(world, touched);
    world.write_message_batch(effects);
}
