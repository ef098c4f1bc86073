use super::Policy;
use crate::base::keys::keys;
use crate::base::setters::setters;

/// Declares a table of settings. Each is optional, so that a file can change one and leave a preset's others.
macro_rules! settings {
    (
        $(#[$doc:meta])* $name:ident { $($(#[$key_doc:meta])* $key:ident: $type:ty,)+ }
        $($(#[$policy_doc:meta])* $policies:ident)?
    ) => {
        keys! {
            $(#[$doc])*
            ///
            /// Like that of a [`Profile`](crate::Profile), its serde form is for self-describing formats.
            #[derive(Clone, Debug, Default, PartialEq)]
            #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
            #[must_use]
            pub struct $name {
                ..
                $($key: Option<$type>,)+
                $($policies: Option<Vec<Policy>>,)?
            }
        }

        impl $name {
            /// The defaults.
            pub fn new() -> Self {
                Self::default()
            }

            setters!($($(#[$key_doc])* $key($key: $type);)+);

            $(
                $(#[$policy_doc])*
                pub fn policy(mut self, policy: impl Into<Policy>) -> Self {
                    self.$policies.get_or_insert_default().push(policy.into());
                    self
                }

                pub(crate) fn policies(&self) -> &[Policy] {
                    self.$policies.as_deref().unwrap_or_default()
                }
            )?

            pub(crate) fn over(self, base: Self) -> Self {
                Self { $($key: self.$key.or(base.$key),)+ $($policies: self.$policies.or(base.$policies),)? }
            }
        }
    };
}

settings! {
    /// How a slot follows an [order](crate::Slot::set_order).
    Orders {
        /// While the ordered target cannot be hit, picks one that can, as with no order; off by default.
        yield_out_of_reach: bool,
        /// How long an order outlasts its target being hidden or despawned; 0 by default.
        hidden_seconds: f64,
    }
}

settings! {
    /// How a [`Player`](crate::Player) takes a lock, and when it breaks.
    LockOn {
        /// Whether locking is allowed; it is by default.
        enabled: bool,
        /// Breaks a lock whose target stays farther than this from the character; 0, never, by default.
        break_distance: f32,
        /// Breaks a lock whose target stays out of sight; off by default.
        break_on_sight: bool,
        /// How long a target may stay too far or out of sight; 1 by default.
        grace_seconds: f64,
        /// Lets teammates read the lock and get events for it; off by default.
        shared: bool,
        /// When the target dies, despawns or is hidden by fog, locks whom a press would; off by default.
        pass_on_death: bool,
    }
    /// Adds a policy for choosing whom a press locks. With none, a press locks the soft target.
    policies
}

settings! {
    /// How a flick of a stick moves a lock.
    Flick {
        /// Whether the stick flicks; it does by default.
        enabled: bool,
        /// How far the stick must be pushed, from 0.1 to 1; 0.6 by default.
        activation: f32,
        /// How far it must come back before the next flick; 0.3 by default.
        rearm: f32,
        /// The least time between two flicks; 0.25 by default.
        cooldown_seconds: f64,
        /// How far, on screen, a candidate may lie from the flick's direction; 60 by default.
        cone_half_degrees: f32,
        /// The widest angle, at the character, between the present lock and the next; 90 by default.
        max_degrees: f32,
        /// The weight of lying in the flick's direction; 0.35 by default.
        direction_weight: f32,
        /// The weight of lying near the present lock on screen; 0.65 by default.
        proximity_weight: f32,
        /// Swaps left and right.
        invert_x: bool,
        /// Swaps up and down.
        invert_y: bool,
    }
    /// Adds a policy that rates and vetoes for switching only.
    policies
}

settings! {
    /// When a selector with an [`Engaged`](crate::Engaged) component is in a fight.
    Engagement {
        /// Whether it applies; it does by default.
        enabled: bool,
        /// A hostile within this distance engages, whatever the walls and the profile's radius. Required.
        radius: f32,
        /// A hostile within this distance keeps it engaged; 1.25 times the radius by default.
        exit_radius: f32,
        /// How long it stays engaged after the last hostile has left; 1.5 by default.
        linger_seconds: f64,
        /// Counts the neutral and the teamless too; off by default.
        neutrals: bool,
    }
}

impl Engagement {
    /// Engaged by a hostile up to and including `radius` away.
    pub fn within(radius: f32) -> Self {
        Self::new().radius(radius)
    }
}

/// The settings of [`Profile::stick_aim`](crate::Profile::stick_aim), which picks by
/// [a formula](crate::topics::players#stick-aiming).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct StickAim {
    pub(crate) cone_degrees: f32,
    pub(crate) angle_weight: f32,
    pub(crate) distance_weight: f32,
    pub(crate) margin: f32,
}

impl Default for StickAim {
    fn default() -> Self {
        Self::new()
    }
}

impl StickAim {
    /// The defaults.
    pub fn new() -> Self {
        Self { cone_degrees: 90.0, angle_weight: 1.0, distance_weight: 0.3, margin: 0.05 }
    }

    setters! {
        /// The full width of the cone around the stick that challengers must be in; 90 by default.
        cone_degrees(cone_degrees: f32);
        /// The cost of lying at a right angle to the stick; 1 by default.
        angle_weight(angle_weight: f32);
        /// The cost of lying at the rim of the range; 0.3 by default.
        distance_weight(distance_weight: f32);
        /// A challenger's cost plus this must still be lower than the held target's; 0.05 by default.
        margin(margin: f32);
    }
}
