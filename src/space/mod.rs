//! Geometry that gives the same bits on every CPU: it uses `+ - * /` and `sqrt` alone.

pub(crate) mod aim;
pub(crate) mod angle;
pub(crate) mod body;
pub(crate) mod camera;
pub(crate) mod height;
pub(crate) mod intercept;
pub(crate) mod mount;
pub(crate) mod outline;
pub(crate) mod range;
pub(crate) mod real;
pub(crate) mod rectangle;
pub(crate) mod sight;
pub(crate) mod sight_end;
pub(crate) mod simd;
pub(crate) mod up;
