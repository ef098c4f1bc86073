//! A typed builder for each kind of policy, so that only the settings that apply to it compile.

use super::policy::{HealthMeasure, Kind, Policy, Prefer, Vantage};
use crate::base::setters::setters;

/// Declares a builder with the settings that all policies share, and `setter(args) => key = value` for its own.
macro_rules! builder {
    (
        $(#[$doc:meta])* $name:ident $(= $kind:ident)? {
            $($(#[$setter_doc:meta])* $setter:ident($($arg:ident: $type:ty)?) => $key:ident = $value:expr;)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[must_use]
        pub struct $name(Policy);

        $(
            impl $name {
                /// The policy with its defaults.
                pub fn new() -> Self {
                    Self(Policy::blank(Kind::$kind))
                }
            }

            impl Default for $name {
                fn default() -> Self {
                    Self::new()
                }
            }
        )?

        impl $name {
            setters!(
                /// Its share of the score. At 0 it only vetoes.
                weight(weight: f32) => 0.weight;
                /// Makes it veto only while a target is being acquired, never one that is held.
                acquire_only() => 0.acquire_only = Some(true);
                $($(#[$setter_doc])* $setter($($arg: $type)?) => 0 .$key = Some($value);)*
            );
        }

        impl From<$name> for Policy {
            fn from(builder: $name) -> Self {
                builder.0
            }
        }
    };
}

builder! {
    /// Rates `1 - distance / max`.
    Distance = Distance {
        /// The distance that rates 0; the radius by default.
        max(max: f32) => max = max;
        /// Rates `distance / max` instead.
        prefer_far() => prefer = Prefer::Far;
        /// Vetoes candidates beyond `max`.
        veto() => veto = true;
    }
}

builder! {
    /// Rates `1 - angle / max_degrees`, from the selector's facing.
    ViewAngle = ViewAngle {
        /// The angle that rates 0; 90 by default.
        max_degrees(degrees: f32) => max_degrees = degrees;
        /// Vetoes candidates beyond `max_degrees`.
        veto() => veto = true;
        /// Measures from the camera's position and direction.
        at_camera() => from = Vantage::Camera;
        /// Measures from the character's position, along the camera's direction.
        along_camera() => from = Vantage::CameraDirection;
        /// Measures from the slot's [heading](crate::Slot::set_heading).
        along_turret() => from = Vantage::Turret;
    }
}

builder! {
    /// Rates `(1 + cos angle) / 2`, from the selector's facing.
    Alignment = Alignment {
        /// Measures from the camera's position and direction.
        at_camera() => from = Vantage::Camera;
        /// Measures from the character's position, along the camera's direction.
        along_camera() => from = Vantage::CameraDirection;
        /// Measures from the slot's [heading](crate::Slot::set_heading).
        along_turret() => from = Vantage::Turret;
        /// Measures from the stick's direction on the ground. All rate 1 while it rests.
        along_stick() => from = Vantage::Stick;
    }
}

builder! {
    /// Rates `1 - health / max_health`; `health` in files. No health counts as full.
    Hurt = Health {
        /// Rates `health / max_health` instead.
        prefer_healthy() => prefer = Prefer::High;
        /// Vetoes candidates with this fraction of their health or more. Healers use 1.
        below(fraction: f32) => below = fraction;
    }
}

impl Hurt {
    /// Rates by `health / max` in place of the fraction. [`below`](Self::below) is still a fraction.
    pub fn by_current(self, max: f32) -> Self {
        Self(Policy { measure: Some(HealthMeasure::Current), max: Some(max), ..self.0 })
    }

    /// Rates by `max_health / max` in place of the fraction. [`below`](Self::below) is still a fraction.
    pub fn by_max(self, max: f32) -> Self {
        Self(Policy { measure: Some(HealthMeasure::Max), max: Some(max), ..self.0 })
    }
}

builder! {
    /// Rates each target by a hash of its [`Key`](crate::Key), the same on every tick and every peer.
    ///
    /// There are eight streams of ratings, and the selector's key chooses one.
    Random = Random {
        /// Another seed gives other ratings; 0 by default.
        seed(seed: u32) => seed = seed;
    }
}

builder! {
    /// Rates one of a target's [`Values`](crate::Values), over `max`.
    Value = Value {
        /// Which value, from 0 (the default) to 3.
        index(index: u8) => index = index;
        /// The value that rates 1; 1 by default.
        max(max: f32) => max = max;
        /// Rates `1 - value / max` instead.
        prefer_low() => prefer = Prefer::Low;
    }
}

builder! {
    /// Vetoes candidates whose aim point cannot be seen from the eyes. Rates 1, with a default weight of 0.
    LineOfSight = LineOfSight {
        /// Looks from the camera.
        at_camera() => from = Vantage::Camera;
        /// A number that is passed to the game's [`Occluder`](crate::Occluder).
        channel(channel: u32) => channel = channel;
        /// Never vetoes: a hidden candidate rates 0.
        optional() => optional = true;
    }
}

builder! {
    /// Vetoes candidates to which the shot, from the eyes to the aim point, would pass through the
    /// [`Body`](crate::Body) of a visible, targetable friend. Rates 1, with a default weight of 0.
    LineOfFire = LineOfFire {
        /// Never vetoes: such a candidate rates 0.
        optional() => optional = true;
    }
}

builder! {
    /// Rates by the target's categories, as in a table of weapon against armour class. The best match counts.
    CategoryTable {
        /// The rating of a target that matches nothing; 0 by default.
        otherwise(rating: f32) => otherwise = rating;
        /// Vetoes a target that matches nothing.
        veto() => veto = true;
    }
}

impl CategoryTable {
    /// From pairs of category and rating.
    pub fn new(table: impl IntoIterator<Item = (impl Into<String>, f32)>) -> Self {
        let table = table.into_iter().map(|(category, rating)| (category.into(), rating)).collect();
        Self(Policy { table: Some(table), ..Policy::blank(Kind::CategoryTable) })
    }
}

builder! {
    /// Rates the selector's last attacker 1, and all others 0.
    LastAttacker = LastAttacker {
        /// Vetoes all others.
        veto() => veto = true;
    }
}

builder! {
    /// Rates `(enemies - friend_penalty * friends) / max`, counting the targetable entities near the candidate.
    Splash {
        /// The count that rates 1; 8 by default.
        max(count: f32) => max = count;
        /// How many enemies one friend cancels; 1 by default.
        friend_penalty(penalty: f32) => friend_penalty = penalty;
        /// Vetoes a candidate whose count is 0 or less.
        veto() => veto = true;
    }
}

impl Splash {
    /// Counts those whose centre is within `radius` of the candidate's, itself included.
    pub fn within(radius: f32) -> Self {
        Self(Policy { radius: Some(radius), ..Policy::blank(Kind::Splash) })
    }
}

builder! {
    /// Vetoes candidates that outrun a projectile. Rates 1, with a default weight of 0.
    Lead {
        /// Never vetoes: such a candidate rates 0.
        optional() => optional = true;
    }
}

impl Lead {
    /// For a projectile of this speed, against the target's [`Velocity`](crate::Velocity).
    pub fn at_speed(speed: f32) -> Self {
        Self(Policy { speed: Some(speed), ..Policy::blank(Kind::Lead) })
    }
}

builder! {
    /// Rates `1 - angle / max_degrees`, from the stick's direction on the ground. All rate 1 while it rests.
    InputDirection = InputDirection {
        /// The angle that rates 0; 90 by default.
        max_degrees(degrees: f32) => max_degrees = degrees;
        /// Vetoes candidates beyond `max_degrees`.
        veto() => veto = true;
    }
}

builder! {
    /// Rates `1 - angle / max_degrees` and vetoes beyond it: from the stick when pushed, otherwise the camera.
    AimDirection = AimDirection {
        /// The angle that rates 0; 45 by default.
        max_degrees(degrees: f32) => max_degrees = degrees;
        /// Never vetoes.
        optional() => optional = true;
    }
}

builder! {
    /// Vetoes candidates outside a rectangle of the screen, and rates from 1 at its centre to 0 at its rim.
    ScreenBox = ScreenBox {
        /// On a screen that runs from -1 to 1; `[0, 0]` by default.
        centre(centre: impl Into<[f32; 2]>) => centre = centre.into();
        /// `[0.5, 0.5]` by default; `[1, 1]` is the whole screen.
        half_size(half_size: impl Into<[f32; 2]>) => half_size = half_size.into();
        /// Never vetoes: a candidate outside it, or behind the camera, rates 0.
        optional() => optional = true;
    }
}

builder! {
    /// A test that rates 1 when it passes, and otherwise vetoes.
    Condition {
        /// Never vetoes: failing only rates 0, which pushes a decoy to the back or a quest item to the front.
        optional() => optional = true;
    }
}

impl Condition {
    /// Is of one of these [`Categories`](crate::Categories).
    pub fn category(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::naming(Kind::Category, names)
    }

    /// Has every one of these [`Tags`](crate::Tags).
    pub fn all_tags(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::naming(Kind::AllTags, names)
    }

    /// Has at least one of these [`Tags`](crate::Tags).
    pub fn any_tag(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::naming(Kind::AnyTag, names)
    }

    /// The selector's stick is pushed. Its default weight is 0.
    pub fn stick_pushed() -> Self {
        Self(Policy::blank(Kind::StickPushed))
    }

    /// Every part passes: a graded one by being within its maximum. Rates their weighted average.
    pub fn all(parts: impl IntoIterator<Item = impl Into<Policy>>) -> Self {
        Self::composing(Kind::All, parts)
    }

    /// At least one part passes. Rates as the best of those that do.
    pub fn any(parts: impl IntoIterator<Item = impl Into<Policy>>) -> Self {
        Self::composing(Kind::Any, parts)
    }

    /// `part` fails.
    pub fn not(part: impl Into<Policy>) -> Self {
        Self::composing(Kind::Not, [part])
    }

    fn naming(kind: Kind, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(Policy { names: Some(names.into_iter().map(Into::into).collect()), ..Policy::blank(kind) })
    }

    fn composing(kind: Kind, parts: impl IntoIterator<Item = impl Into<Policy>>) -> Self {
        Self(Policy { of: Some(parts.into_iter().map(Into::into).collect()), ..Policy::blank(kind) })
    }
}

builder! {
    /// Rates and vetoes by one of the game's own [`CustomPolicy`](crate::CustomPolicy) values.
    Custom {
        /// Never vetoes: a candidate that it would veto rates 0.
        optional() => optional = true;
    }
}

impl Custom {
    /// The policy that was registered under `name`.
    pub fn named(name: impl Into<String>) -> Self {
        Self(Policy { name: Some(name.into()), ..Policy::blank(Kind::Custom) })
    }
}
