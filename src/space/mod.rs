//! Geometry that gives the same bits on every CPU: it uses `+ - * /` and `sqrt` alone.

pub(crate) mod aim;
mod angle;
pub(crate) mod body;
pub(crate) mod camera;
mod height;
pub(crate) mod intercept;
pub(crate) mod mount;
mod outline;
mod range;
mod real;
mod rectangle;
pub(crate) mod sight;
mod simd;
pub(crate) mod up;

pub(crate) use self::aim::{AimPoints, Aims};
pub(crate) use self::angle::{
    ANGLE_SLACK_DEGREES, Axis, DEGREES_PER_RADIAN, RADIANS_PER_DEGREE, sin_cos_degrees, widest_within,
};
pub(crate) use self::body::{Body, Solid, Turns};
pub(crate) use self::camera::Camera;
pub(crate) use self::height::{HeightLimit, ranges_at, reach_at};
pub(crate) use self::mount::Mount;
pub(crate) use self::outline::Outline;
pub(crate) use self::range::{Band, Metric, Miss, OVERFLOWING_LENGTH, less_radii, outward};
pub(crate) use self::real::{Real, dot, length};
pub(crate) use self::sight::barrier::Barrier;
pub(crate) use self::sight::{SightEnd, SightGrid};
pub(crate) use self::simd::lanes::{
    GROUP, LANE_NUMBERS, LANES, bits_of, bits_where, first_bits, higher, lower, set_bits,
};
pub(crate) use self::simd::{Kernel, Simd, run_widest, with_widest_registers};
pub(crate) use self::up::Up;
