//! The two passes over every shooter: readiness before selection, and automatic fire in a batch.
//!
//! Both walk archetype columns. A short inline test settles most shooters that have one trigger, and only the rest
//! take the full check, out of line. They run in parallel unless that check runs the game's code, since threads
//! would contend for its borrows.

use std::ops::Deref;
use std::slice::from_ref;
use std::sync::{Mutex, PoisonError};

use hecs::{Batch, Entity, Query, With, World};
use smallvec::SmallVec;

use crate::ability::attribute::{Attribute, AttributeId};
use crate::ability::cast::Cast;
use crate::ability::columns::MutableColumns;
use crate::ability::components::{Abilities, Attributes, AutoFire, Trigger};
use crate::ability::context::Context;
use crate::ability::grant::Grant;
use crate::base::name::NameSet;
use crate::base::prefetch::{prefetch, prefetch_later};
use crate::rules::gate::AbilityId;
use crate::select::selector::Selector;
use crate::select::slot::Slot;
use crate::world::components::{Health, Tags};

/// The shooters that a thread takes at a time.
const CHUNK: usize = 2048;
/// How many shooters ahead their lists are fetched.
const AHEAD: usize = 32;
/// The shooters that count as one item of work for the threads, in an update, which already runs in the pool.
const READINESS_PER_ITEM: usize = 2;
/// The same in a batch, which starts on the caller's thread and so must also pay for a round trip to the pool.
const AUTO_FIRE_PER_ITEM: usize = 16;
const NEVER_PARALLEL: usize = usize::MAX;

/// What the inline tests read. `S` borrows the selector.
type HotQuery<'a, S> = (&'a AutoFire, Option<&'a Abilities>, S);
/// What the full check reads.
type FullQuery<'a> = (
    Entity,
    &'a AutoFire,
    Option<&'a Abilities>,
    Option<&'a Tags>,
    Option<&'a Attributes>,
    Option<&'a Health>,
);

/// Reads the [`FullQuery`] of only some rows of a chunk, since the compiler would not skip its unused loads.
struct FullRows<'a> {
    rows: Batch<'a, With<FullQuery<'static>, &'static Selector>>,
    next: usize,
}

impl<'a> FullRows<'a> {
    /// Each index must be above the last. `auto_fire` is the component that the [`HotQuery`] found there.
    #[inline]
    fn at(&mut self, index: usize, auto_fire: &AutoFire) -> ShooterRow<'a> {
        let skipped = index - std::mem::replace(&mut self.next, index + 1);
        // hecs does not promise two queries one order. The component's address identifies the entity.
        let row = self.rows.nth(skipped).filter(|row| std::ptr::eq(row.1, auto_fire));
        ShooterRow::of(row.expect("hecs visited two queries in different orders, which is not supported"))
    }
}

/// The slots whose readiness has changed, while they cannot yet be written. Kept for its buffer.
#[derive(Default)]
pub(crate) struct Readiness(Vec<(Entity, u8, bool)>);

impl Readiness {
    /// Tells each firing slot whether any of its abilities is ready.
    pub fn update(&mut self, context: &Context<'_>, world: &mut World) {
        if context.registry.is_empty() {
            return;
        }
        profiling::scope!("swarmlock::readiness");
        if reads_game_attributes(context) {
            return self.update_in_two_passes(context, world);
        }
        for_chunks::<&mut Selector>(context, world, READINESS_PER_ITEM, |chunk, mut full| {
            for (index, (auto_fire, abilities, selector)) in fetched_ahead(chunk).enumerate() {
                if let [trigger] = auto_fire.0.as_slice()
                    && let Some(ready) = ready_by_cooldown(context, abilities, trigger.ability)
                {
                    set_ready(selector, trigger.slot, ready);
                } else {
                    full.at(index, auto_fire)
                        .for_each_slot(context, world, |number, ready| set_ready(selector, number, ready));
                }
            }
        });
    }

