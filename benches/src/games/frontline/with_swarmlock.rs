//! The game's rules as swarmlock is told them: a profile and an ability for each turret.

use swarmlock::hecs::EntityBuilder;
use swarmlock::{
    Abilities, Ability, AbilityId, AbilityPolicy, AutoFire, Claims, Effect, Mount, ProfileId, ReadHealth,
    ReadPose, Selector, Slot, Targeting, WriteHealth,
};

use super::units::{TURRETS, Transform, Vitals};
use crate::games::profiles;
use crate::games::scenes::{Game, TICK};

impl ReadPose for Transform {
    #[inline]
    fn position(&self) -> [f32; 3] {
        self.translation.into()
    }

    #[inline]
    fn facing(&self) -> [f32; 3] {
        self.forward.extend(0.0).into()
    }
}

impl ReadHealth for Vitals {
    #[inline]
    fn health(&self) -> f32 {
        self.points
    }

    #[inline]
    fn max_health(&self) -> f32 {
        self.max
    }
}

impl WriteHealth for Vitals {
    fn from_max_health(max: f32) -> Self {
        Self { points: max, max }
    }

    #[inline]
    fn set_health(&mut self, health: f32) {
        self.points = health;
    }
}

pub fn targeting(game: &Game, period: u32) -> Targeting {
    let mut targeting = profiles::targeting(game);
    targeting.read_pose::<Transform>();
    targeting.write_health::<Vitals>();
    for (number, turret) in TURRETS.iter().enumerate() {
        let (name, weapon) = (number.to_string(), &turret.weapon);
        let reach = AbilityPolicy::range(weapon.weapon_range).min(weapon.min_range).edge_to_edge(true);
        let ability = Ability::new()
            .policy("reach", reach)
            .cooldown_seconds((TICK * turret.cooldown_ticks).as_secs_f64())
            .effect(Effect::damage(turret.damage));
        targeting.add_ability(&name, ability).unwrap();
        let profile = profiles::profile(game, weapon, period).claims(Claims::damage(turret.damage));
        targeting.add_profile(&name, profile).unwrap();
    }
    targeting
}

fn slot(turret: &u8) -> Slot {
    let slot = Slot::new(ProfileId::of(&turret.to_string()));
    let turret = &TURRETS[usize::from(*turret)];
    let Some(offset) = turret.mount else { return slot };
    let mount = Mount::at(offset.x, offset.y, offset.z);
    slot.mounted(turret.arc.map_or(mount, |arc| mount.arc(arc.left_degrees, arc.width_degrees)))
}

pub fn arm(turrets: &[u8], builder: &mut EntityBuilder) {
    let Some((first, others)) = turrets.split_first() else { return };
    let abilities = turrets.iter().map(|turret| AbilityId::of(&turret.to_string()));
    let triggers = abilities.clone().enumerate();
    builder.add(others.iter().map(slot).fold(Selector::from(slot(first)), Selector::with_slot));
    builder.add(triggers.fold(AutoFire::default(), |all, (slot, ability)| all.with_instant(slot, ability)));
    builder.add(Abilities::new(abilities));
}
