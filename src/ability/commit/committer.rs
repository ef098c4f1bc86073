//! Commits casts and lands tickets, each wholly or not at all.
//!
//! The game's own code runs inside a commit, to read and write its resources and health, and may panic. So where
//! it can, each change is journalled before it is made, and the steps that cannot fail come last.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use hecs::{Entity, World};

use super::events::{EffectChange, EffectEvent};
use super::runs::{Job, for_each_run};
use super::tickets::{Pending, Tickets};
use crate::ability::access::{Mode, MutableColumn, PerAccess};
use crate::ability::attribute::Attribute;
use crate::ability::authoring::compiled::CompiledAbility;
use crate::ability::authoring::effect::{Operation, Recipient, TagId};
use crate::ability::cast::Cast;
use crate::ability::check::precheck::{Precheck, Prechecker};
use crate::ability::check::validate::{ValidCast, validate};
use crate::ability::columns::{MutableColumns, OldValue};
use crate::ability::context::Context;
use crate::ability::report::{CastReport, Cause, Failure, Landing, Ticket};
use crate::rules::claims::ClaimKind;
use crate::select::in_flight::{ClaimId, InFlight, Shooter};
use crate::world::components::is_visible;

/// What commits store outside the world.
#[derive(Default)]
pub(crate) struct CommitState {
    pub tickets: Tickets,
    /// Since the last update.
    pub events: Vec<EffectEvent>,
    /// The changes of the commit under way, as the old values to restore.
    journal: Vec<Undo>,
    /// How many events the commit under way has added.
    journalled_events: usize,
    /// Reused by [`Committer::land_all`].
    needs_world: Vec<bool>,
}

enum Undo {
    Value(OldValue),
    Tag { entity: Entity, tag: TagId, present: bool },
}

pub(crate) struct Committer<'a> {
    pub context: Context<'a>,
    pub state: &'a mut CommitState,
    pub in_flight: &'a mut InFlight,
}

impl<'a> Committer<'a> {
    /// Forgets the events of the last tick, and closes the tickets that have expired.
    pub fn begin_tick(&mut self) {
        self.state.events.clear();
        self.state.tickets.expire(self.context.now, self.in_flight);
    }

    pub fn activate(&mut self, world: &mut World, cast: Cast) -> CastReport {
        let precheck = Prechecker::single(self.context, world).check(&cast);
        CastReport::new(
            cast,
            self.commit_one(world, |committer, columns| committer.attempt(columns, &cast, &precheck)),
        )
    }

    pub fn land(&mut self, world: &mut World, ticket: Ticket) -> Landing {
        let index = self.state.tickets.index_of(ticket);
        index.map_or(Landing::Closed, |index| {
            self.commit_one(world, |committer, columns| committer.land_at(columns, index))
        })
    }

    /// Returns how many hit.
    pub fn land_all(&mut self, world: &mut World) -> usize {
        let Self { context, .. } = *self;
        let mut needs_world = std::mem::take(&mut self.state.needs_world);
        needs_world.clear();
        needs_world.extend(self.state.tickets.entries().map(|pending| {
            let compiled = pending.and_then(|pending| context.registry.get(pending.cast.ability));
            compiled.is_some_and(|compiled| {
                compiled.has_custom_attribute || compiled.source.gains_tags || compiled.target.gains_tags
            })
        }));
        let hits = self.with_rollback(world, |committer, world| {
            let mut landings = Landings { committer, hits: 0 };
            for_each_run(context, world, needs_world.len(), |index| needs_world[index], &mut landings);
            landings.hits
        });
        self.state.needs_world = needs_world;
        hits
    }

