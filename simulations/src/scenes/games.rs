//! Whole frames, with the features that games use together.

use swarmlock::{
    Abilities, Ability, AbilityId, AbilityPolicy, AutoFire, Categories, Claims, Effect, Health, Profile,
    SeenBy, Team,
};

use super::ground::{Ground, with_sight};
use super::{RADIUS, Scene, Scoring, Shape, TICK};

/// A reload lasts this many ticks.
const RELOAD: u32 = 20;
const DAMAGE: f32 = 10.0;

impl Scene {
    /// A weighted melee among hills and groves, with sight, fog, three tiers, claims on damage, and a deferred shot
    /// from every unit each second.
    pub fn battle(units: usize, scan_interval_seconds: f64) -> Self {
        const KINDS: [&str; 4] = ["armour", "archer", "infantry", "infantry"];
        let ground = Ground::groves(Shape::Melee, units).with_hills();
        let mut scene = Self::on_ground(Shape::Melee, Scoring::Weighted, units, ground, |profile| {
            as_in_a_game(profile, scan_interval_seconds)
                .tier([KINDS[0]])
                .tier([KINDS[1]])
                .claims(Claims::damage(DAMAGE))
        });
        for (number, unit) in scene.units.iter().enumerate() {
            let traits = (Categories::new([KINDS[number / 2 % KINDS.len()]]), SeenBy(u64::MAX));
            scene.world.insert(*unit, traits).expect("the unit was just spawned");
        }
        scene.arm(RADIUS, AutoFire::deferred);
        scene
    }

    /// A horde among groves, against four players. Zombies see 50 far, remember, share 8 slots a player, and bite.
    pub fn zombies(zombies: usize, scan_interval_seconds: f64) -> Self {
        const BITE: f32 = 1.5;
        let ground = Ground::groves(Shape::Horde, zombies);
        let mut scene = Self::on_ground(Shape::Horde, Scoring::Nearest, zombies, ground, |_| {
            as_in_a_game(Profile::within(50.0), scan_interval_seconds)
                .keep_radius(60.0)
                .weapon_range(BITE)
                .memory_seconds(3.0)
                .claims(Claims::slots(8).pile_on())
        });
        scene.world.query_mut::<&mut Team>().into_iter().for_each(|team| *team = Team(0));
        scene.add_players(4);
        scene.arm(BITE, AutoFire::instant);
        scene
    }

    /// Plays the library's part of a whole frame: picks, last tick's shots landing, and new ones leaving.
    pub fn frame(&mut self) {
        self.update();
        self.targeting.land_all(&mut self.world);
        self.targeting.execute(&mut self.world);
    }

    /// Hands out a weapon over the course of one reload, so that units do not fire in volleys.
    fn arm(&mut self, range: f32, trigger: fn(AbilityId) -> AutoFire) {
        let weapon = Ability::new()
            .policy("range", AbilityPolicy::range(range))
            .cooldown_seconds((TICK * RELOAD).as_secs_f64())
            .effect(Effect::damage(DAMAGE));
        let weapon = self.targeting.add_ability("weapon", weapon).expect("the ability is valid");
        for wave in 0..RELOAD as usize {
            for unit in self.units.iter().skip(wave).step_by(RELOAD as usize) {
                self.world
                    .insert(*unit, (Abilities::new([weapon]), trigger(weapon)))
                    .expect("the unit lives");
            }
            self.advance();
            self.frame();
        }
    }

    /// Keeps the size of a crowd that fights.
    pub(super) fn raise_the_dead(&mut self) {
        let healths = self.world.query_mut::<&mut Health>().into_iter();
        healths.filter(|health| !health.is_alive()).for_each(|health| health.current = health.max);
    }

    /// About once a second, each unit has one chance in four of being hidden from the enemy.
    pub(super) fn shift_fog(&mut self) {
        for (seen_by, team) in self.world.query_mut::<(&mut SeenBy, &Team)>() {
            if self.random.fraction() < TICK.as_secs_f32() {
                *seen_by =
                    if self.random.fraction() < 0.25 { SeenBy::teams([*team]) } else { SeenBy(u64::MAX) };
            }
        }
    }
}

fn as_in_a_game(profile: Profile, scan_interval_seconds: f64) -> Profile {
    with_sight(profile).switch_margin(0.05).scan_interval_seconds(scan_interval_seconds)
}
