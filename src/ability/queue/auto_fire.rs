//! The two passes over every shooter: readiness before selection, and automatic fire in a batch.
//!
//! Both walk archetype columns, and take apart the shooters with several weapons, whose lists lie elsewhere in memory.
//! They run in parallel unless a check runs the game's code, since threads would contend for its borrows.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use hecs::{Archetype, Entity, World};
use smallvec::SmallVec;

use crate::ability::{
    Abilities, Attribute, AttributeId, Attributes, AutoFire, Cast, CompiledAbility, Context, Grant,
    MutableColumns,
};
use crate::base::{NameSet, Workers, prefetch, prefetch_later};
use crate::rules::AbilityId;
use crate::select::{Selector, Slot};
use crate::space::{GROUP, bits_where, first_bits, set_bits};
use crate::world::{Entities, Health, Tags, archetypes};

/// The shooters that a thread takes at a time.
const CHUNK: usize = 1024;
/// The shooters that count as one item of work in a batch, which must pay for a round trip to the pool.
const AUTO_FIRE_PER_ITEM: usize = 3;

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
        for_archetypes(context, world, shooter_count(world), |shooters, archetype, workers| {
            let Some(mut selectors) = archetype.get::<&mut Selector>() else { return };
            workers.for_stretches(&mut selectors[..], CHUNK, |first, selectors| {
                for (first, group) in (first..).step_by(GROUP).zip(selectors.chunks_mut(GROUP)) {
                    shooters.update_group(first, group);
                }
            });
        });
    }

    /// The game's code may read any selector, or panic, so none is written until all are known.
    fn update_in_two_passes(&mut self, context: &Context<'_>, world: &mut World) {
        self.0.clear();
        let changes = Mutex::new(&mut self.0);
        for_archetypes(context, world, 0, |shooters, archetype, _| {
            let mut changes = changes.lock().unwrap_or_else(PoisonError::into_inner);
            for (at, selector) in archetype.get::<&Selector>().iter().flat_map(|all| all.iter().enumerate()) {
                shooters.for_each_slot(at, |number, ready| {
                    if selector.slot(number.into()).is_some_and(|slot| slot.is_ready() != ready) {
                        changes.push((shooters.entities.at(at), number, ready));
                    }
                });
            }
        });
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
    let items = if reads_game_attributes(context) { 0 } else { shooter_count(world) / AUTO_FIRE_PER_ITEM };
    let flush =
        |found: &[Cast]| casts.lock().unwrap_or_else(PoisonError::into_inner).extend_from_slice(found);
    for_archetypes(context, world, items, |shooters, archetype, workers| {
        let Some(selectors) = archetype.get::<&Selector>() else { return };
        let selectors = &selectors[..];
        workers.for_stretches(0..selectors.len(), CHUNK, |_, chunk| {
            let mut found = SmallVec::<[Cast; 64]>::new();
            for (first, group) in chunk.clone().step_by(GROUP).zip(selectors[chunk].chunks(GROUP)) {
                shooters.fire_group(first, group, &mut |cast| {
                    if found.len() == found.inline_size() {
                        flush(&found);
                        found.clear();
                    }
                    found.push(cast);
                });
            }
            flush(&found);
        });
    });
}

fn has_shooters(archetype: &Archetype) -> bool {
    !archetype.is_empty() && archetype.satisfies::<(&AutoFire, &Selector)>()
}

fn shooter_count(world: &World) -> usize {
    world
        .archetypes()
        .filter(|archetype| has_shooters(archetype))
        .map(|archetype| archetype.len() as usize)
        .sum()
}

/// In parallel, if the shooters count as enough `items` of work.
fn for_archetypes(
    context: &Context<'_>,
    world: &World,
    items: usize,
    visit: impl Fn(&Shooters<'_>, &Archetype, Workers) + Sync,
) {
    let count = world.archetypes().len();
    let visit_some = |numbers: Range<usize>, workers| {
        let some = archetypes(world).skip(numbers.start).take(numbers.len());
        for (archetype, entities) in some.filter(|(archetype, _)| has_shooters(archetype)) {
            let Some(auto_fires) = archetype.get::<&AutoFire>() else { continue };
            let (abilities, tags) = (archetype.get::<&Abilities>(), archetype.get::<&Tags>());
            let (attributes, healths) = (archetype.get::<&Attributes>(), archetype.get::<&Health>());
            let shooters = Shooters {
                context,
                world,
                entities,
                auto_fires: &auto_fires,
                abilities: abilities.as_deref().unwrap_or_default(),
                tags: tags.as_deref().unwrap_or_default(),
                attributes: attributes.as_deref().unwrap_or_default(),
                healths: healths.as_deref().unwrap_or_default(),
            };
            visit(&shooters, archetype, workers);
        }
    };
    context.setup.threads.run(items, |workers| {
        let share = count.div_ceil(workers.parts_for(64));
        workers.for_stretches(0..count, share, |_, numbers| visit_some(numbers, workers));
    });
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
    if let Some(slot) = selector.slot_mut(number.into()).filter(|slot| slot.is_ready() != ready) {
        slot.set_ready(ready);
    }
}

/// The columns of an archetype that readiness depends on. One that it lacks is empty.
struct Shooters<'a> {
    context: &'a Context<'a>,
    world: &'a World,
    entities: Entities<'a>,
    auto_fires: &'a [AutoFire],
    abilities: &'a [Abilities],
    tags: &'a [Tags],
    attributes: &'a [Attributes],
    healths: &'a [Health],
}