    /// The game's code may read any selector, or panic, so none is written until all are known.
    fn update_in_two_passes(&mut self, context: &Context<'_>, world: &mut World) {
        self.0.clear();
        for (row @ (entity, ..), selector) in &mut world.query::<(FullQuery<'_>, &Selector)>() {
            ShooterRow::of(row).for_each_slot(context, world, |number, ready| {
                if selector.slot(number.into()).is_some_and(|slot| slot.ready != ready) {
                    self.0.push((entity, number, ready));
                }
            });
        }
        for &(entity, number, ready) in &self.0 {
            if let Ok(selector) = world.query_one_mut::<&mut Selector>(entity) {
                set_ready(selector, number, ready);
            }
        }
    }
}

/// Adds a cast for each ready slot that can hit its target, in no fixed order.
pub(super) fn add_auto_fire(context: &Context<'_>, world: &World, casts: &mut Vec<Cast>) {
    if context.registry.is_empty() {
        return;
    }
    profiling::scope!("swarmlock::auto_fire");
    let casts = Mutex::new(casts);
    let per_item = if reads_game_attributes(context) { NEVER_PARALLEL } else { AUTO_FIRE_PER_ITEM };
    for_chunks::<&Selector>(context, world, per_item, |chunk, mut full| {
        let mut found = SmallVec::<[Cast; 64]>::new();
        let flush =
            |found: &[Cast]| casts.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(found);
        for (index, (auto_fire, abilities, selector)) in fetched_ahead(chunk).enumerate() {
            if let [trigger] = auto_fire.0.as_slice()
                && (!selector.slot(trigger.slot.into()).is_some_and(Slot::can_hit)
                    || grant_off_cooldown(context, abilities, trigger.ability).is_none())
            {
                continue;
            }
            full.at(index, auto_fire).for_each_cast(context, world, selector, |cast| {
                if found.len() == found.inline_size() {
                    flush(&found);
                    found.clear();
                }
                found.push(cast);
            });
        }
        flush(&found);
    });
}

/// Calls `work` with each chunk of shooters, in no fixed order. It allocates nothing.
fn for_chunks<S: Query>(
    context: &Context<'_>,
    world: &World,
    rows_per_item: usize,
    work: impl Fn(Batch<'_, HotQuery<'static, S>>, FullRows<'_>) + Sync,
) where
    for<'a> S::Item<'a>: Send,
{
    let (mut hot, mut full) = (world.query::<HotQuery<'_, S>>(), world.query());
    let rows = hot.iter().len();
    let chunks = Mutex::new(hot.iter_batched(CHUNK as u32).zip(full.iter_batched(CHUNK as u32)));
    let next = || chunks.lock().unwrap_or_else(PoisonError::into_inner).next();
    // Each task takes chunks until none is left, so small archetypes share a task.
    let mut tasks = vec![(); rows.div_ceil(CHUNK)];
    context.setup.threads.for_chunks(rows / rows_per_item, &mut tasks, 1, |_, _| {
        while let Some((chunk, rows)) = next() {
            work(chunk, FullRows { rows, next: 0 });
        }
    });
}

/// Takes shooters a few at a time, and fetches the lists of those with several weapons, which lie elsewhere in memory.
#[inline(always)]
fn fetched_ahead<'a, S: Deref<Target = Selector>>(
    mut shooters: impl Iterator<Item = (&'a AutoFire, Option<&'a Abilities>, S)>,
) -> impl Iterator<Item = (&'a AutoFire, Option<&'a Abilities>, S)> {
    let (mut ahead, mut at) = ([const { None }; AHEAD], 0);
    ahead.fill_with(|| shooters.next());
    std::iter::from_fn(move || {
        let later = shooters.next();
        if let Some((auto_fire, abilities, selector)) = &later {
            prefetch_later(from_ref(*auto_fire), AHEAD);
            abilities.iter().for_each(|abilities| prefetch_later(from_ref(*abilities), AHEAD));
            prefetch_later(from_ref::<Selector>(selector), AHEAD);
            if auto_fire.0.len() > 1 {
                prefetch(&auto_fire.0, 0);
                abilities.iter().for_each(|abilities| abilities.prefetch());
                selector.prefetch_others();
            }
        }
        at += 1;
        std::mem::replace(&mut ahead[(at - 1) % AHEAD], later)
    })
}

/// Whether the requirements or costs of any ability read a custom attribute, or health of the game's own type.
fn reads_game_attributes(context: &Context<'_>) -> bool {
    let mut needs =
        context.registry.iter().flat_map(|compiled| compiled.requires.iter().chain(&compiled.costs));
    needs.any(|(attribute, _)| context.is_game_attribute(*attribute))
}

/// Writes only a change, so that an idle selector's cache line stays clean.
#[inline(always)]
fn set_ready(selector: &mut Selector, number: u8, ready: bool) {
    if let Some(slot) = selector.slot_mut(number.into()).filter(|slot| slot.ready != ready) {
        slot.set_ready(ready);
    }
}

#[inline(always)]
fn grant_off_cooldown<'a>(
    context: &Context<'_>,
    abilities: Option<&'a Abilities>,
    ability: AbilityId,
) -> Option<&'a Grant> {
    abilities?.get(ability).filter(|grant| grant.is_off_cooldown(context.now))
}

