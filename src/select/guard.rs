//! Makes those who attack a ward the attackers of its guards.
//!
//! A ward collects its attackers between updates, and each update hands them on. So a hit costs one lookup, however
//! many guards there are.

use hecs::{Entity, World};

use super::{Attackers, Selector};
use crate::world::with_view;

/// Component: from the next update on, those who attack this ward count as the [`Selector`]'s own attackers, for
/// [returning fire](crate::Stance::ReturnFire) and for [`LastAttacker`](crate::LastAttacker).
///
/// The ward needs no component. A game with its own weapons calls
/// [`Targeting::note_attack`](crate::Targeting::note_attack).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Guard(pub Entity);

/// Component: who has attacked a [`Guard`]'s ward since the last update. Updates add it; a game only saves it.
#[derive(Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Guarded(Attackers);

pub(crate) fn tell_guards(world: &mut World, ward: Entity, attacker: Entity) {
    if let Ok(Guarded(attackers)) = world.query_one_mut::<&mut Guarded>(ward) {
        attackers.add_last(attacker);
    }
}

/// Returns whether the world has any guard. With the last of them go the wards' records.
pub(crate) fn pass_attackers_to_guards(world: &mut World) -> bool {
    if !world.archetypes().any(|kind| !kind.is_empty() && kind.has::<Guard>()) {
        if world.archetypes().any(|kind| !kind.is_empty() && kind.has::<Guarded>()) {
            let wards: Vec<_> = world.query_mut::<Entity>().with::<&Guarded>().into_iter().collect();
            wards.into_iter().for_each(|ward| _ = world.remove_one::<Guarded>(ward));
        }
        return false;
    }
    profiling::scope!("swarmlock::guards");
    let mut new_wards = Vec::new();
    with_view::<&Guarded, _>(world, |wards| {
        for (entity, &Guard(ward), selector) in &mut world.query::<(Entity, &Guard, &mut Selector)>() {
            let Some(Guarded(attackers)) = wards.get(ward) else {
                new_wards.extend(world.contains(ward).then_some(ward));
                continue;
            };
            for attacker in attackers.as_slice().iter().filter(|attacker| **attacker != entity) {
                selector.set_last_attacker(Some(*attacker));
            }
        }
    });
    world.query_mut::<&mut Guarded>().into_iter().for_each(|ward| ward.0.forget_all_but(None));
    new_wards.into_iter().for_each(|ward| _ = world.insert_one(ward, Guarded::default()));
    true
}
