use hecs::{Entity, World};

use super::committer::Committer;
use super::effects::Effects;
use super::tickets::{Payload, Pending};
use super::victims::has_victims;
use crate::ability::check::validate::validate;
use crate::ability::{
    Abilities, Cast, CastReport, Cause, CompiledAbility, Failure, Mode, MutableColumn, MutableColumns,
    Outcome, Precheck, Prechecker, Success, Ticket, UseLimits, WindUp,
};
use crate::base::{Span, Time};
use crate::rules::{AbilityId, ClaimKind};
use crate::select::{ClaimId, Shooter};
use crate::world::{CastScale, is_visible};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stage {
    Start,
    EndOfWindUp,
}

impl<'a> Committer<'a> {
    pub fn activate(
        &mut self,
        world: &mut World,
        cast: Cast,
        list: Option<&[Entity]>,
        stage: Stage,
    ) -> CastReport {
        let precheck = Prechecker::single(self.context, world).check(&cast);
        let result = self.commit_one(world, |committer, columns| {
            committer.attempt(columns, (&cast, list), &precheck, stage)
        });
        CastReport::new(cast, result)
    }

    pub(crate) fn end_wind_ups(&mut self, world: &mut World, reports: &mut Vec<CastReport>) {
        let interrupted = |cast| CastReport::new(cast, Err(Failure::Failed(Outcome::Interrupted, None)));
        reports.extend(self.state.wind_ups.interrupted.drain(..).map(interrupted));
        let ending = self.state.wind_ups.ending_by(self.context.now);
        for source in ending.map(|wind_up| wind_up.cast.source).collect::<Vec<_>>() {
            let WindUp { cast, list, .. } = self.state.wind_ups.take(source).expect("it was just listed");
            reports.push(self.activate(world, cast, list.as_deref(), Stage::EndOfWindUp));
        }
    }

