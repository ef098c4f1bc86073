//! Scripted players in a crowd.

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::{Camera, Engaged, Engagement, Player, Pose, Profile, Selector, Viewpoint};

use super::Scene;

impl Scene {
    /// Adds players to team 1, who are not among its [`units`](Self::units).
    ///
    /// Each has a camera, a pushed stick and engagement, and searches at every tick unless it holds a lock. It
    /// presses for a lock whenever it has none, flicks about twice a second, and lets go about every two seconds.
    pub fn add_players(&mut self, count: usize) {
        let profile = Profile::soulslike()
            .on_demand(false)
            .scan_interval_seconds(0.0)
            .engagement(Engagement::within(10.0));
        let profile = self.targeting.add_profile("player", profile).expect("the profile is valid");
        for number in 0..count {
            let (_, pen) = self.shape.place(number, self.units.len());
            let player = self.spawn_in(pen, Some(1), profile);
            self.world.insert(player, (Player::new(), Engaged::new())).expect("the player was just spawned");
        }
    }

    pub(super) fn steer_players(&mut self) {
        for (player, selector, pose) in self.world.query_mut::<(&mut Player, &mut Selector, &Pose)>() {
            let over_the_shoulder = pose.position - 4.0 * pose.facing + 2.0 * Vec3::Z;
            let camera = Camera::new(over_the_shoulder, pose.facing - 0.1 * Vec3::Z, Vec3::Z);
            selector.set_viewpoint(Viewpoint::new().camera(camera).stick(Vec2::Y));
            let whim = self.random.fraction();
            player.set_flick_stick(match whim {
                ..0.05 => Vec2::NEG_X,
                0.05..0.1 => Vec2::X,
                _ => Vec2::ZERO,
            });
            if player.lock().is_none() || whim > 0.975 {
                player.press_lock();
            }
        }
    }
}
