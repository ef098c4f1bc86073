//! What surveys read of sources and targets. Each component is looked up only when it is needed.

use glam::Vec3;
use hecs::{Component, Entity, ViewBorrow, World};

use super::block::Block;
use super::components::AutoFire;
use crate::rules::gate::{Participant, RangeOverride};
use crate::rules::relation::{Side, Team};
use crate::select::selector::Selector;
use crate::space::aim::{AimPoints, Aims};
use crate::space::range::Body;
use crate::world::adapters::prefetch_component;
use crate::world::components::{ActorPosition, Eyes, Key, Pose, SeenBy, Tags};

/// One component type that is only read, perhaps by several threads.
pub(super) struct Lookup<'a, T: Component> {
    world: &'a World,
    held: Option<ViewBorrow<'a, &'static T>>,
    /// Whether no entity has it, so that a game pays nothing for a component that it does not use.
    unused: bool,
}

impl<'a, T: Component> Lookup<'a, T> {
    fn new(world: &'a World, hold: bool) -> Self {
        let mut held = hold.then(|| world.view::<&T>());
        let unused = held.as_mut().is_some_and(|held| held.iter_mut().next().is_none());
        Self { world, held, unused }
    }

    #[inline(always)]
    pub fn read<R>(&self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R> {
        if self.unused { None } else { self.look_up(entity, read) }
    }

    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Option<T>
    where
        T: Copy,
    {
        self.read(entity, |component| *component)
    }

    #[inline(always)]
    pub fn has(&self, entity: Entity) -> bool {
        self.read(entity, |_| ()).is_some()
    }

    /// Whether the entity lacks the component, or has one that passes `test`.
    #[inline(always)]
    fn allows(&self, entity: Entity, test: impl FnOnce(&T) -> bool) -> bool {
        self.read(entity, test).unwrap_or(true)
    }

    fn prefetch(&self, entities: &[Entity]) {
        if let (Some(held), false) = (&self.held, self.unused) {
            entities.iter().filter_map(|entity| held.get(*entity)).for_each(prefetch_component);
        }
    }

    #[inline(never)]
    fn look_up<R>(&self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R> {
        match &self.held {
            Some(held) => held.get(entity).map(read),
            None => self.world.get::<&T>(entity).ok().map(|component| read(&component)),
        }
    }
}

/// Declares [`Facts`].
macro_rules! facts {
    ($($field:ident: $component:ty,)+) => {
        /// Shared borrows of what surveys read. Of `Tags`, that is only whether an entity has the component.
        pub(super) struct Facts<'a> {
            $(pub $field: Lookup<'a, $component>,)+
        }

        impl<'a> Facts<'a> {
            /// It borrows once if it is to `hold`. If not it borrows for each read, and allocates nothing.
            pub fn new(world: &'a World, hold: bool) -> Self {
                Self { $($field: Lookup::new(world, hold),)+ }
            }
        }
    };
}

facts! {
    keys: Key,
    teams: Team,
    seen_by: SeenBy,
    actors: ActorPosition,
    bodies: Body,
    eyes: Eyes,
    aims: AimPoints,
    selectors: Selector,
    auto_fire: AutoFire,
    tags: Tags,
}

impl Facts<'_> {
    /// Asks for what every survey reads.
    pub fn prefetch(&self, block: &Block) {
        self.teams.prefetch(block.everyone());
        self.bodies.prefetch(block.everyone());
        self.eyes.prefetch(block.everyone());
        self.aims.prefetch(block.everyone());
        self.selectors.prefetch(block.sources());
        self.seen_by.prefetch(block.targets());
    }

    #[inline(always)]
    pub fn is_seen(&self, entity: Entity, by: Side) -> bool {
        self.seen_by.allows(entity, move |seen_by| by.sees(seen_by.0))
    }
}

/// An entity that exists, as the gates see it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub facts: &'a Facts<'a>,
    pub entity: Entity,
    pub team: Option<Team>,
    pub pose: &'a Option<Pose>,
}

impl Subject<'_> {
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        let Self { facts, entity, .. } = *self;
        self.team.is_none_or(Team::is_valid)
            && facts.bodies.allows(entity, Body::is_valid)
            && facts.eyes.allows(entity, |eyes| eyes.0.is_finite())
            && facts.aims.allows(entity, AimPoints::is_valid)
    }
}

impl Participant for Subject<'_> {
    #[inline(always)]
    fn position(&self) -> Option<Vec3> {
        self.pose.as_ref().map(|pose| pose.position)
    }

    #[inline(always)]
    fn actor(&self) -> Option<Vec3> {
        self.facts.actors.get(self.entity).map(|actor| actor.0)
    }

    #[inline(always)]
    fn facing(&self) -> Vec3 {
        self.pose.as_ref().map_or(Vec3::X, |pose| pose.facing)
    }

    #[inline(always)]
    fn eye_offset(&self) -> Vec3 {
        self.facts.eyes.get(self.entity).map_or(Vec3::ZERO, |eyes| eyes.0)
    }

    #[inline(always)]
    fn test_aims(&self, mut test: impl FnMut(Aims<'_>) -> bool) -> bool {
        self.facts
            .aims
            .read(self.entity, |aims| test(aims.as_aims()))
            .unwrap_or_else(|| test(Aims::default()))
    }

    #[inline(always)]
    fn body(&self) -> Body {
        self.facts.bodies.get(self.entity).unwrap_or(Body::POINT)
    }

    #[inline(always)]
    fn side(&self) -> Side {
        Side::of(self.team)
    }

    #[inline(always)]
    fn ranges(&self) -> RangeOverride {
        RangeOverride::default()
    }
}
