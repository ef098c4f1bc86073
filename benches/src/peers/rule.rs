//! The profiles of the scenes, written out by hand.

use swarmlock::glam::Vec2;
use swarmlock::hecs::{Entity, Query};
use swarmlock::{Health, Pose};

use swarmlock_sim::scenes::{RADIUS, Threat};

/// The largest square whose root is still within the radius.
pub const RADIUS_SQUARED: f32 = (RADIUS * RADIUS).next_up();

/// What a search needs to know of a unit.
#[derive(Clone, Copy)]
pub struct Unit {
    pub position: Vec2,
    pub facing: Vec2,
    /// Its rating as a target, whoever looks at it.
    pub appeal: f32,
    /// Its place in the order of the world's query.
    pub row: u32,
    pub entity: Entity,
}

pub trait Rule: 'static {
    /// Whether the nearest always wins.
    const IS_NEAREST: bool = false;

    /// The part of the score that distance gives. It bounds an outward search.
    const DISTANCE_SHARE: f32;

    /// The components that it reads, besides those that every rule does.
    type Extra: Query;

    fn appeal(health: &Health, _extra: <Self::Extra as Query>::Item<'_>) -> f32 {
        1.0 - health.current / health.max
    }

    /// The part of the score that distance does not give.
    fn rest(seeker: &Unit, target: &Unit) -> f32;

    #[inline(always)]
    fn score(seeker: &Unit, target: &Unit, distance_squared: f32) -> f32 {
        if Self::DISTANCE_SHARE == 0.0 {
            return Self::rest(seeker, target);
        }
        Self::DISTANCE_SHARE - distance_squared.sqrt() * (Self::DISTANCE_SHARE / RADIUS)
            + Self::rest(seeker, target)
    }

    /// Orders targets as the score does, with no root where none is needed.
    #[inline(always)]
    fn merit(seeker: &Unit, target: &Unit, distance_squared: f32) -> f32 {
        if Self::IS_NEAREST { -distance_squared } else { Self::score(seeker, target, distance_squared) }
    }

    /// The squared distance beyond which nothing beats this merit.
    #[inline(always)]
    fn reach_squared(merit: f32) -> f32 {
        if Self::IS_NEAREST {
            return -merit;
        }
        let reach = (1.0 - merit) * (RADIUS / Self::DISTANCE_SHARE);
        if reach < RADIUS { reach * reach } else { RADIUS_SQUARED }
    }

    fn unit(entity: Entity, row: u32, pose: &Pose, appeal: f32) -> Unit {
        Unit { position: pose.position.truncate(), facing: pose.facing.truncate(), appeal, row, entity }
    }
}

pub struct Nearest;

impl Rule for Nearest {
    const IS_NEAREST: bool = true;
    const DISTANCE_SHARE: f32 = 1.0;
    type Extra = ();

    fn appeal(_: &Health, (): ()) -> f32 {
        0.0
    }

    fn rest(_: &Unit, _: &Unit) -> f32 {
        0.0
    }
}

pub struct Weighted;

impl Rule for Weighted {
    const DISTANCE_SHARE: f32 = 0.5;
    type Extra = ();

    #[inline(always)]
    fn rest(seeker: &Unit, target: &Unit) -> f32 {
        0.25 * (view_rating(seeker.facing, target.position - seeker.position) + target.appeal)
    }
}

pub struct LowestHealth;

impl Rule for LowestHealth {
    const DISTANCE_SHARE: f32 = 0.0;
    type Extra = ();

    #[inline(always)]
    fn rest(_: &Unit, target: &Unit) -> f32 {
        target.appeal
    }
}

pub struct Threatening;

impl Rule for Threatening {
    const DISTANCE_SHARE: f32 = 2.0 / 3.0;
    type Extra = &'static Threat;

    fn appeal(_: &Health, threat: &Threat) -> f32 {
        threat.0 / 3.0
    }

    #[inline(always)]
    fn rest(_: &Unit, target: &Unit) -> f32 {
        target.appeal
    }
}

/// `1 - angle / 90 degrees`, down to 0 and true to 0.00001, for one division and no branch.
#[inline(always)]
fn view_rating(facing: Vec2, offset: Vec2) -> f32 {
    let along = facing.dot(offset);
    let ahead = 0.5 * (along + along.abs());
    let aside = facing.perp_dot(offset).abs() + (ahead - along);
    // The tangent of the angle less 45 degrees, and then its arc tangent in right angles.
    let t = 2.0 * aside / (aside + ahead + f32::MIN_POSITIVE) - 1.0;
    let t2 = t * t;
    0.5 - t
        * (0.636_534_5 + t2 * (-0.210_275_2 + t2 * (0.114_681_3 + t2 * (-0.054_197_35 + t2 * 0.013_264_04))))
}
