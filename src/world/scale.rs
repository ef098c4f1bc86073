use crate::base::impl_hash;

/// Component: scales every cast of this entity, for upgrades and haste. A [`Cast`](crate::Cast::with_scale) can have one
/// too, as for a critical hit, and the two multiply.
///
/// A cast whose scale is out of bounds is refused as `bad_data`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct CastScale {
    /// Multiplies what effects add to attributes, and the damage or healing that slots claim. At least 0.
    pub effects: f32,
    /// Divides cooldowns and wind-ups. Above 0.
    pub rate: f32,
}

impl_hash!(CastScale { floats: effects, rate });

impl Default for CastScale {
    fn default() -> Self {
        Self::NONE
    }
}

impl CastScale {
    pub(crate) const NONE: Self = Self::new(1.0, 1.0);

    /// From the two factors. 1 changes nothing.
    pub const fn new(effects: f32, rate: f32) -> Self {
        Self { effects, rate }
    }

    pub(crate) fn is_valid(&self) -> bool {
        (0.0..=f32::MAX).contains(&self.effects) && self.rate > 0.0 && self.rate.is_finite()
    }

    /// Valid only if both are.
    pub(crate) fn times(self, other: Self) -> Option<Self> {
        let product = Self::new(self.effects * other.effects, self.rate * other.rate);
        [self, other, product].iter().all(Self::is_valid).then_some(product)
    }

    /// An amount of an effect or a claim. It stays finite, and a bad scale leaves it alone.
    #[inline]
    pub(crate) fn of_amount(self, amount: f32) -> f32 {
        if self.is_valid() { (amount * self.effects).clamp(f32::MIN, f32::MAX) } else { amount }
    }

    pub(crate) fn of(world: &hecs::World, entity: hecs::Entity) -> Self {
        world.get::<&Self>(entity).map_or(Self::NONE, |scale| *scale)
    }
}
