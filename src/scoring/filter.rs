//! The SIMD twin of the judge's checks of team, fog, categories and tags, for eight targets or eight nodes.

use crate::index::{Leaf, Node, Status};
use crate::rules::{ANYONE, NameRules, Side, Sides};
use crate::space::Simd;

/// The part of a [`Filter`] that depends on the seeker's side.
#[derive(Clone, Copy)]
pub(crate) struct TeamMasks {
    sides: u32,
    seen_by: u32,
}

impl TeamMasks {
    #[inline(always)]
    pub fn new(side: Side, wanted: Sides) -> Self {
        Self { sides: Status::mask_of_sides(wanted.folded()), seen_by: Status::mask_seen_by(side) }
    }
}

/// Masks that every candidate passes. A target that passes them may still be none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Filter {
    /// A candidate has a bit of each of these four.
    sides: u32,
    seen_by: u32,
    allowed: u32,
    tier: u32,
    /// It has all of these, and none of those.
    required: u32,
    forbidden: u32,
}

impl Filter {
    /// For the candidates of every tier.
    #[inline(always)]
    pub fn new(TeamMasks { sides, seen_by }: TeamMasks, names: &NameRules) -> Self {
        Self {
            sides,
            seen_by,
            allowed: names.allowed_bits,
            tier: ANYONE,
            required: names.required_tags.bits,
            forbidden: names.forbidden_bits,
        }
    }

    /// Narrows it to one tier.
    #[inline(always)]
    pub fn set_tier(&mut self, names: &NameRules, tier: u8) {
        let (own, higher) = names.tiers.split_at(tier.into());
        self.tier = own.last().map_or(ANYONE, |own| own.possible_bits);
        self.forbidden = higher.iter().fold(names.forbidden_bits, |bits, tier| bits | tier.bits);
    }

    /// Follows `set_tier`, and leaves the higher tiers forbidden.
    #[inline(always)]
    pub fn add_lower_tiers(&mut self) {
        self.tier = ANYONE;
    }

    #[inline(always)]
    pub fn may_want(&self, sides: Sides) -> bool {
        self.sides & Status::mask_of_sides(sides.folded()) != 0
    }

    /// The mask of the lanes that fail.
    #[inline(always)]
    pub fn rules_out<S: Simd>(&self, leaf: &Leaf) -> S {
        !self.passes(S::load(&leaf.status), S::load(&leaf.names), S::load(&leaf.names))
    }

    #[inline(always)]
    pub fn children_of<S: Simd>(&self, node: &Node) -> u8 {
        self.passes(S::load(&node.any_status), S::load(&node.any_names), S::load(&node.all_names)).bits()
    }

    #[inline(always)]
    fn passes<S: Simd>(&self, any_status: S, any_names: S, all_names: S) -> S {
        let misses = any_status.lacks(self.sides)
            | any_status.lacks(self.seen_by)
            | any_names.lacks(self.allowed)
            | any_names.lacks(self.tier);
        let offending = !any_names & S::of_word(self.required) | all_names & S::of_word(self.forbidden);
        !misses & offending.same_words(S::of_word(0))
    }
}
