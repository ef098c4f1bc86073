use hecs::Entity;

use crate::base::{Checker, Error};
use crate::index::Flag;
use crate::query::{Finder, TargetQuery};
use crate::rules::{Policy, compile_terms};
use crate::scoring::{Candidate, policies};

/// What one policy makes of one entity.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Answer {
    /// A graded policy passes within its maximum, and an optional one always does.
    pub passes: bool,
    /// From 0 to 1, for the best aim point.
    pub score: f32,
}

pub(crate) fn ask(
    finder: Finder<'_>,
    query: &TargetQuery<'_>,
    policy: Policy,
    target: Entity,
) -> Result<Answer, Error> {
    let mut checker = Checker::default();
    let mut terms = compile_terms(&[policy], &finder.rulebook.custom_policies, &mut checker);
    checker.finish()?;
    let (snapshot, mut name_bits) = (finder.snapshot, finder.rulebook.name_bits.clone());
    let (needs, term) = (terms[0].bind(&mut name_bits), &terms[0]);
    let row = snapshot.row_of(target).filter(|row| !finder.excludes(query, *row));
    let rating = finder.with_seeker(query, |seeker| {
        // The policy may read what no profile does.
        let mut table = snapshot.crowd.table.only(row?);
        snapshot.widen(&mut table, &[target], (finder.world, finder.setup), needs, &name_bits);
        let candidate = Candidate { unit: table.unit(0), ..Candidate::new(&seeker, row?) };
        if candidate.unit.row.is(Flag::Broken) || !candidate.unit.is_seen_by(seeker.viewer) {
            return None;
        }
        let ratings = candidate
            .at_each_aim()
            .filter_map(|candidate| policies::measure(&seeker, &term.measure, &candidate));
        ratings.reduce(f32::max).or(term.optional.then_some(0.0))
    });
    let rating = rating.flatten();
    Ok(Answer { passes: rating.is_some(), score: rating.unwrap_or(0.0) + 0.0 })
}