    /// Returns whether the ticket was open.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        let tickets = &mut self.state.tickets;
        tickets.index_of(ticket).and_then(|index| tickets.close(index, self.in_flight)).is_some()
    }

    /// Runs one commit.
    fn commit_one<R>(
        &mut self,
        world: &mut World,
        work: impl FnOnce(&mut Self, &mut MutableColumns<'_, PerAccess>) -> R,
    ) -> R {
        self.with_rollback(world, |committer, world| {
            MutableColumns::scope(committer.context, world, |columns| work(committer, columns))
        })
    }

    /// Runs commits. If one panics, it is rolled back before the panic resumes.
    pub(crate) fn with_rollback<R>(
        &mut self,
        world: &mut World,
        work: impl FnOnce(&mut Self, &mut World) -> R,
    ) -> R {
        let panic = match catch_unwind(AssertUnwindSafe(|| work(self, world))) {
            Ok(result) => return result,
            Err(panic) => panic,
        };
        let CommitState { events, journal, journalled_events, .. } = self.state;
        events.truncate(events.len() - std::mem::take(journalled_events));
        let mut columns = MutableColumns::per_access(self.context, world);
        while let Some(undo) = journal.pop() {
            // The setter that panicked may do so again, which must not stop the rest of the rollback.
            _ = catch_unwind(AssertUnwindSafe(|| match undo {
                Undo::Value(old) => columns.restore(old),
                Undo::Tag { entity, tag, present } => _ = columns.set_tag(entity, tag, present),
            }));
        }
        resume_unwind(panic)
    }

    /// Validates a cast, and commits it if it passes.
    #[inline(always)]
    pub(crate) fn attempt<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        cast: &Cast,
        precheck: &Precheck,
    ) -> Result<Option<Ticket>, Failure<'a>> {
        let ValidCast { compiled, grant } = validate(&self.context, columns, cast, precheck)?;
        for (attribute, amount) in &compiled.costs {
            self.add(columns, cast.source, *attribute, -amount);
        }
        if !cast.deferred {
            self.apply_effects(columns, cast, compiled, true);
        }
        self.clear_journal::<M>();

        columns.abilities.write(cast.source, |abilities| abilities.put(grant));
        let claim = precheck.slot.and_then(|slot| {
            self.end_or_launch_claim(
                columns,
                cast,
                Shooter { entity: cast.source, slot, side: precheck.side },
            )
        });
        Ok(cast.deferred.then(|| {
            let expires = self.context.now.after(compiled.ticket_duration);
            self.state.tickets.issue(Pending { cast: *cast, side: precheck.side, claim, expires })
        }))
    }

    fn land_at<M: Mode>(&mut self, columns: &mut MutableColumns<'_, M>, index: usize) -> Landing {
        let Some(Pending { cast, side, .. }) = self.state.tickets.close(index, self.in_flight) else {
            return Landing::Closed;
        };
        let Some(compiled) = self.context.registry.get(cast.ability) else {
            return Landing::Missed(Cause::UnknownAbility);
        };
        if !is_visible(columns.world, cast.target, side) {
            return Landing::Missed(Cause::Gone);
        }
        if let Some(cause) = columns.health_status(cast.target).unfit_for(&compiled.target) {
            return Landing::Missed(cause);
        }
        let on_source = compiled.effects.iter().any(|effect| effect.on == Recipient::Source)
            && columns.world.contains(cast.source)
            && match columns.health_status(cast.source).unfit_for(&compiled.source) {
                Some(cause @ Cause::ReadOnlyHealth) => return Landing::Missed(cause),
                unfit => unfit.is_none(),
            };
        self.apply_effects(columns, &cast, compiled, on_source);
        self.clear_journal::<M>();
        Landing::Hit
    }

    /// It must be the last step of a commit that can panic.
    #[inline(always)]
    fn apply_effects<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        cast: &Cast,
        compiled: &CompiledAbility,
        on_source: bool,
    ) {
        let mut hurt = false;
        for effect in &compiled.effects {
            let entity = match effect.on {
                Recipient::Target => cast.target,
                Recipient::Source if on_source => cast.source,
                Recipient::Source => continue,
            };
            let change = match effect.operation {
                Operation::Add(attribute, add) => {
                    let Some([before, after]) = self.add(columns, entity, attribute, add) else { continue };
                    EffectChange::Attribute { attribute: attribute.id, add, before, after }
                }
                Operation::Tag { tag, present } => {
                    if !columns.set_tag(entity, tag, present) {
                        continue;
                    }
                    self.journal::<M>(Undo::Tag { entity, tag, present: !present });
                    if present { EffectChange::TagAdded(tag) } else { EffectChange::TagRemoved(tag) }
                }
            };
            let event = EffectEvent { source: cast.source, ability: cast.ability, entity, change };
            hurt |= event.is_attack();
            self.state.events.push(event);
            if M::RUNS_GAME_CODE {
                self.state.journalled_events += 1;
            }
        }
        if hurt {
            columns.selectors.write(cast.target, |selector| selector.set_last_attacker(Some(cast.source)));
        }
    }

    /// Returns the values before and after, if the entity has the attribute.
    #[inline(always)]
    fn add<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        entity: Entity,
        attribute: Attribute,
        amount: f32,
    ) -> Option<[f32; 2]> {
        columns.add(entity, attribute, amount, |before| self.journal::<M>(Undo::Value(before)))
    }

    #[inline(always)]
    fn journal<M: Mode>(&mut self, undo: Undo) {
        if M::RUNS_GAME_CODE {
            self.state.journal.push(undo);
        }
    }

    /// Ends the part of a commit that can be rolled back.
    #[inline(always)]
    fn clear_journal<M: Mode>(&mut self) {
        if M::RUNS_GAME_CODE {
            self.state.journal.clear();
            self.state.journalled_events = 0;
        }
    }

    /// A slot that fired at its own target hands its claim to the shot, or ends it if the effects were instant.
    #[inline(never)]
    fn end_or_launch_claim(
        &mut self,
        columns: &mut MutableColumns<'_, impl Mode>,
        cast: &Cast,
        shooter: Shooter,
    ) -> Option<ClaimId> {
        let Context { rulebook, now, .. } = self.context;
        columns.selectors.write(cast.source, |selector| {
            let slot =
                selector.slot_mut(shooter.slot.into()).filter(|slot| slot.target == Some(cast.target))?;
            if cast.deferred {
                return self.in_flight.launch(shooter, slot, rulebook, now);
            }
            if rulebook.plan(slot.profile)?.claims?.kind != ClaimKind::Slots {
                slot.release_claim();
            }
            None
        })?
    }
}

/// Lands the tickets at a range of indices.
struct Landings<'a, 'l> {
    committer: &'a mut Committer<'l>,
    hits: usize,
}

impl Job for Landings<'_, '_> {
    fn run<M: Mode>(&mut self, columns: &mut MutableColumns<'_, M>, indices: Range<usize>) {
        self.hits += indices.filter(|index| self.committer.land_at(columns, *index) == Landing::Hit).count();
    }
}
