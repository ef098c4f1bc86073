use super::amount::Amount;
use super::limits::MAX_AMOUNT;
use super::motion::Heading;
use crate::base::setters::setters;
use crate::base::{Checker, impl_hash};

/// Changes to a directed target when it is activated or deactivated.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[must_use]
pub struct TargetResponse {
    pub(crate) targetable: Option<bool>,
    pub(crate) immune: Option<bool>,
    pub(crate) radius: Option<Amount>,
    pub(crate) scale: Option<f32>,
    pub(crate) speed: Option<Amount>,
    pub(crate) heading: Option<Heading>,
    pub(crate) heal: bool,
}

impl_hash!(TargetResponse { floats: radius, scale, speed, heading; others: targetable, immune, heal });

impl TargetResponse {
    /// Only the usual changes to being targetable and immune.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets [`Targetable`](crate::Targetable).
        targetable(targetable: bool);
        /// Adds or removes the tag `immune`.
        immune(immune: bool);
        /// Gives it a round [`Body`](crate::Body) of this radius, which difficulty scales as it does a new
        /// target's.
        radius(radius: impl Into<Amount>) => radius = Some(radius.into());
        /// Multiplies its size, each time.
        scale(scale: f32);
        /// Sets its speed, in world units a second.
        speed(speed: impl Into<Amount>) => speed = Some(speed.into());
        /// Turns it.
        heading(heading: Heading);
        /// Restores its full health.
        heal(heal: bool);
    }

    pub(crate) fn check(&self, checker: &mut Checker) {
        checker.inside("response", |checker| {
            if let Some(radius) = &self.radius {
                radius.check(checker, "radius", 0.0);
            }
            if let Some(scale) = self.scale {
                checker.between("scale", scale, 0.0, MAX_AMOUNT);
            }
            if let Some(speed) = &self.speed {
                speed.check(checker, "speed", 0.0);
            }
            if let Some(heading) = self.heading {
                heading.check(checker);
            }
        });
    }
}
