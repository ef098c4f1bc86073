//! Explanations and findings, in terms of Bevy's entities.

use std::fmt;

use bevy_ecs::prelude::*;
use swarmlock::{Mistake, PassedOver, RuledOut};

use crate::convert::{to_bevy, to_hecs};

/// Why a slot or a query picked what it did. Its `Display` is a table.
///
/// The table shows 20 entities and the target; a precision, as in `{:.100}`, sets another number.
#[derive(Clone, Debug, PartialEq)]
pub struct Explanation(swarmlock::Explanation);

impl Explanation {
    pub(crate) fn new(mut inner: swarmlock::Explanation, world: Option<&World>) -> Self {
        for finding in &mut inner.findings {
            // The library would print its own handles.
            finding.message = Finding::of(finding.clone()).to_string();
            finding.entities.clear();
        }
        Self(inner.named(|entity| {
            let entity = to_bevy(entity);
            let name = world.and_then(|world| world.get::<Name>(entity));
            Some(name.map_or_else(|| entity.to_string(), Name::to_string))
        }))
    }

    /// The real pick.
    pub fn target(&self) -> Option<Entity> {
        self.0.target.map(to_bevy)
    }

    /// The candidate of the highest rank, leaving locks and orders aside.
    pub fn best(&self) -> Option<Entity> {
        self.0.best.map(to_bevy)
    }

    /// Why the target is not the best, if it is not.
    pub fn passed_over(&self) -> Option<&PassedOver> {
        self.0.passed_over.as_ref()
    }

    /// The candidates from the best down, with their scores.
    pub fn scores(&self) -> impl Iterator<Item = (Entity, f32)> {
        self.0.candidates.iter().filter_map(|line| Some((to_bevy(line.entity), line.score?)))
    }

    /// The first thing that ruled an entity out, if it is near enough to be listed.
    pub fn rejected_by(&self, entity: Entity) -> Option<&RuledOut> {
        self.0.candidate(to_hecs(entity))?.rejected_by.as_ref()
    }

    /// What keeps it from picking anything at all.
    pub fn mistakes(&self) -> &[Mistake] {
        &self.0.mistakes
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A likely mistake that [`TargetQueries::audit`](crate::TargetQueries::audit) found. Its `Display` is one sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// All that have the mistake. Empty for a mistake in a profile.
    pub entities: Vec<Entity>,
    /// What is wrong, and how to mend it.
    pub message: String,
}

impl Finding {
    pub(crate) fn of(inner: swarmlock::Finding) -> Self {
        Self { entities: inner.entities.into_iter().map(to_bevy).collect(), message: inner.message }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.entities.as_slice() {
            [] => {}
            [only] => write!(f, "{only}: ")?,
            [first, others @ ..] => write!(f, "{first} and {} more: ", others.len())?,
        }
        f.write_str(&self.message)
    }
}
