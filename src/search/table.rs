//! The snapshot of a crowd: one row for each entity that can pick or be picked.

use bytemuck::{NoUninit, Pod, Zeroable};
use glam::Vec3;
use wide::f32x4;

use super::lanes::lower;
use super::rank::Tiebreak;
use crate::base::name::NameSet;
use crate::base::prefetch::prefetch;
use crate::rules::claims::Bid;
use crate::rules::gate::{Party, RangeOverride};
use crate::rules::relation::Side;
use crate::space::aim::AimPoints;
use crate::space::range::Body;
use crate::space::real::Real;

/// Stands for no row, and for no details.
pub(crate) const NONE: u32 = u32::MAX;
/// Stands for a held target that has no row.
pub(crate) const GONE: u32 = NONE - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, NoUninit)]
#[repr(u8)]
pub(crate) enum Standing {
    Target,
    Untargetable,
    Dead,
    /// It holds bad data.
    Broken,
}

/// What every search needs of an entity, in two SIMD words.
#[derive(Clone, Copy, Debug, NoUninit)]
#[repr(C, align(32))]
pub(crate) struct Row {
    pub position: Vec3,
    /// From 0 to 1.
    pub health_fraction: f32,
    pub facing: Vec3,
    pub duty: Duty,
    pub side: Side,
    pub standing: Standing,
}

/// What a crowd of keyless points that claim no health can do without.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sundries {
    pub key: u64,
    pub radius: f32,
    pub details: u32,
    /// Infinite for an entity without health, which no damage saturates.
    pub health: f32,
    pub missing_health: f32,
}

/// What a [squad](super::squad) is to do for a row: hold its target by a plan, and maybe scan for a better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Duty(u16);

impl Duty {
    pub const NONE: Self = Self(u16::MAX);
    pub const MOST_PLANS: usize = u16::MAX as usize >> 3;
    /// Masks, for comparing packed duties.
    pub const BLANK: Self = Self(0);
    pub const SCANS: Self = Self(1);
    pub const BID: Self = Self(6);
    pub const PLAN: Self = Self(!7);

    /// A holder that scans only checks its sight. Without claims, that is one whose cooldown runs, and the rest bid.
    #[inline(always)]
    pub fn new(plan: usize, bid: Bid, scans: bool) -> Self {
        Self((plan as u16) << 3 | (bid as u16) << 1 | u16::from(scans))
    }

    #[inline(always)]
    pub fn plan(self) -> usize {
        usize::from(self.0 >> 3)
    }

    #[inline(always)]
    pub fn bid(self) -> Bid {
        match self.0 >> 1 & 3 {
            0 => Bid::Holder,
            1 => Bid::Bidder,
            2 => Bid::Expired,
            _ => Bid::Reloading,
        }
    }

    #[inline(always)]
    pub fn searches(self) -> bool {
        self.0 & Self::SCANS.0 != 0 && self.bid() != Bid::Holder
    }
}

impl Row {
    pub const BLANK: Self = Self {
        position: Vec3::ZERO,
        health_fraction: 1.0,
        facing: Vec3::X,
        duty: Duty::NONE,
        side: Side::TEAMLESS,
        standing: Standing::Untargetable,
    };

    #[inline(always)]
    pub fn set_health(&mut self, current: f32, max: f32) {
        self.health_fraction = (current / max).unit_clamped();
        self.standing = if current <= 0.0 { Standing::Dead } else { self.standing };
    }

    /// [`set_health`](Self::set_health) for four rows, with one division.
    #[inline(always)]
    pub fn set_healths(rows: &mut [Self; 4], current: [f32; 4], max: [f32; 4]) {
        let fractions = f32x4::from(current) / f32x4::from(max);
        let fractions = lower(fractions.simd_gt(f32x4::ZERO) & fractions, f32x4::ONE).to_array();
        for (row, fraction) in rows.iter_mut().zip(fractions) {
            row.health_fraction = fraction;
        }
        if f32x4::from(current).simd_le(f32x4::ZERO).any() {
            (0..4).for_each(|at| rows[at].set_health(current[at], max[at]));
        }
    }

    /// Takes it out of every search, and its position out of the grid's reckoning.
    pub fn set_aside(&mut self) {
        (self.position, self.standing, self.duty) = (Vec3::ZERO, Standing::Broken, Duty::NONE);
    }

    /// Whether its own slots may pick.
    #[inline]
    pub fn is_active(&self) -> bool {
        matches!(self.standing, Standing::Target | Standing::Untargetable)
    }
}