impl Shooters<'_> {
    #[inline(never)]
    fn update_group(&self, first: usize, selectors: &mut [Selector]) {
        let auto_fires = &self.auto_fires[first..][..selectors.len()];
        let several = bits_where(auto_fires, |auto_fire| auto_fire.0.spilled());
        for at in set_bits(several) {
            self.prefetch_lists(first + at);
            selectors[at].prefetch_others();
        }
        let abilities = self.abilities.get(first..).unwrap_or_default();
        for at in set_bits(first_bits(selectors.len()) & !several) {
            let Some(trigger) = auto_fires[at].0.first() else { continue };
            prefetch_later(&selectors[at..=at], GROUP);
            prefetch(abilities, at + GROUP);
            set_ready(&mut selectors[at], trigger.slot, self.is_ready(first + at, trigger.ability));
        }
        for at in set_bits(several) {
            self.for_each_slot(first + at, |number, ready| set_ready(&mut selectors[at], number, ready));
        }
    }

    #[inline(never)]
    fn fire_group(&self, first: usize, selectors: &[Selector], add: &mut dyn FnMut(Cast)) {
        let (several, can_hit) = (
            bits_where(selectors, |own| {
                prefetch_later(std::slice::from_ref(own), GROUP);
                own.has_others()
            }),
            bits_where(selectors, |own| own.can_hit()),
        );
        set_bits(several).for_each(|at| selectors[at].prefetch_others());
        set_bits(several & can_hit).for_each(|at| self.prefetch_lists(first + at));
        let mut fire = |at: usize| {
            for trigger in &self.auto_fires[first + at].0 {
                let slot = selectors[at].slot(trigger.slot.into()).filter(|slot| slot.can_hit());
                if let Some(target) = slot.and_then(Slot::target)
                    && self.is_ready(first + at, trigger.ability)
                {
                    add(trigger.cast(self.entities.at(first + at), target));
                }
            }
        };
        set_bits(can_hit & !several).for_each(&mut fire);
        set_bits(several).filter(|at| selectors[*at].slots().any(Slot::can_hit)).for_each(fire);
    }

    #[inline(always)]
    fn prefetch_lists(&self, at: usize) {
        prefetch(&self.auto_fires[at].0, 0);
        self.abilities.get(at).into_iter().for_each(Abilities::prefetch);
    }

    /// Calls `report` with the number of each firing slot of a shooter, and whether any of its abilities is ready.
    #[inline(always)]
    fn for_each_slot(&self, at: usize, mut report: impl FnMut(u8, bool)) {
        for triggers in self.auto_fires[at].0.chunk_by(|a, b| a.slot == b.slot) {
            report(triggers[0].slot, triggers.iter().any(|trigger| self.is_ready(at, trigger.ability)));
        }
    }

    /// Whether a shooter passes the checks that do not depend on a target.
    #[inline(always)]
    fn is_ready(&self, at: usize, ability: AbilityId) -> bool {
        let Some(grant) = self.abilities.get(at).and_then(|own| own.get(ability)) else { return false };
        let is_usable =
            |compiled: &CompiledAbility| compiled.needs_only_cooldown || self.can_use(at, grant, compiled);
        grant.is_off_cooldown(self.context.now) && self.context.registry.get(ability).is_some_and(is_usable)
    }

    #[inline(never)]
    fn can_use(&self, at: usize, grant: &Grant, compiled: &CompiledAbility) -> bool {
        let no_tags = NameSet::default();
        let tags = self.tags.get(at).map_or(&no_tags, |tags| &tags.0);
        grant.used(&compiled.limits, self.context.now).is_ok()
            && compiled.source.tags.as_ref().is_none_or(|wanted| wanted.admits(tags))
            && compiled.check_resources(|attribute| self.value(at, attribute)).is_ok()
    }

    #[inline(always)]
    fn value(&self, at: usize, attribute: Attribute) -> Option<f32> {
        if self.context.is_game_attribute(attribute) {
            self.game_value(at, attribute)
        } else if attribute.id == AttributeId::HEALTH {
            Some(self.healths.get(at)?.current)
        } else {
            self.attributes.get(at)?.value(attribute.id)
        }
    }

    #[inline(never)]
    fn game_value(&self, at: usize, attribute: Attribute) -> Option<f32> {
        MutableColumns::per_access(*self.context, self.world).value(self.entities.at(at), attribute)
    }
}
