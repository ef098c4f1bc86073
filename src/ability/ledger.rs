//! Commits casts and lands tickets, each wholly or not at all.
//!
//! The game's own code runs inside a commit, to read and write its resources and health, and may panic. So where
//! it can, each change is noted before it is made, and the steps that cannot fail come last.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use hecs::{Entity, World};

use super::Context;
use super::access::{Column, Loose, Mode};
use super::attribute::{Attribute, AttributeId};
use super::cast::Cast;
use super::effect::{Deed, EffectChange, EffectEvent, Recipient, TagId};
use super::judge::Pass;
use super::report::{CastReport, Cause, Denial};
use super::rule::Rule;
use super::runs::{Job, serve};
use super::stores::{Reading, Stores};
use super::survey::{Survey, Surveyor};
use super::tickets::{Landing, Pending, Ticket, Tickets};
use crate::rules::claims::ClaimKind;
use crate::select::in_flight::{ClaimId, InFlight, Shooter};
use crate::world::components::SeenBy;

/// What commits leave behind, outside the world.
#[derive(Default)]
pub(crate) struct Records {
    pub tickets: Tickets,
    /// Since the last update.
    pub events: Vec<EffectEvent>,
    /// The changes of the commit under way, as they were before.
    journal: Vec<Undo>,
    /// How many events the commit under way has added.
    unsettled_events: usize,
    /// Reused by [`Ledger::land_all`].
    needs_world: Vec<bool>,
}

enum Undo {
    Value(Reading),
    Tag { entity: Entity, tag: TagId, present: bool },
}

pub(crate) struct Ledger<'a> {
    pub context: Context<'a>,
    pub records: &'a mut Records,
    pub in_flight: &'a mut InFlight,
}

impl<'a> Ledger<'a> {
    /// Forgets the events of the last tick, and closes the tickets that have expired.
    pub fn begin_tick(&mut self) {
        self.records.events.clear();
        self.records.tickets.expire(self.context.now, self.in_flight);
    }

    pub fn activate(&mut self, world: &mut World, cast: Cast) -> CastReport {
        let survey = Surveyor::loose(self.context, world).survey(&cast);
        CastReport::new(cast, self.alone(world, |ledger, stores| ledger.attempt(stores, &cast, &survey)))
    }

    pub fn land(&mut self, world: &mut World, ticket: Ticket) -> Landing {
        let place = self.records.tickets.place_of(ticket);
        place.map_or(Landing::Closed, |place| {
            self.alone(world, |ledger, stores| ledger.land_at(stores, place))
        })
    }

    /// Returns how many hit.
    pub fn land_all(&mut self, world: &mut World) -> usize {
        let Self { context, .. } = *self;
        let mut needs_world = std::mem::take(&mut self.records.needs_world);
        needs_world.clear();
        needs_world.extend(self.records.tickets.places().map(|pending| {
            let rule = pending.and_then(|pending| context.book.rule(pending.cast.ability));
            rule.is_some_and(|rule| {
                rule.has_custom_attribute || rule.source.gains_tags || rule.target.gains_tags
            })
        }));
        let hits = self.guarded(world, |ledger, world| {
            let mut landings = Landings { ledger, hits: 0 };
            serve(context, world, needs_world.len(), |place| needs_world[place], &mut landings);
            landings.hits
        });
        self.records.needs_world = needs_world;
        hits
    }

