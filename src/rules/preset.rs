use super::Profile;
use super::controls::{Engagement, LockOn, StickAim};
use super::policy_builders::{
    Alignment, Condition, Distance, InputDirection, LineOfSight, ScreenBox, ViewAngle,
};

pub(super) const SCAN_RADIUS: f32 = 20.0;

impl Profile {
    /// Preset: brawling toward the stick, with no lock. Engaged at 10 and released at 13.
    pub fn freeflow() -> Self {
        Self::for_player()
            .policy(Distance::new().max(8.5).veto())
            .policy(InputDirection::new().weight(2.0))
            .policy(LineOfSight::new())
            .lock(LockOn::new().enabled(false))
            .engagement(Engagement::within(10.0).exit_radius(13.0))
    }

    /// Preset: melee within 4 and 45 degrees of the camera's direction, with a lock near the screen's centre.
    pub fn over_the_shoulder() -> Self {
        Self::for_player()
            .policy(Distance::new().max(4.0).veto())
            .policy(ViewAngle::new().along_camera().max_degrees(45.0).veto())
            .policy(LineOfSight::new())
            .lock(central_lock())
    }

    /// Preset: the near before the central, with a lock near the screen's centre.
    pub fn soulslike() -> Self {
        Self::for_player()
            .policy(Distance::new().weight(2.0))
            .policy(ViewAngle::new().at_camera())
            .policy(LineOfSight::new())
            .lock(central_lock())
    }

    /// Preset: something near, in the middle of the screen.
    pub fn grab() -> Self {
        Self::for_player()
            .policy(ScreenBox::new())
            .policy(Distance::new().weight(3.0))
            .policy(LineOfSight::new())
    }

    /// Preset: twin-stick aiming out to `range` on the ground plane, with a switch cooldown of 0.2 s.
    ///
    /// It is continuous, since a pick on demand would ignore its margin and cooldown.
    pub fn stick_aim(range: f32, aim: StickAim) -> Self {
        // Alignment rates `1 - (1 - dot) / 2`, so the score is 1 less the formula over the total weight.
        let (angle, distance) = (2.0 * aim.angle_weight, aim.distance_weight);
        let total = if angle + distance > 0.0 { angle + distance } else { 1.0 };
        let half_cone = aim.cone_degrees / 2.0;
        Self::within(range)
            .planar(true)
            .budget_exempt(true)
            .policy(Alignment::new().along_stick().weight(angle))
            .policy(Distance::new().weight(distance))
            .policy(InputDirection::new().max_degrees(half_cone).weight(0.0).acquire_only())
            .policy(Condition::stick_pushed().acquire_only())
            .switch_margin(aim.margin / total)
            .switch_cooldown_seconds(0.2)
    }

    fn for_player() -> Self {
        Self::within(SCAN_RADIUS)
            .on_demand(true)
            .scan_interval_seconds(0.15)
            .drop_zero_score(true)
            .budget_exempt(true)
    }
}

fn central_lock() -> LockOn {
    LockOn::new()
        .policy(ViewAngle::new().at_camera().max_degrees(20.0).veto())
        .policy(LineOfSight::new().at_camera().weight(1.0))
        .break_distance(25.0)
}
