//! Hashing that gives one result on every platform.

use std::hash::{Hash, Hasher};

use glam::{Vec2, Vec3};

/// A [`Hasher`] for desync checks: 64-bit FNV-1a, the same on 32-bit and 64-bit little-endian targets.
///
/// Every component and [`State`](crate::State) implements [`Hash`]. Feed entities in an order of your own,
/// such as by key, since hecs's order changes after a restore.
#[derive(Clone, Copy, Debug)]
pub struct Checksum(u64);

impl Checksum {
    /// A checksum of nothing yet.
    pub const fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub(crate) const fn with_bytes(mut self, bytes: &[u8]) -> Self {
        let mut at = 0;
        while at < bytes.len() {
            self.0 = (self.0 ^ bytes[at] as u64).wrapping_mul(0x0100_0000_01b3);
            at += 1;
        }
        self
    }

    pub(crate) const fn value(self) -> u64 {
        self.0
    }
}

impl Default for Checksum {
    fn default() -> Self {
        Self::new()
    }
}

impl Hasher for Checksum {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        *self = self.with_bytes(bytes);
    }

    fn write_usize(&mut self, value: usize) {
        self.write_u64(value as u64);
    }

    fn write_isize(&mut self, value: isize) {
        self.write_i64(value as i64);
    }
}

/// Spreads neighbouring keys evenly over all 64 bits (Fibonacci hashing).
#[inline]
pub(crate) fn spread(key: u64) -> u64 {
    let once = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (once ^ (once >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Hashes floats by their bits. All zeros are one value and so are all NaNs, whose bits vary by CPU.
pub(crate) trait HashFloats {
    fn hash_floats<H: Hasher>(&self, state: &mut H);
}

impl HashFloats for f32 {
    fn hash_floats<H: Hasher>(&self, state: &mut H) {
        state.write_u32(if self.is_nan() { u32::MAX } else { (self + 0.0).to_bits() });
    }
}

impl HashFloats for f64 {
    fn hash_floats<H: Hasher>(&self, state: &mut H) {
        state.write_u64(if self.is_nan() { u64::MAX } else { (self + 0.0).to_bits() });
    }
}

impl<T: HashFloats> HashFloats for [T] {
    fn hash_floats<H: Hasher>(&self, state: &mut H) {
        self.len().hash(state);
        self.iter().for_each(|item| item.hash_floats(state));
    }
}

impl<T: HashFloats> HashFloats for Option<T> {
    fn hash_floats<H: Hasher>(&self, state: &mut H) {
        self.as_slice().hash_floats(state);
    }
}

impl HashFloats for Vec2 {
    fn hash_floats<H: Hasher>(&self, state: &mut H) {
        self.to_array().hash_floats(state);
    }
}

impl HashFloats for Vec3 {
    fn hash_floats<H: Hasher>(&self, state: &mut H) {
        self.to_array().hash_floats(state);
    }
}

/// State that format version 1 lacked. It hashes to nothing while there is none, so checksums without it stay as they were.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Added<T>(pub Option<T>);

impl<T> Default for Added<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Hash> Hash for Added<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|value| value.hash(state));
    }
}

/// Implements `Hash` for a struct with float fields. Leaving a field out does not compile.
macro_rules! impl_hash {
    ($type:ty { floats: $($float:ident),* $(; others: $($other:ident),*)? }) => {
        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                use $crate::base::checksum::HashFloats as _;
                let Self { $($float,)* $($($other,)*)? } = self;
                $($float.hash_floats(state);)*
                $($(std::hash::Hash::hash($other, state);)*)?
            }
        }
    };
    ($type:ty) => {
        impl std::hash::Hash for $type {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                use $crate::base::checksum::HashFloats as _;
                self.0.hash_floats(state);
            }
        }
    };
}
pub(crate) use impl_hash;
