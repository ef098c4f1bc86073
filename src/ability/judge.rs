//! The order of the checks. Nothing here writes.

use hecs::{Entity, World};

use super::Context;
use super::access::{Column, Loose, Mode};
use super::attribute::Attribute;
use super::cast::Cast;
use super::components::Abilities;
use super::grant::{AbilityStatus, Grant};
use super::report::{CastReport, Cause, Denial, Outcome};
use super::rule::Rule;
use super::stores::Stores;
use super::survey::{Survey, Surveyor};
use crate::rules::gate::AbilityId;

/// A cast that passed every check.
pub(super) struct Pass<'a> {
    pub rule: &'a Rule,
    /// As the cast will leave it.
    pub grant: Grant,
}

impl<'a> Context<'a> {
    /// The outcome that activating would have.
    pub fn preview(&self, world: &World, cast: Cast) -> CastReport {
        let survey = Surveyor::loose(*self, world).survey(&cast);
        CastReport::new(cast, self.judge(&mut Stores::loose(*self, world), &cast, &survey).map(|_| None))
    }

    /// Checks the two entities and the policies, and nothing else.
    pub fn check_policies(&self, world: &World, cast: Cast) -> CastReport {
        let survey = Surveyor::loose(*self, world).survey(&cast);
        let mut stores = Stores::loose(*self, world);
        let mut check = || {
            refuse(
                Outcome::InvalidSource,
                survey.source.or_else(|| stores.vitality(cast.source).fault(false)),
            )?;
            let rule = self.surveyed_rule(&survey)?;
            let fault = || stores.vitality(cast.target).fault(rule.target.may_be_dead);
            refuse(Outcome::InvalidTarget, survey.target.or_else(fault))?;
            survey.check_policies::<Loose>(self, world, &cast, rule)
        };
        CastReport::new(cast, check().map(|()| None))
    }

    pub fn status(&self, world: &World, entity: Entity, ability: AbilityId) -> Option<AbilityStatus> {
        let grant = world.get::<&Abilities>(entity).ok()?.get(ability)?;
        Some(grant.status(&self.book.rule(ability)?.pace, self.now))
    }

    #[inline(always)]
    pub(super) fn judge<M: Mode>(
        &self,
        stores: &mut Stores<'_, M>,
        cast: &Cast,
        survey: &Survey,
    ) -> Result<Pass<'a>, Denial<'a>> {
        let failed = |outcome| Denial::Failed(outcome, None);

        refuse(Outcome::InvalidSource, survey.source)?;
        let source = stores.vitality(cast.source);
        refuse(Outcome::InvalidSource, source.fault(false))?;

        let rule = self.surveyed_rule(survey)?;
        let grant = stores.abilities.read(cast.source, |abilities| abilities.get(cast.ability)).flatten();
        let grant = grant.ok_or_else(|| failed(Outcome::NotGranted))?;
        // Only now is it known whether the source's health must be written.
        refuse(Outcome::InvalidSource, source.unfit_for(&rule.source))?;

        refuse(Outcome::InvalidTarget, survey.target)?;
        refuse(Outcome::InvalidTarget, stores.vitality(cast.target).unfit_for(&rule.target))?;

        survey.check_policies::<M>(self, stores.world, cast, rule)?;
        if !(stores.admits_tags(cast.source, &rule.source) && stores.admits_tags(cast.target, &rule.target)) {
            return Err(failed(Outcome::BlockedByTags));
        }
        let grant = grant.used(&rule.pace, self.now).map_err(failed)?;
        rule.check_means(
            #[inline(always)]
            |attribute| stores.value(cast.source, attribute),
        )
        .map_err(failed)?;
        Ok(Pass { rule, grant })
    }

    #[inline(always)]
    fn surveyed_rule(&self, survey: &Survey) -> Result<&'a Rule, Denial<'a>> {
        match survey.rule(self.book) {
            Some(rule) => Ok(rule),
            None => Err(Denial::Failed(Outcome::NotGranted, Some(Cause::UnknownAbility))),
        }
    }
}

impl Rule {
    /// Checks the requirements and then the costs.
    #[inline(always)]
    pub(super) fn check_means(&self, mut value: impl FnMut(Attribute) -> Option<f32>) -> Result<(), Outcome> {
        for (attribute, amount) in &self.requires {
            is_enough(value(*attribute), *amount).then_some(()).ok_or(Outcome::RequirementNotMet)?;
        }
        for (attribute, amount) in &self.costs {
            is_enough(value(*attribute), *amount).then_some(()).ok_or(Outcome::CannotAfford)?;
        }
        Ok(())
    }
}

/// A missing attribute is 0, and NaN is never enough.
#[inline]
fn is_enough(value: Option<f32>, amount: f32) -> bool {
    value.unwrap_or(0.0) >= amount
}

#[inline]
fn refuse(outcome: Outcome, cause: Option<Cause>) -> Result<(), Denial<'static>> {
    if cause.is_some() { Err(Denial::Failed(outcome, cause)) } else { Ok(()) }
}
