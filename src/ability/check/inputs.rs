//! What prechecks read of sources and targets. Each component is looked up only when it is needed.

use glam::Vec3;
use hecs::{Component, Entity, PreparedView, World};

use super::prefetch::PrefetchGroup;
use crate::ability::AutoFire;
use crate::base::prefetch_whole;
use crate::rules::{Participant, RangeOverride, Side, Team};
use crate::select::Selector;
use crate::space::{AimPoints, Aims, Body, Solid, Turns, Up};
use crate::world::{ActorPosition, CachedQuery, CastScale, Eyes, Key, Pose, SeenBy, Tags};

/// One component type that is only read, perhaps by several threads.
pub(crate) struct SharedColumn<'a, T: Component> {
    world: &'a World,
    view: Option<PreparedView<'a, &'static T>>,
    /// Whether no entity has it, so that a game pays nothing for a component that it does not use.
    unused: bool,
}

impl<'a, T: Component> SharedColumn<'a, T> {
    fn new(world: &'a World, mut view: Option<PreparedView<'a, &'static T>>) -> Self {
        let unused = view.as_mut().is_some_and(|view| view.iter_mut().next().is_none());
        Self { world, view, unused }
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

    #[inline(always)]
    fn allows(&self, entity: Entity, test: impl FnOnce(&T) -> bool) -> bool {
        self.read(entity, test).unwrap_or(true)
    }

    fn prefetch(&self, entities: &[Entity]) {
        if let (Some(view), false) = (&self.view, self.unused) {
            entities.iter().filter_map(|entity| view.get(*entity)).for_each(prefetch_whole);
        }
    }

    #[inline(never)]
    fn look_up<R>(&self, entity: Entity, read: impl FnOnce(&T) -> R) -> Option<R> {
        match &self.view {
            Some(view) => view.get(entity).map(read),
            None => self.world.get::<&T>(entity).ok().map(|component| read(&component)),
        }
    }
}

macro_rules! inputs {
    ($($field:ident: $component:ty,)+) => {
        /// Shared borrows of what prechecks read. Of `Tags`, that is only whether an entity has the component.
        pub(crate) struct Inputs<'a> {
            $(pub $field: SharedColumn<'a, $component>,)+
        }

        impl<'a> Inputs<'a> {
            pub fn per_access(world: &'a World) -> Self {
                Self { $($field: SharedColumn::new(world, None),)+ }
            }

            pub fn batched(world: &World, work: impl FnOnce(Inputs<'_>)) {
                $(
                    let mut query = CachedQuery::take();
                    let mut $field = query.borrow(world);
                )+
                work(Inputs { $($field: SharedColumn::new(world, Some($field.view())),)+ });
            }
        }
    };
}

inputs! {
    keys: Key,
    teams: Team,
    seen_by: SeenBy,
    actors: ActorPosition,
    bodies: Body,
    turns: Turns,
    eyes: Eyes,
    aims: AimPoints,
    selectors: Selector,
    auto_fire: AutoFire,
    tags: Tags,
    scales: CastScale,
}

impl Inputs<'_> {
    pub fn prefetch(&self, group: &PrefetchGroup) {
        self.teams.prefetch(group.entities());
        self.bodies.prefetch(group.entities());
        self.eyes.prefetch(group.entities());
        self.aims.prefetch(group.entities());
        self.selectors.prefetch(group.sources());
        self.seen_by.prefetch(group.targets());
    }

    #[inline(always)]
    pub fn is_seen(&self, entity: Entity, by: Side) -> bool {
        self.seen_by.allows(entity, move |seen_by| by.sees(seen_by.0))
    }
}

/// An entity that exists, as the gates see it.
#[derive(Clone, Copy)]
pub(crate) struct CastEntity<'a> {
    pub inputs: &'a Inputs<'a>,
    pub entity: Entity,
    pub team: Option<Team>,
    pub pose: &'a Option<Pose>,
    pub up: Up,
}

impl CastEntity<'_> {
    #[inline(always)]
    pub fn is_valid(&self) -> bool {
        let Self { inputs, entity, .. } = *self;
        self.team.is_none_or(Team::is_valid)
            && inputs.bodies.allows(entity, Body::is_valid)
            && inputs.eyes.allows(entity, |eyes| eyes.0.is_finite())
            && inputs.aims.allows(entity, AimPoints::is_valid)
    }
}

impl Participant for CastEntity<'_> {
    #[inline(always)]
    fn position(&self) -> Option<Vec3> {
        self.pose.as_ref().map(|pose| pose.position)
    }

    #[inline(always)]
    fn actor(&self) -> Option<Vec3> {
        self.inputs.actors.get(self.entity).map(|actor| actor.0)
    }

    #[inline(always)]
    fn facing(&self) -> Vec3 {
        self.pose.as_ref().map_or(Vec3::X, |pose| pose.facing)
    }

    #[inline(always)]
    fn eye_offset(&self) -> Vec3 {
        self.inputs.eyes.get(self.entity).map_or(Vec3::ZERO, |eyes| eyes.0)
    }

    #[inline(always)]
    fn test_aims(&self, mut test: impl FnMut(Aims<'_>) -> bool) -> bool {
        self.inputs
            .aims
            .read(self.entity, |aims| test(aims.as_aims()))
            .unwrap_or_else(|| test(Aims::default()))
    }

    #[inline(always)]
    fn body(&self) -> Solid {
        let body = self.inputs.bodies.get(self.entity).unwrap_or(Body::POINT);
        Solid::new(body, self.up, || self.inputs.turns.get(self.entity).map(|_| self.facing()))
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
