//! The numbers of the table's columns of values. A tree knows the lowest and the highest of each below every node.

use std::ops::Range;

/// The game's `Values`.
pub(crate) const AUTHORED: Range<usize> = 0..4;
/// What the game's policies that depend on the target alone have rated it in this update.
pub(crate) const RATINGS: Range<usize> = 4..8;
/// By axis.
pub(crate) const VELOCITY: Range<usize> = 8..11;
/// How far its aim points lie from its position: the most along a ground axis, and the least and most in height.
pub(crate) const AIM_OFFSETS: Range<usize> = 11..14;
/// Its current health and its maximum. Both are `f32::MAX` if it has no health.
pub(crate) const CURRENT_HEALTH: usize = AIM_OFFSETS.end;
pub(crate) const MAX_HEALTH: usize = CURRENT_HEALTH + 1;
/// 1 more than the number of its `Region`, or else [`EVERY_REGION`].
pub(crate) const REGION: usize = MAX_HEALTH + 1;
pub(crate) const COUNT: usize = REGION + 1;

pub(crate) const EVERY_REGION: f32 = 0.0;
