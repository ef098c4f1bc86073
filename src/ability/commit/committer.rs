//! Makes each commit of a cast, and each landing, happen wholly or not at all.
//!
//! The game's own code runs inside a commit, to read and write its resources and health, and may panic. So where
//! it can, each change is journalled before it is made, and the steps that cannot fail come last.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use hecs::{Entity, World};

use super::events::EffectEvent;
use super::tickets::Tickets;
use super::timed_tags::{Entry, TimedTags};
use crate::ability::{Attribute, Context, Mode, MutableColumns, OldValue, PerAccess, TagId, WindUps};
use crate::base::Time;
use crate::select::InFlight;

#[derive(Default)]
pub(crate) struct CommitState {
    pub tickets: Tickets,
    pub wind_ups: WindUps,
    pub timed_tags: TimedTags,
    /// The time before the last update's step, if any ability has a steady rate.
    pub previous_update: Option<Time>,
    /// Since the last update.
    pub events: Vec<EffectEvent>,
    /// Whether an event may have killed or revived since this was last cleared.
    pub may_have_deaths: bool,
    /// The changes of the commit under way, as the old values to restore.
    journal: Vec<Undo>,
    /// How many events the commit under way has added.
    pub(super) journalled_events: usize,
    /// Those of the commit under way, and the distances and rows that its area has found.
    pub(super) victims: Vec<Entity>,
    pub(super) hits: Vec<(f32, u32)>,
    /// Reused by [`Committer::land_all`].
    pub(super) needs_world: Vec<bool>,
}

pub(super) enum Undo {
    Value(OldValue),
    Tag { entity: Entity, tag: TagId, present: bool },
    Timer { entity: Entity, tag: TagId, timer: Option<Entry> },
}

pub(crate) struct Committer<'a> {
    pub context: Context<'a>,
    pub state: &'a mut CommitState,
    pub in_flight: &'a mut InFlight,
}

impl Committer<'_> {
    pub fn begin_tick(&mut self, world: &mut World, before: Time) {
        self.state.events.clear();
        self.state.previous_update = self.context.registry.has_steady_rate.then_some(before);
        self.state.tickets.expire(self.context.now, self.in_flight);
        self.end_timed_tags(world);
    }

    pub(super) fn commit_one<R>(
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
        let CommitState { events, journal, journalled_events, timed_tags, .. } = self.state;
        events.truncate(events.len() - std::mem::take(journalled_events));
        let mut columns = MutableColumns::per_access(self.context, world);
        while let Some(undo) = journal.pop() {
            // The setter that panicked may do so again, which must not stop the rest of the rollback.
            _ = catch_unwind(AssertUnwindSafe(|| match undo {
                Undo::Value(old) => columns.restore(old),
                Undo::Tag { entity, tag, present } => _ = columns.set_tag(entity, tag, present),
                Undo::Timer { entity, tag, timer } => {
                    timed_tags.take(entity, tag);
                    timer.into_iter().for_each(|timer| timed_tags.put(timer));
                }
            }));
        }
        resume_unwind(panic)
    }

    /// Returns the values before and after, if the entity has the attribute.
    #[inline(always)]
    pub(super) fn add<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        entity: Entity,
        attribute: Attribute,
        amount: f32,
    ) -> Option<[f32; 2]> {
        columns.add(entity, attribute, amount, |before| self.journal::<M>(Undo::Value(before)))
    }

    #[inline(always)]
    pub(super) fn journal<M: Mode>(&mut self, undo: Undo) {
        if M::RUNS_GAME_CODE {
            self.state.journal.push(undo);
        }
    }

    /// Ends the part of a commit that can be rolled back.
    #[inline(always)]
    pub(super) fn clear_journal<M: Mode>(&mut self) {
        if M::RUNS_GAME_CODE {
            self.state.journal.clear();
            self.state.journalled_events = 0;
        }
    }
}
