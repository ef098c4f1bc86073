//! Asks one condition about one entity.

use hecs::Entity;

use crate::base::error::{Checker, Error};
use crate::rules::policy::Policy;
use crate::rules::term::compile_terms;
use crate::search::table::Standing;
use crate::select::query::{Finder, TargetQuery};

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
    let (customs, mut checker): (Vec<_>, _) =
        (finder.setup.custom_policies.names().collect(), Checker::default());
    let terms = compile_terms(&[policy], "policies", &customs, &mut checker);
    checker.finish()?;
    let row = finder.snapshot.row_of(target).filter(|row| !finder.excludes(query, *row));
    let rating = finder.with_seeker(query, None, |seeker| {
        let (candidate, term) = (seeker.candidate(row?), &terms[0]);
        let unit = candidate.unit;
        (unit.row.standing != Standing::Broken && seeker.unit.row.side.sees(unit.details.seen_by))
            .then_some(())?;
        let ratings =
            candidate.at_each_aim().filter_map(|candidate| seeker.measure(&term.measure, &candidate));
        ratings.reduce(f32::max).or(term.optional.then_some(0.0))
    });
    let rating = rating.flatten();
    Ok(Answer { passes: rating.is_some(), score: rating.unwrap_or(0.0) + 0.0 })
}
