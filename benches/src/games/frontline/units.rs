//! The game's own components and its turrets, which both sides share.

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::hecs::Entity;

use crate::games::scenes::{Unit, WEAPONS, Weapon};

pub const MAX_TURRETS: usize = 3;

pub struct Transform {
    pub translation: Vec3,
    /// Of any length.
    pub forward: Vec2,
}

/// In whole numbers, as is damage, so that sums of claims are exact.
pub struct Vitals {
    pub points: f32,
    pub max: f32,
}

/// Hits at once.
#[derive(Clone, Copy)]
pub struct Shot {
    pub source: Entity,
    pub slot: u8,
    pub target: Entity,
}

#[derive(Clone, Copy)]
pub struct Arc {
    pub left_degrees: f32,
    pub width_degrees: f32,
    /// The direction of `left_degrees`, ahead and left.
    pub heading: Vec2,
    /// The cotangent of half the width plus 0.01 degrees, which is swarmlock's allowance for rounding.
    pub cotangent: f32,
}

const FRONT: Arc = Arc { left_degrees: 0.0, width_degrees: 90.0, heading: Vec2::X, cotangent: 0.999_651 };
const PORT: Arc =
    Arc { left_degrees: 90.0, width_degrees: 180.0, heading: Vec2::Y, cotangent: -1.745_329e-4 };
const STARBOARD: Arc = Arc { left_degrees: -90.0, heading: Vec2::NEG_Y, ..PORT };

pub struct Turret {
    pub weapon: Weapon,
    pub damage: f32,
    pub cooldown_ticks: u32,
    /// Ahead, left and up.
    pub mount: Option<Vec3>,
    /// Only with a mount.
    pub arc: Option<Arc>,
}

impl Turret {
    const fn new(weapon: usize, damage: f32, cooldown_ticks: u32) -> Self {
        Self { weapon: WEAPONS[weapon], damage, cooldown_ticks, mount: None, arc: None }
    }

    const fn at(self, offset: [f32; 3], arc: Option<Arc>) -> Self {
        Self { mount: Some(Vec3::from_array(offset)), arc, ..self }
    }
}

pub static TURRETS: [Turret; 8] = [
    Turret::new(0, 6.0, 23),                                       // rifle
    Turret::new(1, 35.0, 47).at([0.3, 0.0, 0.8], None),            // cannon
    Turret::new(0, 3.0, 11).at([1.2, 0.0, 0.2], Some(FRONT)),      // hull gun
    Turret::new(0, 4.0, 13).at([0.0, 1.2, 0.2], Some(PORT)),       // port gun
    Turret::new(0, 4.0, 13).at([0.0, -1.2, 0.2], Some(STARBOARD)), // starboard gun
    Turret::new(2, 50.0, 61).at([0.5, 0.0, 0.5], Some(FRONT)),     // howitzer
    Turret::new(3, 8.0, 17).at([0.0, 0.0, 1.0], None),             // flak
    Turret::new(4, 40.0, 53),                                      // bomb
];

/// A unit's turrets, by slot. One tank in four has side guns.
pub fn turrets(unit: &Unit, number: usize) -> &'static [u8] {
    match unit.weapons {
        [0] => &[0],
        [1, 0] if number.is_multiple_of(4) => &[1, 3, 4],
        [1, 0] => &[1, 2],
        [2] => &[5],
        [3] => &[6],
        [4] => &[7],
        _ => &[],
    }
}