    /// Returns whether the ticket was open.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        let tickets = &mut self.records.tickets;
        tickets.place_of(ticket).and_then(|place| tickets.close(place, self.in_flight)).is_some()
    }

    /// Runs one commit.
    fn alone<R>(
        &mut self,
        world: &mut World,
        work: impl FnOnce(&mut Self, &mut Stores<'_, Loose>) -> R,
    ) -> R {
        self.guarded(world, |ledger, world| {
            Stores::scope(ledger.context, world, |stores| work(ledger, stores))
        })
    }

    /// Runs commits. If one panics, it is taken back before the panic goes on.
    pub(super) fn guarded<R>(
        &mut self,
        world: &mut World,
        work: impl FnOnce(&mut Self, &mut World) -> R,
    ) -> R {
        let panic = match catch_unwind(AssertUnwindSafe(|| work(self, world))) {
            Ok(result) => return result,
            Err(panic) => panic,
        };
        let Records { events, journal, unsettled_events, .. } = self.records;
        events.truncate(events.len() - std::mem::take(unsettled_events));
        let mut stores = Stores::loose(self.context, world);
        while let Some(undo) = journal.pop() {
            // The setter that panicked may do so again, which must not keep the others from their refund.
            _ = catch_unwind(AssertUnwindSafe(|| match undo {
                Undo::Value(reading) => stores.restore(reading),
                Undo::Tag { entity, tag, present } => _ = stores.set_tag(entity, tag, present),
            }));
        }
        resume_unwind(panic)
    }

    /// Judges a cast, and commits it if it passes.
    #[inline(always)]
    pub(super) fn attempt<M: Mode>(
        &mut self,
        stores: &mut Stores<'_, M>,
        cast: &Cast,
        survey: &Survey,
    ) -> Result<Option<Ticket>, Denial<'a>> {
        let Pass { rule, grant } = self.context.judge(stores, cast, survey)?;
        for (attribute, amount) in &rule.costs {
            self.add(stores, cast.source, *attribute, -amount);
        }
        if !cast.deferred {
            self.apply_effects(stores, cast, rule, true);
        }
        self.settle::<M>();

        stores.abilities.write(cast.source, |abilities| abilities.put(grant));
        let claim = survey.slot.and_then(|slot| {
            self.spend_claim(stores, cast, Shooter { entity: cast.source, slot, side: survey.side })
        });
        Ok(cast.deferred.then(|| {
            let expires = self.context.now.after(rule.ticket_life);
            self.records.tickets.issue(Pending { cast: *cast, side: survey.side, claim, expires })
        }))
    }

    fn land_at<M: Mode>(&mut self, stores: &mut Stores<'_, M>, place: usize) -> Landing {
        let Some(Pending { cast, side, .. }) = self.records.tickets.close(place, self.in_flight) else {
            return Landing::Closed;
        };
        let Some(rule) = self.context.book.rule(cast.ability) else {
            return Landing::Missed(Cause::UnknownAbility);
        };
        let target = stores.world.entity(cast.target);
        if !target.is_ok_and(|target| target.get::<&SeenBy>().is_none_or(|seen_by| side.sees(seen_by.0))) {
            return Landing::Missed(Cause::Gone);
        }
        if let Some(cause) = stores.vitality(cast.target).unfit_for(&rule.target) {
            return Landing::Missed(cause);
        }
        let on_source = rule.actions.iter().any(|action| action.on == Recipient::Source)
            && stores.world.contains(cast.source)
            && match stores.vitality(cast.source).unfit_for(&rule.source) {
                Some(cause @ Cause::ReadOnlyHealth) => return Landing::Missed(cause),
                unfit => unfit.is_none(),
            };
        self.apply_effects(stores, &cast, rule, on_source);
        self.settle::<M>();
        Landing::Hit
    }

    /// It must be the last step of a commit that can panic.
    #[inline(always)]
    fn apply_effects<M: Mode>(
        &mut self,
        stores: &mut Stores<'_, M>,
        cast: &Cast,
        rule: &Rule,
        on_source: bool,
    ) {
        let mut hurt = false;
        for action in &rule.actions {
            let entity = match action.on {
                Recipient::Target => cast.target,
                Recipient::Source if on_source => cast.source,
                Recipient::Source => continue,
            };
            let change = match action.deed {
                Deed::Add(attribute, add) => {
                    let Some([before, after]) = self.add(stores, entity, attribute, add) else { continue };
                    hurt |= add < 0.0 && entity != cast.source && attribute.id == AttributeId::HEALTH;
                    EffectChange::Attribute { attribute: attribute.id, add, before, after }
                }
                Deed::Tag { tag, present } => {
                    if !stores.set_tag(entity, tag, present) {
                        continue;
                    }
                    self.note::<M>(Undo::Tag { entity, tag, present: !present });
                    if present { EffectChange::TagAdded(tag) } else { EffectChange::TagRemoved(tag) }
                }
            };
            self.records.events.push(EffectEvent {
                source: cast.source,
                ability: cast.ability,
                entity,
                change,
            });
            if M::RUNS_GAME_CODE {
                self.records.unsettled_events += 1;
            }
        }
        if hurt {
            stores.selectors.write(cast.target, |selector| selector.set_last_attacker(Some(cast.source)));
        }
    }

    /// Returns the values before and after, if the entity has the attribute.
    #[inline(always)]
    fn add<M: Mode>(
        &mut self,
        stores: &mut Stores<'_, M>,
        entity: Entity,
        attribute: Attribute,
        amount: f32,
    ) -> Option<[f32; 2]> {
        stores.add(entity, attribute, amount, |before| self.note::<M>(Undo::Value(before)))
    }

    #[inline(always)]
    fn note<M: Mode>(&mut self, undo: Undo) {
        if M::RUNS_GAME_CODE {
            self.records.journal.push(undo);
        }
    }

    /// From here on, the commit is not taken back.
    #[inline(always)]
    fn settle<M: Mode>(&mut self) {
        if M::RUNS_GAME_CODE {
            self.records.journal.clear();
            self.records.unsettled_events = 0;
        }
    }

    /// A slot that fired at its own target hands its claim to the shot, or ends it if the effects were instant.
    #[inline(never)]
    fn spend_claim(
        &mut self,
        stores: &mut Stores<'_, impl Mode>,
        cast: &Cast,
        shooter: Shooter,
    ) -> Option<ClaimId> {
        let Context { rulebook, now, .. } = self.context;
        stores.selectors.write(cast.source, |selector| {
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

/// Lands the tickets at a range of places.
struct Landings<'a, 'l> {
    ledger: &'a mut Ledger<'l>,
    hits: usize,
}

impl Job for Landings<'_, '_> {
    fn run<M: Mode>(&mut self, stores: &mut Stores<'_, M>, places: Range<usize>) {
        self.hits += places.filter(|place| self.ledger.land_at(stores, *place) == Landing::Hit).count();
    }
}
