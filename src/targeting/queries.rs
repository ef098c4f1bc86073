//! One-off searches and questions about single entities. All take `&self`, and may run on any thread.

use glam::Vec3;
use hecs::{Entity, World};

use super::Targeting;
use crate::query::{Area, Finder, Found, TargetQuery};
use crate::rules::Side;

impl Targeting {
    /// The best target of a query. If there is none, [`explain_query`](Self::explain_query) says why.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a component that [the query reads](TargetQuery#borrows).
    pub fn best(&self, world: &World, query: &TargetQuery<'_>) -> Option<Found> {
        self.finder(world).best(query)
    }

    /// Fills `found` with the best `count` targets in order, as for a multishot.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a component that [the query reads](TargetQuery#borrows).
    pub fn best_n(&self, world: &World, query: &TargetQuery<'_>, count: usize, found: &mut Vec<Found>) {
        self.finder(world).best_n(query, count, found);
    }

    /// Fills `found` with every candidate in an area, the nearest first; so the first is a beam's first hit.
    ///
    /// The area [takes the place](crate::topics::armies#areas-multishots-and-chains) of the profile's ranges.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a component that [the query reads](TargetQuery#borrows).
    pub fn in_area(&self, world: &World, query: &TargetQuery<'_>, area: Area, found: &mut Vec<Found>) {
        self.finder(world).in_area(query, area, found);
    }

    /// Fills `found` with up to `links` different targets: the query's best, and then each time the best within
    /// `jump_range` of the last.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a component that [the query reads](TargetQuery#borrows).
    pub fn chain(
        &self,
        world: &World,
        query: &TargetQuery<'_>,
        links: usize,
        jump_range: f32,
        found: &mut Vec<Found>,
    ) {
        self.finder(world).chain(query, links, jump_range, found);
    }

    /// How a query rates one entity, or `None` if that is no candidate.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a component that [the query reads](TargetQuery#borrows).
    pub fn evaluate(&self, world: &World, query: &TargetQuery<'_>, target: Entity) -> Option<Found> {
        self.finder(world).evaluate(query, target)
    }

    /// Where a slot should aim now: the point that it picked, on its target as that is in the live world.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of the slot's `Selector` or `Team`, or as [`targetable_at`](Self::targetable_at) does
    /// for the target.
    pub fn aim_point(&self, world: &World, selector: Entity, slot: usize) -> Option<Vec3> {
        self.finder(world).slot_aim_point(selector, slot)
    }

    /// Where an entity would be aimed at now, or `None` if it is dead, not targetable or holds bad data.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of the transform, the health or another swarmlock component of any entity in this
    /// one's archetype.
    pub fn targetable_at(&self, world: &World, entity: Entity) -> Option<Vec3> {
        self.finder(world).live_aim_point(entity, 0, Side::TEAMLESS)
    }

    pub(crate) fn finder<'a>(&'a self, world: &'a World) -> Finder<'a> {
        Finder::new(world, &self.setup, &self.rulebook, &self.snapshot)
    }
}
