//! The SIMD twin of the judge for eight pairs of one plan, with the judge's own bits.
//!
//! It confirms that held targets are still candidates, but for the costly vetoes. A lane that it does not confirm may
//! be one all the same, as with a box or a rule that has no SIMD form, and is left to the [judge](super::judge).

use wide::f32x8;

use super::bounds::{self, Inputs, Scoring};
use super::rank::Class;
use super::scene::Scene;
use crate::index::leaf::Leaf;
use crate::index::row::Flag;
use crate::rules::plan::{NameRules, Plan};
use crate::space::angle::Axis;
use crate::space::range::less_radii;
use crate::space::real::length;
use crate::space::simd::Simd;
use crate::space::simd::lanes::LANES;

pub(crate) struct Confirmed {
    pub lanes: u8,
    pub class: [u32; LANES],
    pub score: [f32; LANES],
    pub distance: [f32; LANES],
}

/// For seekers with no overrides, by a plan that [has a SIMD form](crate::rules::plan::Shortcuts::has_simd_form).
#[inline(always)]
pub(crate) fn confirm<S: Simd>(
    scene: &Scene<'_>,
    plan: &Plan,
    seekers: [u32; LANES],
    targets: [u32; LANES],
) -> Confirmed {
    let (table, zero) = (scene.table, S::of(0.0));
    let (own, theirs) = (Leaf::of_full(table, seekers), Leaf::of_full(table, targets));
    let mut offset = [zero; 3];
    for (offset, (to, from)) in offset.iter_mut().zip(theirs.position.iter().zip(&own.position)) {
        *offset = S::load(to) - S::load(from);
    }
    let (offset, status, names) =
        (plan.metric.project(offset), S::load(&theirs.status), S::load(&theirs.names));
    let mut distance = length(offset);
    let unsure =
        Flag::Broken.mask() | Flag::Dead.mask() | Flag::Untargetable.mask() | Flag::SeveralAims.mask();
    let mut is_valid = status.lacks(unsure) & !S::of_words(seekers).same_words(S::of_words(targets));
    if plan.metric.edge_to_edge {
        distance = less_radii(distance, S::load(&own.extent), S::load(&theirs.extent));
        is_valid = is_valid & (status | S::load(&own.status)).lacks(Flag::Boxed.mask());
    }
    let max = plan.keep_radius.unwrap_or(plan.band.max).min(plan.shortcuts.veto_distance);
    is_valid = is_valid
        & distance.simd_ge(S::of(plan.band.min))
        & distance.simd_le(S::of(max))
        & are_allowed(&plan.names, names);

    let mut axis = None;
    if plan.shortcuts.angles {
        let facings = seekers.map(|row| table.facings[row as usize]);
        let [x, y, z] = [0, 1, 2].map(|axis| f32x8::from_array(facings.map(|facing| facing[axis])));
        let (lanes_axis, is_ordinary) =
            Axis::of_lanes([S::load(&x), S::load(&y), S::load(&z)], plan.metric.flat);
        (axis, is_valid) = (Some(lanes_axis), is_valid & is_ordinary);
    }
    let health = [S::load(&theirs.health); 2];
    let inputs = Inputs { distance: [distance; 2], health, centre: offset, spread_degrees: zero };
    let scoring = Scoring { plan, radius: plan.band.max, axis, drops_zero_score: plan.drops_zero_score() };
    let lanes = is_valid.bits() & are_wanted_and_seen(scene, plan, &seekers, &targets);
    let exact = bounds::score(
        scoring,
        &inputs,
        lanes,
        |index| [theirs.gather(&table.values[index]); 2],
        |_| f32x8::ONE,
    );

    let mut tier = S::of_word(0);
    for (number, members) in (1..).zip(&plan.names.tiers) {
        tier = names.lacks(members.bits).select(tier, S::of_word(number));
    }
    let is_hittable = distance.simd_le(S::of(plan.weapon_range.unwrap_or(f32::INFINITY)));
    let class =
        tier | S::of_word(Class::UNSATURATED.0.into()) | is_hittable & S::of_word(Class::HITTABLE.0.into());
    Confirmed {
        lanes: exact.lanes,
        class: class.words(),
        score: exact.score.numbers(),
        distance: distance.numbers(),
    }
}

#[inline(always)]
fn are_allowed<S: Simd>(rules: &NameRules, names: S) -> S {
    !names.lacks(rules.allowed_bits) & names.lacks(rules.forbidden_bits)
}

/// A row's status shares bits between teams, so these are tested a lane at a time.
#[inline(always)]
fn are_wanted_and_seen(scene: &Scene<'_>, plan: &Plan, seekers: &[u32; LANES], targets: &[u32; LANES]) -> u8 {
    let (rows, seen_by) = (&scene.table.rows[..], &scene.table.seen_by[..]);
    let mut lanes = 0;
    for (seeker, target) in seekers.iter().zip(targets).rev() {
        let side = rows[*seeker as usize].side();
        let is_seen = seen_by.get(*target as usize).is_none_or(|teams| side.sees(*teams));
        lanes = lanes << 1
            | u8::from(
                scene.diplomacy.wanted(side, plan.teams).contains(rows[*target as usize].side()) & is_seen,
            );
    }
    lanes
}
