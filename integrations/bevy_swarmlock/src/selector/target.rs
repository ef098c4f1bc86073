//! What selectors have picked.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_reflect::prelude::*;
use smallvec::SmallVec;
use swarmlock::{Change, Loss};

use crate::convert::{to_bevy, to_hecs};
use crate::mirror::Mirrored;
use crate::targeting::Targeting;

/// The target of each slot of a [`Selector`](crate::Selector), which adds this. It is written only when one changes.
///
/// A target may have been despawned since the last [`Select`](crate::SwarmlockSystems::Select). For the score,
/// the distance and whether it can be hit, see [`TargetQueries::slot`](crate::TargetQueries::slot).
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
pub struct Target(
    /// It ends at the last slot that has a target.
    SmallVec<[Option<Entity>; 2]>,
);

impl Target {
    /// The target of the first slot.
    pub fn get(&self) -> Option<Entity> {
        self.of_slot(0)
    }

    /// The target of the slot with this number.
    pub fn of_slot(&self, number: usize) -> Option<Entity> {
        *self.0.get(number)?
    }

    fn of(selector: &swarmlock::Selector) -> Self {
        let mut targets: SmallVec<_> = selector.slots().map(|slot| slot.target().map(to_bevy)).collect();
        while targets.last() == Some(&None) {
            targets.pop();
        }
        Self(targets)
    }
}

/// A slot's target changed. These are ordered by the selector's [`Key`](crate::Key), then by slot.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetChanged {
    /// The entity with the [`Selector`](crate::Selector).
    pub selector: Entity,
    /// The number of its slot.
    pub slot: usize,
    /// What happened.
    pub change: TargetChange,
}

/// What happened to a slot's target. One that is lost and replaced gives `Lost` and then `Acquired`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetChange {
    /// It had none, and now has this.
    Acquired(Entity),
    /// A better one took over from one that was still valid.
    Switched {
        /// The old target.
        from: Entity,
        /// The new target.
        to: Entity,
    },
    /// This one is no longer valid, and may be despawned.
    Lost(Entity, Loss),
}

impl TargetChanged {
    fn of(event: &swarmlock::Event) -> Option<Self> {
        let change = match event.change {
            Change::Acquired(target) => TargetChange::Acquired(to_bevy(target)),
            Change::Switched { from, to } => TargetChange::Switched { from: to_bevy(from), to: to_bevy(to) },
            Change::Lost(target, loss) => TargetChange::Lost(to_bevy(target), loss),
            _ => return None,
        };
        Some(Self { selector: to_bevy(event.selector), slot: event.slot, change })
    }
}

/// Entities whose selector was replaced, removed or taken out of the mirror, which changes their targets without an event.
#[derive(Resource, Default)]
pub(crate) struct StaleTargets(pub Vec<Entity>);

pub(crate) fn plugin(app: &mut App) {
    app.register_type::<Target>()
        .init_resource::<StaleTargets>()
        .add_message::<TargetChanged>()
        .add_observer(|on: On<Remove<Mirrored>>, mut stale: ResMut<StaleTargets>| stale.0.push(on.entity));
}

pub(crate) fn write_targets(
    targeting: Res<Targeting>,
    mut stale: ResMut<StaleTargets>,
    mut targets: Query<&mut Target>,
    mut messages: MessageWriter<TargetChanged>,
) {
    let (events, selectors) =
        (targeting.inner.events(), targeting.mirror.world.view::<&swarmlock::Selector>());
    for entity in events.iter().map(|event| to_bevy(event.selector)).chain(stale.0.drain(..)) {
        if let Ok(mut target) = targets.get_mut(entity) {
            target.set_if_neq(selectors.get(to_hecs(entity)).map(Target::of).unwrap_or_default());
        }
    }
    messages.write_batch(events.iter().filter_map(TargetChanged::of));
}
