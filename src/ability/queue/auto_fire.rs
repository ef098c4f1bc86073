//! Selectors that fire an ability whenever it is ready.

use hecs::{Entity, World};

use crate::ability::attribute::AttributeId;
use crate::ability::cast::Cast;
use crate::ability::columns::MutableColumns;
use crate::ability::components::{Abilities, Attributes, AutoFire};
use crate::ability::context::Context;
use crate::base::name::NameSet;
use crate::rules::gate::AbilityId;
use crate::select::selector::Selector;
use crate::select::slot::Slot;
use crate::world::components::Tags;

/// Only shared borrows, since a custom attribute may read any component meanwhile.
type ShooterQuery<'a> = (&'a AutoFire, &'a Selector, Resources<'a>);

/// An entity, and what its readiness depends on.
type Resources<'a> = (Entity, Option<&'a Abilities>, Option<&'a Attributes>, Option<&'a Tags>);

/// Adds a cast for each ready slot that can hit its target, in no fixed order.
pub(crate) fn add_auto_fire(context: &Context<'_>, world: &World, casts: &mut Vec<Cast>) {
    if context.registry.is_empty() {
        return;
    }
    for (auto_fire, selector, resources @ (entity, ..)) in &mut world.query::<ShooterQuery<'_>>() {
        for trigger in &auto_fire.0 {
            let slot = selector.slot(trigger.slot.into()).filter(|slot| slot.can_hit());
            if let Some(target) = slot.and_then(Slot::target)
                && is_ready(context, world, resources, trigger.ability)
            {
                casts.push(trigger.cast(entity, target));
            }
        }
    }
}

/// Whether the unit passes the checks that do not depend on a target.
#[inline]
fn is_ready(context: &Context<'_>, world: &World, resources: Resources<'_>, ability: AbilityId) -> bool {
    let (entity, abilities, attributes, tags) = resources;
    let grant = abilities.and_then(|abilities| abilities.get(ability));
    let (Some(grant), Some(compiled)) = (grant, context.registry.get(ability)) else { return false };
    grant.used(&compiled.limits, context.now).is_ok()
        && (compiled.source.tags.as_ref())
            .is_none_or(|wanted| wanted.admits(tags.map_or(&NameSet::default(), |tags| &tags.0)))
        && compiled
            .check_resources(|attribute| {
                if attribute.id == AttributeId::HEALTH || attribute.custom.is_some() {
                    MutableColumns::per_access(*context, world).value(entity, attribute)
                } else {
                    attributes?.value(attribute.id)
                }
            })
            .is_ok()
}

/// The slots whose readiness has changed. Kept for its buffer.
#[derive(Default)]
pub(crate) struct Readiness(Vec<(Entity, u8, bool)>);

impl Readiness {
    /// Tells each firing slot whether any of its abilities is ready.
    pub fn update(&mut self, context: &Context<'_>, world: &mut World) {
        if context.registry.is_empty() {
            return;
        }
        self.0.clear();
        for (auto_fire, selector, resources @ (entity, ..)) in &mut world.query::<ShooterQuery<'_>>() {
            for triggers in auto_fire.0.chunk_by(|a, b| a.slot == b.slot) {
                let number = triggers[0].slot;
                let ready =
                    triggers.iter().any(|trigger| is_ready(context, world, resources, trigger.ability));
                if selector.slot(number.into()).is_some_and(|slot| slot.ready != ready) {
                    self.0.push((entity, number, ready));
                }
            }
        }
        for &(entity, number, ready) in &self.0 {
            let selector = world.query_one_mut::<&mut Selector>(entity).ok();
            if let Some(slot) = selector.and_then(|selector| selector.slot_mut(number.into())) {
                slot.set_ready(ready);
            }
        }
    }
}
