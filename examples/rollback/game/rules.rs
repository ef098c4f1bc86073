//! The profiles, abilities, terrain and horde of the game.

use swarmlock::prelude::*;
use swarmlock::topics::director::{Amount, Director, DirectorSettings, Learning};
use swarmlock::topics::getting_started::Error;
use swarmlock::topics::players::{Engagement, LockOn};
use swarmlock::topics::profiles::{Alignment, Condition, Lead, SightGrid, Splash, Teams};

use super::units::Field;

/// The wall runs along x = 0.
pub const WALL_COLUMN: u32 = 24;

pub fn targeting(field: Field) -> Targeting {
    let mut targeting = Targeting::new(Up::Z);
    for (name, ability) in abilities() {
        targeting.add_ability(name, ability).expect("the abilities are valid");
    }
    for (name, profile) in profiles() {
        targeting.add_profile(name, profile).expect("the profiles are valid");
    }
    targeting.set_sight_grid(terrain(field).expect("the terrain is valid"));
    targeting
}

fn abilities() -> [(&'static str, Ability); 4] {
    let within = |range| Ability::new().policy("reach", AbilityPolicy::range(range));
    let arrow = within(10.0)
        .policy("sight", AbilityPolicy::line_of_sight())
        .cooldown_seconds(0.7)
        .effect(Effect::damage(12.0));
    let stab = within(2.5)
        .policy("ahead", AbilityPolicy::facing_cone(70.0))
        .cooldown_seconds(0.4)
        .effect(Effect::damage(9.0));
    let mend = within(8.0).cooldown_seconds(0.3).cost("mana", 10.0).effect(Effect::add("health", 7.0));
    let smite = within(18.0)
        .charges(2)
        .recharge_seconds(1.1)
        .effect(Effect::damage(15.0))
        .effect(Effect::add_tag("marked"));
    [("arrow", arrow), ("stab", stab), ("mend", mend), ("smite", smite)]
}

pub fn profiles() -> [(&'static str, Profile); 5] {
    let archer = Profile::within(10.0)
        .policy(Distance::new().weight(2.0))
        .policy(ViewAngle::new().max_degrees(100.0).veto())
        .policy(Hurt::new())
        .policy(Condition::any_tag(["marked"]).optional())
        .policy(LineOfSight::new())
        .switch_cooldown_seconds(0.3)
        .claims(Claims::damage(12.0));
    let pikeman = Profile::within(9.0)
        .planar(true)
        .edge_to_edge(true)
        .weapon_range(1.5)
        .policy(LineOfSight::new())
        .scan_interval_seconds(0.4)
        .memory_seconds(1.0)
        .claims(Claims::slots(2).pile_on());
    let medic = Profile::within(8.0)
        .teams(Teams::Friends)
        .policy(Hurt::new().below(1.0))
        .claims(Claims::healing(7.0));
    let ballista = Profile::within(10.0)
        .min_range(2.0)
        .ability("arrow")
        .tier(["medic"])
        .policy(Splash::within(2.0))
        .policy(Alignment::new())
        .policy(Lead::at_speed(3.5))
        .scan_interval_seconds(0.3);
    let hero = Profile::soulslike()
        .on_demand(false)
        .lock(LockOn::new().break_on_sight(true).grace_seconds(0.4).shared(true))
        .engagement(Engagement::within(6.0));
    [("archer", archer), ("pikeman", pikeman), ("medic", medic), ("ballista", ballista), ("hero", hero)]
}

/// A wall with gates, and a hedge on either side of it.
fn terrain(field: Field) -> Result<SightGrid, Error> {
    let mut grid = SightGrid::new(2 * WALL_COLUMN, field.length, 1.0, [-(WALL_COLUMN as f32), 0.0])?;
    for row in 0..field.length {
        grid.set_blocked(WALL_COLUMN, row, row % 8 < 4)?;
        if row % 5 == 0 {
            grid.set_heights(WALL_COLUMN - 4 + row % 2 * 8, row, 0.25, 0.5)?;
        }
    }
    Ok(grid)
}

pub fn director(field: Field) -> Director {
    let length = field.length as f32;
    let horde = DirectorSettings::new([0.0, length / 2.0, 0.0], [16.0, length, 0.0], 1.0)
        .seed(9)
        .team(Team(2))
        .radius(Amount::random(0.2, 0.5))
        .health(Amount::random(10.0, 40.0))
        .speed(Amount::random(1.0, 5.0))
        .lifespan_seconds(0.3)
        .spawn_each_beat(field.length / 8)
        .min_player_distance(3.0)
        .recent_seconds(0.5)
        .learner(Learning::new().regions([2, 2, 1]));
    Director::new(horde).expect("the settings are valid")
}