    #[inline(always)]
    pub(crate) fn attempt<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        (cast, list): (&Cast, Option<&[Entity]>),
        precheck: &Precheck,
        stage: Stage,
    ) -> Result<Success, Failure<'a>> {
        let compiled = validate(&self.context, columns, cast, precheck)?;
        if !precheck.is_simple || list.is_some() {
            return self.commit_complex(columns, (cast, list), precheck, compiled, stage);
        }
        self.pay(columns, cast, compiled);
        if !cast.deferred {
            self.apply_to_target(columns, Effects { cast, compiled, scale: None, on_source: true });
        }
        self.clear_journal::<M>();
        columns.abilities.write(cast.source, |granted| {
            _ = granted.spend(cast.ability, &compiled.limits, self.context.now)
        });
        Ok(Success::Activated(self.fire(columns, cast, compiled, precheck, CastScale::NONE)))
    }

    /// The same steps as for a [simple](Precheck::is_simple) cast, with a wind-up before them, victims and a scale.
    #[inline(never)]
    fn commit_complex<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        (cast, list): (&Cast, Option<&[Entity]>),
        precheck: &Precheck,
        compiled: &CompiledAbility,
        stage: Stage,
    ) -> Result<Success, Failure<'a>> {
        // An attribute of the game's own may have changed the source's scale since the precheck.
        let scale = cast.scale().times(CastScale::of(columns.world, cast.source));
        let scale = scale.ok_or(Failure::Failed(Outcome::InvalidSource, Some(Cause::BadData)))?;
        if stage == Stage::Start && compiled.wind_up > Span::ZERO {
            self.state.wind_ups.check_free(cast.source)?;
            let ends = self.context.now.after(compiled.wind_up.at_rate(scale.rate));
            self.state.wind_ups.start(WindUp { cast: *cast, list: list.map(Box::from), ends });
            return Ok(Success::WindingUp);
        }
        self.pay(columns, cast, compiled);
        let effects = Effects { cast, compiled, scale: Some(scale), on_source: true };
        let hits_victims = !cast.deferred && has_victims(cast, compiled, list);
        if hits_victims {
            self.find_victims(columns, (cast, list), compiled, precheck.side);
            self.apply_to_victims(columns, effects);
        } else if !cast.deferred {
            self.apply_to_target(columns, effects);
        }
        self.clear_journal::<M>();
        columns.abilities.write(cast.source, |granted| {
            self.start_cooldowns(granted, cast.ability, &compiled.limits, scale)
        });
        if let Some(ticket) = self.fire(columns, cast, compiled, precheck, scale) {
            self.state.tickets.attach(ticket, Payload { scale, list: list.map(Box::from) });
            return Ok(Success::Activated(Some(ticket)));
        }
        if !hits_victims {
            return Ok(Success::Activated(None));
        }
        self.state.victims.retain(|victim| is_visible(columns.world, *victim, precheck.side));
        Ok(Success::Hit(self.state.victims.as_slice().into()))
    }

    #[inline(always)]
    fn pay<M: Mode>(&mut self, columns: &mut MutableColumns<'_, M>, cast: &Cast, compiled: &CompiledAbility) {
        for (attribute, amount) in &compiled.costs {
            self.add(columns, cast.source, *attribute, -amount);
        }
    }

    /// Spends a charge too.
    fn start_cooldowns(
        &self,
        granted: &mut Abilities,
        ability: AbilityId,
        limits: &UseLimits,
        scale: CastScale,
    ) {
        let (now, cooldown) = (self.context.now, limits.cooldown.at_rate(scale.rate));
        // A whole cooldown that is carried over would allow a second cast at once.
        let is_carried = |end: &Time| {
            self.state.previous_update.is_some_and(|before| !before.has_reached(*end))
                && !now.has_reached(end.after(cooldown))
        };
        let last_end = granted.get(ability).map(|grant| grant.cooldown_ends);
        let start = last_end.filter(|end| limits.is_steady && is_carried(end)).unwrap_or(now);
        if let Some(grant) = granted.spend(ability, limits, now) {
            grant.cooldown_ends = start.after(cooldown);
        }
        let Some((group, span)) = limits.shared_cooldown else { return };
        for grant in &mut granted.0 {
            let shared =
                self.context.registry.get(grant.ability).and_then(|other| other.limits.shared_cooldown);
            if shared.is_some_and(|(other, _)| other == group) {
                grant.cooldown_ends = grant.cooldown_ends.max(start.after(span.at_rate(scale.rate)));
            }
        }
    }

    /// Settles the claim of the slot that fires, and issues a deferred cast's ticket.
    #[inline(always)]
    fn fire(
        &mut self,
        columns: &mut MutableColumns<'_, impl Mode>,
        cast: &Cast,
        compiled: &CompiledAbility,
        &Precheck { slot, side, .. }: &Precheck,
        scale: CastScale,
    ) -> Option<Ticket> {
        let claim = slot.and_then(|slot| {
            self.end_or_launch_claim(columns, cast, Shooter { entity: cast.source, slot, side }, scale)
        });
        cast.deferred.then(|| {
            let expires = self.context.now.after(compiled.ticket_duration);
            self.state.tickets.issue(Pending { cast: *cast, side, claim, expires })
        })
    }

    /// A slot that fired at its own target hands its claim to the shot, or ends it if the effects were instant.
    #[inline(never)]
    fn end_or_launch_claim(
        &mut self,
        columns: &mut MutableColumns<'_, impl Mode>,
        cast: &Cast,
        shooter: Shooter,
        scale: CastScale,
    ) -> Option<ClaimId> {
        let (rulebook, now) = (self.context.rulebook, self.context.now);
        columns.selectors.write(cast.source, |selector| {
            let slot =
                selector.slot_mut(shooter.slot.into()).filter(|slot| slot.target == Some(cast.target))?;
            if cast.deferred {
                return self.in_flight.launch(shooter, (slot, scale), rulebook, now);
            }
            if rulebook.plan(slot.profile)?.claims?.kind != ClaimKind::Slots {
                slot.release_claim();
            }
            None
        })?
    }
}
