//! What every search needs of an entity.

use bytemuck::{Pod, Zeroable, cast, cast_ref};
use glam::Vec3;
use wide::f32x4;

use crate::rules::{ANYONE, Side, fold_teams};
use crate::space::Real;

/// Stands for no row.
pub(crate) const NONE: u32 = u32::MAX;

/// Two SIMD words, which a [leaf](super::leaf) transposes.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Row {
    pub position: Vec3,
    /// From 0 to 1.
    pub health: f32,
    /// The radius of its body, or of a sphere around its box.
    pub extent: f32,
    /// Its [categories and tags](crate::rules::name_bits).
    pub names: u32,
    /// The entity's.
    pub id: u32,
    pub status: Status,
}

/// A row's team, fog and flags, in one word that SIMD lanes test with masks.
///
/// Teams share eight bits, so a mask only rules out; `side` and the table's `seen_by` are exact.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(4))]
pub(crate) struct Status {
    side_bit: u8,
    seen_by_bits: u8,
    pub(super) side: Side,
    flags: u8,
}

/// One bit of a [`Status`].
#[derive(Clone, Copy)]
#[repr(u8)]
pub(crate) enum Flag {
    /// It holds bad data, or is vacant.
    Broken = 1,
    Dead = 2,
    Untargetable = 4,
    Boxed = 8,
    SeveralAims = 16,
    /// An ability has killed it since the snapshot was taken. It keeps its place in the index.
    Killed = 32,
}

const DEAD: u8 = Flag::Dead as u8 | Flag::Killed as u8;
/// Any of these flags keeps a row from being picked.
const NO_TARGET: u8 = Flag::Broken as u8 | DEAD | Flag::Untargetable as u8;

impl Status {
    /// A status is the union of this word, the next, and its flags.
    #[inline(always)]
    pub fn of_side(side: Side) -> u32 {
        cast::<_, u32>(Self { side, ..Self::zeroed() }) | Self::mask_of_sides(1) << (side.index() % 8)
    }

    #[inline(always)]
    pub fn of_seen_by(teams: u64) -> u32 {
        cast(Self { seen_by_bits: fold_teams(teams), ..Self::zeroed() })
    }

    #[inline(always)]
    pub(super) fn side_byte() -> u32 {
        cast(Self { side: cast(u8::MAX), ..Self::zeroed() })
    }

    /// The mask of these [folded](crate::rules::relation::Sides::folded) sides.
    #[inline(always)]
    pub fn mask_of_sides(folded: u8) -> u32 {
        cast(Self { side_bit: folded, ..Self::zeroed() })
    }

    #[inline(always)]
    pub fn mask_of_non_targets() -> u32 {
        cast(Self { flags: NO_TARGET, ..Self::zeroed() })
    }

    /// The mask of those that `side` may see.
    #[inline(always)]
    pub fn mask_seen_by(side: Side) -> u32 {
        match side.team() {
            Some(team) => cast(Self { seen_by_bits: 1 << (team.0 % 8), ..Self::zeroed() }),
            None => Self::mask_of_sides(u8::MAX),
        }
    }
}

impl Flag {
    #[inline(always)]
    pub fn mask_if(self, condition: bool) -> u32 {
        if condition { self.mask() } else { 0 }
    }

    #[inline(always)]
    pub fn mask(self) -> u32 {
        cast(Status { flags: self as u8, ..Status::zeroed() })
    }
}

impl Row {
    /// A teamless, unhurt point that all see and can pick.
    pub const BLANK: Self = Self {
        position: Vec3::ZERO,
        health: 1.0,
        extent: 0.0,
        names: ANYONE,
        id: 0,
        status: Status { side_bit: 1, seen_by_bits: u8::MAX, side: Side::TEAMLESS, flags: 0 },
    };

    /// Position and health, and the rest.
    #[inline(always)]
    pub fn words(&self) -> &[f32x4; 2] {
        cast_ref(self)
    }

    #[inline(always)]
    pub fn side(&self) -> Side {
        self.status.side
    }

    #[inline(always)]
    pub fn health_fraction(current: f32, max: f32) -> f32 {
        (current / max).unit_clamped()
    }

    /// Takes it out of every search, and its bad numbers out of the index.
    pub fn set_aside(&mut self) {
        (self.position, self.extent) = (Vec3::ZERO, 0.0);
        self.status.flags = Flag::Broken as u8;
    }

    #[inline(always)]
    pub fn mark(&mut self, flag: Flag) {
        self.status.flags |= flag as u8;
    }

    pub fn set_killed(&mut self, is_killed: bool) {
        self.status.flags =
            (self.status.flags & !(Flag::Killed as u8)) | (u8::from(is_killed) * Flag::Killed as u8);
    }

    #[inline(always)]
    pub fn is(&self, flag: Flag) -> bool {
        self.status.flags & flag as u8 != 0
    }

    #[inline(always)]
    pub fn is_dead(&self) -> bool {
        self.status.flags & DEAD != 0
    }

    /// Whether its own slots may pick.
    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.status.flags & (Flag::Broken as u8 | DEAD) == 0
    }

    /// Whether it may be picked.
    #[inline(always)]
    pub fn is_target(&self) -> bool {
        self.status.flags & NO_TARGET == 0
    }

    /// Whether it was a target when the snapshot was taken.
    #[inline(always)]
    pub fn is_indexed(&self) -> bool {
        self.status.flags & NO_TARGET & !(Flag::Killed as u8) == 0
    }
}
