//! The ratings of the `random` policy. Peers and saved games rely on their bits.
//!
//! A rating for each pair would leave a node nothing to bound. Seekers therefore share a few streams, and within one a
//! rating depends on the target alone, which the search's target cache bounds.

use crate::base::spread;

const STREAM_BITS: u32 = 3;
/// As many as an `f32` holds exactly.
const RATING_BITS: u32 = f32::MANTISSA_DIGITS;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stream(u8);

impl Stream {
    #[inline]
    pub fn of(seeker_key: u64) -> Self {
        Self((spread(seeker_key) >> (u64::BITS - STREAM_BITS)) as u8)
    }

    #[inline]
    pub fn number(self) -> u8 {
        self.0
    }

    /// From 0 to just under 1.
    #[inline]
    pub fn rating(self, seed: u32, target_key: u64) -> f32 {
        // Inverted, since 0 would stay 0 and always rate key 0 the lowest.
        let salt = spread(!(u64::from(seed) << STREAM_BITS | u64::from(self.0)));
        (spread(spread(target_key) ^ salt) >> (u64::BITS - RATING_BITS)) as f32 / (1 << RATING_BITS) as f32
    }
}