/// Whether an ability is ready, if its cooldown alone decides that.
#[inline(always)]
fn ready_by_cooldown(
    context: &Context<'_>,
    abilities: Option<&Abilities>,
    ability: AbilityId,
) -> Option<bool> {
    if grant_off_cooldown(context, abilities, ability).is_none() {
        return Some(false);
    }
    context.registry.get(ability)?.needs_only_cooldown.then_some(true)
}

/// An entity with [`AutoFire`], and the components that its readiness depends on.
struct ShooterRow<'a> {
    entity: Entity,
    triggers: &'a [Trigger],
    abilities: Option<&'a Abilities>,
    tags: Option<&'a Tags>,
    attributes: Option<&'a Attributes>,
    health: Option<&'a Health>,
}

impl<'a> ShooterRow<'a> {
    #[inline(always)]
    fn of((entity, auto_fire, abilities, tags, attributes, health): FullQuery<'a>) -> Self {
        Self { entity, triggers: &auto_fire.0, abilities, tags, attributes, health }
    }

    /// Calls `report` with the number of each firing slot, and whether any of its abilities is ready.
    #[inline(never)]
    fn for_each_slot(&self, context: &Context<'_>, world: &World, mut report: impl FnMut(u8, bool)) {
        for triggers in self.triggers.chunk_by(|a, b| a.slot == b.slot) {
            let ready = triggers.iter().any(|trigger| self.is_ready(context, world, trigger.ability));
            report(triggers[0].slot, ready);
        }
    }

    #[inline(never)]
    fn for_each_cast(
        &self,
        context: &Context<'_>,
        world: &World,
        selector: &Selector,
        mut add: impl FnMut(Cast),
    ) {
        for trigger in self.triggers {
            let slot = selector.slot(trigger.slot.into()).filter(|slot| slot.can_hit());
            if let Some(target) = slot.and_then(Slot::target)
                && self.is_ready(context, world, trigger.ability)
            {
                add(trigger.cast(self.entity, target));
            }
        }
    }

    /// Whether it passes the checks that do not depend on a target.
    #[inline(always)]
    fn is_ready(&self, context: &Context<'_>, world: &World, ability: AbilityId) -> bool {
        let Some(grant) = grant_off_cooldown(context, self.abilities, ability) else { return false };
        let Some(compiled) = context.registry.get(ability) else { return false };
        grant.used(&compiled.limits, context.now).is_ok()
            && (compiled.source.tags.as_ref())
                .is_none_or(|wanted| wanted.admits(self.tags.map_or(&NameSet::default(), |tags| &tags.0)))
            && compiled.check_resources(|attribute| self.value(context, world, attribute)).is_ok()
    }

    #[inline(always)]
    fn value(&self, context: &Context<'_>, world: &World, attribute: Attribute) -> Option<f32> {
        if context.is_game_attribute(attribute) {
            game_value(context, world, self.entity, attribute)
        } else if attribute.id == AttributeId::HEALTH {
            Some(self.health?.current)
        } else {
            self.attributes?.value(attribute.id)
        }
    }
}

#[inline(never)]
fn game_value(context: &Context<'_>, world: &World, entity: Entity, attribute: Attribute) -> Option<f32> {
    MutableColumns::per_access(*context, world).value(entity, attribute)
}
