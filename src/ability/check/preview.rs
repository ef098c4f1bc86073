//! Questions about casts and grants. None of them changes anything.

use hecs::{Entity, World};

use super::precheck::Prechecker;
use super::validate::{check_gates, known_ability, refuse, validate};
use crate::ability::{
    Abilities, AbilityStatus, AutoFire, Cast, CastReport, CompiledAbility, Context, MutableColumns, Outcome,
    PerAccess, Success, WindUps,
};
use crate::base::Span;
use crate::rules::AbilityId;
use crate::select::Selector;

pub(crate) fn preview(context: &Context<'_>, wind_ups: &WindUps, world: &World, cast: Cast) -> CastReport {
    let precheck = Prechecker::single(*context, world).check(&cast);
    let mut columns = MutableColumns::per_access(*context, world);
    let success = |compiled: &CompiledAbility| match compiled.wind_up {
        Span::ZERO => Ok(Success::Activated(None)),
        _ => wind_ups.check_free(cast.source).map(|()| Success::WindingUp),
    };
    CastReport::new(cast, validate(context, &mut columns, &cast, &precheck).and_then(success))
}

pub(crate) fn check_policies(context: &Context<'_>, world: &World, cast: Cast) -> CastReport {
    let precheck = Prechecker::single(*context, world).check(&cast);
    let mut columns = MutableColumns::per_access(*context, world);
    let mut check = || {
        let fault = || columns.health_status(cast.source).fault(false);
        refuse(Outcome::InvalidSource, precheck.source.or_else(fault))?;
        let compiled = known_ability(context, &precheck)?;
        let fault = || columns.health_status(cast.target).fault(compiled.target.may_be_dead);
        refuse(Outcome::InvalidTarget, precheck.target.or_else(fault))?;
        check_gates::<PerAccess>(context, &precheck, world, &cast, compiled)
    };
    CastReport::new(cast, check().map(|()| Success::Activated(None)))
}

pub(crate) fn status(
    context: &Context<'_>,
    world: &World,
    entity: Entity,
    ability: AbilityId,
) -> Option<AbilityStatus> {
    let grant = *world.get::<&Abilities>(entity).ok()?.get(ability)?;
    Some(grant.status(&context.registry.get(ability)?.limits, context.now))
}

/// Previews, on the slot's target, each ability that it fires, or else the one that its profile names.
pub(crate) fn preview_slot(
    context: &Context<'_>,
    wind_ups: &WindUps,
    world: &World,
    entity: Entity,
    number: usize,
) -> Vec<CastReport> {
    let selector = world.get::<&Selector>(entity).ok();
    let Some(slot) = selector.as_ref().and_then(|selector| selector.slot(number)) else {
        return Vec::new();
    };
    let Some(target) = slot.target() else { return Vec::new() };
    let auto_fire = world.get::<&AutoFire>(entity).ok();
    let triggers = auto_fire.iter().flat_map(|auto_fire| &auto_fire.0);
    let fired = triggers.filter(|trigger| usize::from(trigger.slot) == number);
    let mut casts: Vec<_> = fired.map(|trigger| trigger.cast(entity, target)).collect();
    if let Some(name) = context.ability_of(slot).filter(|_| casts.is_empty()) {
        casts.push(Cast::new(entity, AbilityId::of(name), target).with_slot(number));
    }
    casts.into_iter().map(|cast| preview(context, wind_ups, world, cast)).collect()
}
