//! The profiles that scenes use.

use swarmlock::{Custom, CustomPolicy, Distance, Hurt, Pair, Profile, Targeting, View, ViewAngle};

/// How the units of a scene choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scoring {
    /// No policies.
    Nearest,
    /// Distance 2, view angle 1 and health 1.
    Weighted,
    /// Health alone, so distance bounds nothing.
    LowestHealth,
    /// Distance 2, and 1 for a policy of the game's own that reads [`Threat`].
    Custom,
}

impl Scoring {
    /// As it is printed in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nearest => "nearest",
            Self::Weighted => "weighted",
            Self::LowestHealth => "lowest_health",
            Self::Custom => "custom",
        }
    }

    pub(super) fn register(self, targeting: &mut Targeting) {
        if self == Self::Custom {
            targeting.add_custom_policy("threat", PreferThreat);
        }
    }

    pub(super) fn profile(self, radius: f32) -> Profile {
        let profile = Profile::within(radius).switch_margin(0.0);
        let distance = Distance::new().weight(2.0);
        match self {
            Self::Nearest => profile,
            Self::Weighted => profile.policy(distance).policy(ViewAngle::new()).policy(Hurt::new()),
            Self::LowestHealth => profile.policy(Hurt::new()),
            Self::Custom => profile.policy(distance).policy(Custom::named("threat")),
        }
    }
}

/// Component: a number from 0 to 1 that the library knows nothing about.
#[derive(Clone, Copy, Debug)]
pub struct Threat(pub f32);

struct PreferThreat;

impl CustomPolicy for PreferThreat {
    fn rate(&self, pair: &Pair, view: &View<'_>) -> f32 {
        view.get::<Threat>(pair.target).map_or(0.0, |threat| threat.0)
    }

    fn depends_on_target_alone(&self) -> bool {
        true
    }
}
