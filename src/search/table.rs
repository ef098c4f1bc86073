//! The snapshot of a crowd: one row for each entity that can pick or be picked.

use glam::Vec3;

use super::rank::Tiebreak;
use crate::base::name::NameSet;
use crate::rules::gate::{Party, RangeOverride};
use crate::rules::relation::Side;
use crate::space::aim::AimPoints;
use crate::space::range::Body;

/// Stands for no row, and for no details.
pub(crate) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Target,
    Untargetable,
    Dead,
    /// It holds bad data.
    Broken,
}

/// What every search needs of an entity, in one cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(crate) struct Row {
    pub position: Vec3,
    /// From 0 to 1.
    pub health_fraction: f32,
    pub facing: Vec3,
    pub radius: f32,
    pub key: u64,
    pub id: u32,
    pub details: u32,
    /// Infinite for an entity without health, which no damage saturates.
    pub health: f32,
    pub missing_health: f32,
    /// The row of the target that it holds, if it has a duty.
    pub held: u32,
    pub duty: Duty,
    pub side: Side,
    pub standing: Standing,
}

/// What a [squad](super::squad) is to do for a row: hold its target by a plan, and maybe scan for a better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, bytemuck::Zeroable)]
pub(crate) struct Duty(u16);

impl Duty {
    pub const NONE: Self = Self(u16::MAX);
    pub const MOST_PLANS: usize = u16::MAX as usize / 2;

    #[inline(always)]
    pub fn new(plan: usize, scans: bool) -> Self {
        Self((plan as u16) << 1 | u16::from(scans))
    }

    #[inline(always)]
    pub fn is_some(self) -> bool {
        self != Self::NONE
    }

    #[inline(always)]
    pub fn plan(self) -> usize {
        usize::from(self.0 >> 1)
    }

    #[inline(always)]
    pub fn scans(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Row {
    pub const BLANK: Self = Self {
        position: Vec3::ZERO,
        health_fraction: 1.0,
        facing: Vec3::X,
        radius: 0.0,
        key: 0,
        id: 0,
        details: NONE,
        health: f32::INFINITY,
        missing_health: 0.0,
        held: NONE,
        duty: Duty::NONE,
        side: Side::TEAMLESS,
        standing: Standing::Untargetable,
    };

    #[inline]
    pub fn set_health(&mut self, current: f32, max: f32) {
        use crate::space::real::Real as _;
        self.health = current;
        self.health_fraction = (current / max).unit_clamped();
        self.missing_health = max - current;
        if current <= 0.0 {
            self.standing = Standing::Dead;
        }
    }

    #[inline(always)]
    pub fn has_sound_radius(&self) -> bool {
        (0.0..=f32::MAX).contains(&self.radius)
    }

    /// Takes it out of every search, and its position out of the grid's reckoning.
    pub fn set_aside(&mut self) {
        (self.position, self.standing, self.duty) = (Vec3::ZERO, Standing::Broken, Duty::NONE);
    }

    #[inline]
    pub fn tiebreak(&self) -> Tiebreak {
        Tiebreak { key: self.key, id: self.id }
    }

    /// Whether its own slots may pick.
    #[inline]
    pub fn is_active(&self) -> bool {
        matches!(self.standing, Standing::Target | Standing::Untargetable)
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

/// A row with its details.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit<'a> {
    pub row: &'a Row,
    pub details: &'a Details,
}

impl<'a> Unit<'a> {
    #[inline]
    pub fn body(self) -> Body {
        Body { radius: self.row.radius, half_size: self.details.half_size }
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
    pub details: Vec<Details>,
    /// Whether any body is a box.
    pub has_boxes: bool,
    plain: Details,
}

impl Table {
    #[inline(always)]
    pub fn unit(&self, row: u32) -> Unit<'_> {
        let row = &self.rows[row as usize];
        Unit { row, details: self.details.get(row.details as usize).unwrap_or(&self.plain) }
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
