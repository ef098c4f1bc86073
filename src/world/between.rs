//! Applies a game's sight grid, occluder and gates to one source and one target.

use hecs::Entity;

use super::arguments::Ray;
use super::{Occluder, View};
use crate::base::Name;
use crate::rules::Verdict;
use crate::space::SightEnd;

#[derive(Clone, Copy)]
pub(crate) struct Between<'a> {
    pub view: &'a View<'a>,
    pub source: Option<Entity>,
    pub target: Option<Entity>,
}

impl Between<'_> {
    /// A query made for no entity has no source to ask about, and passes.
    pub fn custom(&self, name: Name) -> Verdict {
        match (self.view.setup.custom_gates.get(name), self.source, self.target) {
            (Some(gate), Some(source), Some(target)) => gate.check(source, target, self.view),
            _ => Verdict::Allow,
        }
    }
}

/// Sight is blocked if the grid or the game's occluder says so. Only an occluder needs to know `between` whom.
#[inline]
pub(crate) fn is_blocked<'a>(
    view: &View<'_>,
    [from, to]: [&SightEnd; 2],
    channel: u32,
    between: impl FnOnce() -> Between<'a>,
) -> bool {
    let registered = || view.setup.occluder.as_deref().map(|occluder| occluder as &dyn Occluder);
    view.setup.grid.as_ref().is_some_and(|grid| grid.blocks_between(view.setup.up, from, to))
        || view.frame.occluder.or_else(registered).is_some_and(|occluder| {
            let Between { source, target, .. } = between();
            occluder.blocks(&Ray { from: from.point, to: to.point, channel, source, target }, view)
        })
}