impl Sundries {
    pub const BLANK: Self =
        Self { key: 0, radius: 0.0, details: NONE, health: f32::INFINITY, missing_health: 0.0 };

    #[inline(always)]
    pub fn set_health(&mut self, current: f32, max: f32) {
        (self.health, self.missing_health) = (current, max - current);
    }

    #[inline(always)]
    pub fn has_sound_radius(&self) -> bool {
        (0.0..=f32::MAX).contains(&self.radius)
    }
}

#[inline(always)]
pub(crate) fn is_finite_pose(position: Vec3, facing: Vec3) -> bool {
    position.is_finite() && facing.is_finite()
}

/// What only some entities have. The rest share [`Table::plain`].
#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub seen_by: u64,
    pub categories: NameSet,
    pub tags: NameSet,
    pub aims: AimPoints,
    pub eye_offset: Vec3,
    pub half_size: Vec3,
    pub velocity: Vec3,
    pub actor: Option<Vec3>,
    pub values: [f32; 4],
    pub shield: f32,
    pub attacker_cap: Option<u32>,
}

impl Default for Details {
    fn default() -> Self {
        Self {
            seen_by: u64::MAX,
            categories: NameSet::default(),
            tags: NameSet::default(),
            aims: AimPoints::default(),
            eye_offset: Vec3::ZERO,
            half_size: Vec3::ZERO,
            velocity: Vec3::ZERO,
            actor: None,
            values: [0.0; 4],
            shield: 0.0,
            attacker_cap: None,
        }
    }
}

/// A row with the rest of what is known of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit<'a> {
    pub row: &'a Row,
    pub sundries: &'a Sundries,
    pub details: &'a Details,
}

impl<'a> Unit<'a> {
    #[inline]
    pub fn body(self) -> Body {
        Body { radius: self.sundries.radius, half_size: self.details.half_size }
    }

    #[inline]
    pub fn party(self) -> Party<'a> {
        Party {
            position: Some(self.row.position),
            actor: self.details.actor,
            facing: self.row.facing,
            eye_offset: self.details.eye_offset,
            aims: self.details.aims.as_aims(),
            body: self.body(),
            side: self.row.side,
            ranges: RangeOverride::default(),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Table {
    pub rows: Vec<Row>,
    /// By row. It is also the key, in a table without sundries.
    pub ids: Vec<u32>,
    /// By row: the row of the target that it holds, if it has a duty.
    pub held: Vec<u32>,
    /// By row, or else empty.
    pub sundries: Vec<Sundries>,
    pub details: Vec<Details>,
    /// Whether any body is a box.
    pub has_boxes: bool,
    plain: Details,
}

impl Table {
    pub fn resize(&mut self, rows: usize, has_sundries: bool, details: usize) {
        resize_snugly(&mut self.rows, rows, Row::BLANK);
        resize_snugly(&mut self.ids, rows, 0);
        resize_snugly(&mut self.held, rows, NONE);
        resize_snugly(&mut self.sundries, if has_sundries { rows } else { 0 }, Sundries::BLANK);
        resize_snugly(&mut self.details, details, Details::default());
    }

    #[inline(always)]
    pub fn unit(&self, row: u32) -> Unit<'_> {
        let sundries = self.sundries.get(row as usize).unwrap_or(&Sundries::BLANK);
        let details = self.details.get(sundries.details as usize).unwrap_or(&self.plain);
        Unit { row: &self.rows[row as usize], sundries, details }
    }

    #[inline(always)]
    pub fn tiebreak(&self, row: u32) -> Tiebreak {
        let id = self.ids[row as usize];
        Tiebreak { key: self.sundries.get(row as usize).map_or(id.into(), |sundries| sundries.key), id }
    }

    #[inline(always)]
    pub fn prefetch(&self, row: u32) {
        prefetch(&self.rows, row as usize);
        prefetch(&self.sundries, row as usize);
    }
}

/// Resizes with room for a little growth only: doubling would waste up to half of a large column.
pub(crate) fn resize_snugly<T: Clone>(column: &mut Vec<T>, len: usize, blank: T) {
    resize_snugly_with(column, len, || blank.clone());
}

pub(crate) fn resize_snugly_with<T>(column: &mut Vec<T>, len: usize, blank: impl FnMut() -> T) {
    if len > column.capacity() {
        column.reserve_exact(len + len / 32 - column.len());
    }
    column.resize_with(len, blank);
}
