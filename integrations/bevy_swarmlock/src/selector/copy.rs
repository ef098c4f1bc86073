//! Copies selectors into the mirror, and the ends of their orders back.

use bevy_app::App;
use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;

use super::target::StaleTargets;
use super::{Selector, Slot};
use crate::axes::Axes;
use crate::convert::{to_bevy, to_hecs};
use crate::mirror::{Changes, add_copy_in_system};
use crate::targeting::Targeting;

/// The selectors that may have an order, so that only they are checked for its end.
#[derive(Resource, Default)]
pub(crate) struct Ordered(EntityHashSet);

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Selector>().init_resource::<Ordered>();
    add_copy_in_system::<Selector, _>(app, copy_selectors);
}

fn copy_selectors(
    mut changes: Changes<Selector>,
    axes: Res<Axes>,
    mut ordered: ResMut<Ordered>,
    mut stale: ResMut<StaleTargets>,
) {
    stale.0.extend_from_slice(changes.removed());
    changes.copy(|entity, selector, column| {
        let (count, mut is_same) = (selector.slots().count(), true);
        for (number, slot) in selector.slots_mut().enumerate() {
            is_same &= slot.note_identity(entity, number, count);
        }
        let inner = column.get_or_renew(entity, is_same, || {
            stale.0.push(entity);
            let others = selector.others.iter_mut().map(Slot::restart);
            others.fold(selector.first.restart().into(), swarmlock::Selector::with_slot)
        });
        selector.slots_mut().zip(inner.slots_mut()).for_each(|(slot, inner)| slot.apply_to(inner, *axes));
        if selector.slots().any(|slot| slot.order.is_some()) {
            ordered.0.insert(entity);
        }
    });
}

pub(crate) fn clear_ended_orders(
    mut ordered: ResMut<Ordered>,
    targeting: Res<Targeting>,
    mut selectors: Query<&mut Selector>,
) {
    let inners = targeting.mirror.world.view::<&swarmlock::Selector>();
    ordered.0.retain(|&entity| {
        let (Some(inner), Ok(mut selector)) = (inners.get(to_hecs(entity)), selectors.get_mut(entity)) else {
            return false;
        };
        let orders = || inner.slots().map(|slot| slot.order().map(to_bevy));
        if !selector.slots().map(|slot| slot.order).eq(orders()) {
            selector.slots_mut().zip(orders()).for_each(|(slot, order)| slot.order = order);
        }
        orders().any(|order| order.is_some())
    });
}
