//! Checks a cast against the world as it is now, in the documented order. Nothing here writes.

use hecs::World;

use super::gates::Gates;
use super::precheck::{Precheck, Prechecker};
use crate::ability::{
    Cast, Cause, CompiledAbility, Context, Failure, Grant, Mode, MutableColumn, MutableColumns, Outcome,
};
use crate::rules::Refusal;

/// Returns the ability of a cast that passes every check.
#[inline(always)]
pub(crate) fn validate<'a, M: Mode>(
    context: &Context<'a>,
    columns: &mut MutableColumns<'_, M>,
    cast: &Cast,
    precheck: &Precheck,
) -> Result<&'a CompiledAbility, Failure<'a>> {
    let failed = |outcome| Failure::Failed(outcome, None);

    refuse(Outcome::InvalidSource, precheck.source)?;
    let source = columns.health_status(cast.source);
    refuse(Outcome::InvalidSource, source.fault(false))?;

    let compiled = known_ability(context, precheck)?;
    let check_limits = |grant: &Grant| grant.used(&compiled.limits, context.now).map(drop);
    let within_limits =
        columns.abilities.read(cast.source, |granted| granted.get(cast.ability).map(check_limits));
    let within_limits = within_limits.flatten().ok_or_else(|| failed(Outcome::NotGranted))?;
    // Only now is it known whether the source's health must be written.
    refuse(Outcome::InvalidSource, source.unfit_for(&compiled.source))?;

    refuse(Outcome::InvalidTarget, precheck.target)?;
    if precheck.has_target {
        refuse(Outcome::InvalidTarget, columns.health_status(cast.target).unfit_for(&compiled.target))?;
    }

    check_gates::<M>(context, precheck, columns.world, cast, compiled)?;
    if !(columns.admits_tags(cast.source, &compiled.source)
        && (!precheck.has_target || columns.admits_tags(cast.target, &compiled.target)))
    {
        return Err(failed(Outcome::BlockedByTags));
    }
    within_limits.map_err(failed)?;
    compiled
        .check_resources(
            #[inline(always)]
            |attribute| columns.value(cast.source, attribute),
        )
        .map_err(failed)?;
    Ok(compiled)
}

#[inline(always)]
pub(crate) fn known_ability<'a>(
    context: &Context<'a>,
    precheck: &Precheck,
) -> Result<&'a CompiledAbility, Failure<'a>> {
    let unknown = Failure::Failed(Outcome::NotGranted, Some(Cause::UnknownAbility));
    context.registry.at(precheck.index as usize).ok_or(unknown)
}

/// Fails with the first policy that refuses. Those that run the game's code are asked now, unless they come after
/// the precheck's refusal.
#[inline(always)]
pub(crate) fn check_gates<'r, M: Mode>(
    context: &Context<'_>,
    precheck: &Precheck,
    world: &World,
    cast: &Cast,
    compiled: &'r CompiledAbility,
) -> Result<(), Failure<'r>> {
    if M::GAME_READS_WORLD
        && context.has_game_gate(compiled)
        && let Some((index, refusal)) = game_refusal(context, precheck, world, cast, compiled)
    {
        return Err(Failure::Rejected(&compiled.gates[index].0, refusal));
    }
    let Some((index, reason)) = precheck.refusal else { return Ok(()) };
    Err(Failure::Rejected(
        &compiled.gates[usize::from(index)].0,
        Refusal { distance: precheck.distance, ..reason.into() },
    ))
}

#[inline(never)]
fn game_refusal(
    context: &Context<'_>,
    precheck: &Precheck,
    world: &World,
    cast: &Cast,
    compiled: &CompiledAbility,
) -> Option<(usize, Refusal)> {
    let asked = precheck.refusal.map_or(compiled.gates.len(), |(index, _)| index.into());
    let gates = Gates { entries: &compiled.gates[..asked], game_code: true };
    let prechecker = Prechecker::single(*context, world);
    let [from, to] = [cast.source, cast.target].map(|entity| prechecker.view.pose(entity));
    let (source, target) = (prechecker.entity(cast.source, &from)?, prechecker.entity(cast.target, &to)?);
    gates.first_refusal(context, &prechecker.view, (precheck.slot, cast.point()), source, target)
}

#[inline]
pub(crate) fn refuse(outcome: Outcome, cause: Option<Cause>) -> Result<(), Failure<'static>> {
    if cause.is_some() { Err(Failure::Failed(outcome, cause)) } else { Ok(()) }
}
