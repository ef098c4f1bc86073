use std::ops::Range;

use hecs::{Entity, World};

use super::committer::Committer;
use super::effects::Effects;
use super::runs::{Job, for_each_run};
use super::tickets::Pending;
use super::victims::has_victims;
use crate::ability::{Cause, CompiledAbility, Landing, Mode, MutableColumns, Recipient, Ticket};
use crate::world::is_visible;

impl Committer<'_> {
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
                context.area_needs_world(compiled)
                    || compiled.has_custom_attribute
                    || compiled.source.gains_tags
                    || compiled.target.gains_tags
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

    fn land_at<M: Mode>(&mut self, columns: &mut MutableColumns<'_, M>, index: usize) -> Landing {
        let Some((pending @ Pending { cast, side, .. }, payload)) =
            self.state.tickets.close(index, self.in_flight)
        else {
            return Landing::Closed;
        };
        let Some(compiled) = self.context.registry.get(cast.ability) else {
            return Landing::Missed(Cause::UnknownAbility);
        };
        let list = payload.as_ref().and_then(|payload| payload.list.as_deref());
        if let Some(cause) = miss(columns, &pending, compiled, list) {
            return Landing::Missed(cause);
        }
        let on_source = compiled.effects.iter().any(|effect| effect.on == Recipient::Source)
            && columns.world.contains(cast.source)
            && match columns.health_status(cast.source).unfit_for(&compiled.source) {
                Some(cause @ Cause::ReadOnlyHealth) => return Landing::Missed(cause),
                unfit => unfit.is_none(),
            };
        let effects = Effects {
            cast: &cast,
            compiled,
            scale: payload.as_ref().map(|payload| payload.scale),
            on_source,
        };
        if has_victims(&cast, compiled, list) {
            self.find_victims(columns, (&cast, list), compiled, side);
            self.apply_to_victims(columns, effects);
        } else {
            self.apply_to_target(columns, effects);
        }
        self.clear_journal::<M>();
        Landing::Hit
    }
}

/// Why its target makes a shot miss. A point and a list need no target, and an area only one that is still there.
#[inline(always)]
fn miss(
    columns: &mut MutableColumns<'_, impl Mode>,
    Pending { cast, side, .. }: &Pending,
    compiled: &CompiledAbility,
    list: Option<&[Entity]>,
) -> Option<Cause> {
    if cast.point().is_some() || list.is_some() {
        return None;
    }
    let needs_no_sight =
        compiled.authored.land_unseen || compiled.area.is_some() && cast.target == cast.source;
    if !(is_visible(columns.world, cast.target, *side)
        || needs_no_sight && columns.world.contains(cast.target))
    {
        return Some(Cause::Gone);
    }
    columns.health_status(cast.target).unfit_for(&compiled.target).filter(|_| compiled.area.is_none())
}

struct Landings<'a, 'l> {
    committer: &'a mut Committer<'l>,
    hits: usize,
}

impl Job for Landings<'_, '_> {
    fn run<M: Mode>(&mut self, columns: &mut MutableColumns<'_, M>, indices: Range<usize>) {
        self.hits += indices.filter(|index| self.committer.land_at(columns, *index) == Landing::Hit).count();
    }
}
