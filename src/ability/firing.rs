//! Selectors that fire an ability whenever it is ready.

use hecs::{Entity, World};

use super::Context;
use super::attribute::AttributeId;
use super::cast::Cast;
use super::components::{Abilities, Attributes, AutoFire, Trigger};
use super::report::CastReport;
use super::stores::Stores;
use crate::base::name::NameSet;
use crate::rules::gate::AbilityId;
use crate::select::selector::Selector;
use crate::select::slot::Slot;
use crate::world::components::Tags;

/// Only shared borrows, since a custom attribute may read any component meanwhile.
type Gunner<'a> = (&'a AutoFire, &'a Selector, Means<'a>);

/// An entity, and what its readiness depends on.
type Means<'a> = (Entity, Option<&'a Abilities>, Option<&'a Attributes>, Option<&'a Tags>);

impl Trigger {
    fn cast(self, source: Entity, target: Entity) -> Cast {
        let Self { ability, slot, deferred } = self;
        Cast { order: u64::MAX, source, target, ability, slot: Some(slot), deferred }
    }
}

impl Context<'_> {
    /// Adds a cast for each ready slot that can hit its target, in no fixed order.
    pub(super) fn fire(&self, world: &World, casts: &mut Vec<Cast>) {
        if self.book.is_empty() {
            return;
        }
        for (auto_fire, selector, means @ (entity, ..)) in &mut world.query::<Gunner<'_>>() {
            for trigger in &auto_fire.0 {
                let slot = selector.slot(trigger.slot.into()).filter(|slot| slot.can_hit());
                if let Some(target) = slot.and_then(Slot::target)
                    && self.is_ready(world, means, trigger.ability)
                {
                    casts.push(trigger.cast(entity, target));
                }
            }
        }
    }

    /// Whether the unit passes the checks that do not depend on a target.
    #[inline]
    fn is_ready(&self, world: &World, means: Means<'_>, ability: AbilityId) -> bool {
        let (entity, abilities, attributes, tags) = means;
        let grant = abilities.and_then(|abilities| abilities.get(ability));
        let (Some(grant), Some(rule)) = (grant, self.book.rule(ability)) else { return false };
        grant.used(&rule.pace, self.now).is_ok()
            && (rule.source.tags.as_ref())
                .is_none_or(|wanted| wanted.admits(tags.map_or(&NameSet::default(), |tags| &tags.0)))
            && rule
                .check_means(|attribute| {
                    if attribute.id == AttributeId::HEALTH || attribute.custom.is_some() {
                        Stores::loose(*self, world).value(entity, attribute)
                    } else {
                        attributes?.value(attribute.id)
                    }
                })
                .is_ok()
    }

    /// The name of the ability that a slot's profile picks by.
    #[inline]
    pub(super) fn ability_of(&self, slot: &Slot) -> Option<&String> {
        self.rulebook.profiles.get(slot.profile.0)?.profile.ability.as_ref()
    }

    /// Previews, on the slot's target, each ability that it fires, or else the one that its profile names.
    pub fn preview_slot(&self, world: &World, entity: Entity, number: usize) -> Vec<CastReport> {
        let selector = world.get::<&Selector>(entity).ok();
        let Some(slot) = selector.as_ref().and_then(|selector| selector.slot(number)) else {
            return Vec::new();
        };
        let Some(target) = slot.target() else { return Vec::new() };
        let auto_fire = world.get::<&AutoFire>(entity).ok();
        let triggers = auto_fire.iter().flat_map(|auto_fire| &auto_fire.0);
        let fired = triggers.filter(|trigger| usize::from(trigger.slot) == number);
        let mut casts: Vec<_> = fired.map(|trigger| trigger.cast(entity, target)).collect();
        if let Some(name) = self.ability_of(slot).filter(|_| casts.is_empty()) {
            casts.push(Cast::new(entity, AbilityId::of(name), target).with_slot(number));
        }
        casts.into_iter().map(|cast| self.preview(world, cast)).collect()
    }
}

/// The slots whose readiness has changed. Kept for its buffer.
#[derive(Default)]
pub(crate) struct Readiness(Vec<(Entity, u8, bool)>);

impl Readiness {
    /// Tells each firing slot whether any of its abilities is ready.
    pub fn update(&mut self, context: &Context<'_>, world: &mut World) {
        if context.book.is_empty() {
            return;
        }
        self.0.clear();
        for (auto_fire, selector, means @ (entity, ..)) in &mut world.query::<Gunner<'_>>() {
            for triggers in auto_fire.0.chunk_by(|a, b| a.slot == b.slot) {
                let number = triggers[0].slot;
                let ready = triggers.iter().any(|trigger| context.is_ready(world, means, trigger.ability));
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
