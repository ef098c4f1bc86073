//! Builds a scenario's world.

use swarmlock::glam::Vec2;
use swarmlock::hecs::{EntityBuilder, World};
use swarmlock::{AimPoints, Engaged, Eyes, Key, Pose, SeenBy, Targetable, Targeting, Team, Velocity};

use super::equip::{self, AttributeNames, Change};
use super::roster::Roster;
use crate::battle::formation::Station;
use crate::battle::layout::Layout;
use crate::battle::march::Marcher;
use crate::battle::{OnGround, Soldier, above_ground};
use crate::scenario::{Scenario, Traits};
use crate::terrain::Terrain;

pub(super) fn targeting(scenario: &Scenario) -> Targeting {
    const CHECKED: &str = "the scenario was checked";
    let mut targeting = Targeting::new(scenario.up);
    targeting.add_rules(&scenario.rules).expect(CHECKED);
    for treaty in &scenario.diplomacy {
        let [a, b] = treaty.teams.map(Team);
        targeting.set_relation(a, b, treaty.relation).expect(CHECKED);
    }
    targeting.set_search_budget(scenario.search_budget);
    targeting.set_sight_grid(scenario.map.as_ref().map(|map| map.sight.clone()));
    targeting
}

/// `field` is there whenever there are armies.
pub(super) fn world(
    scenario: &Scenario,
    layout: &Layout,
    stations: &[Vec<Station>],
    field: Option<&Terrain>,
) -> (World, Roster) {
    let (up, sight) = (scenario.up, scenario.map.as_ref().map(|map| &map.sight));
    let (mut world, mut builder, mut entities) = (World::new(), EntityBuilder::new(), Vec::new());
    let mut free_key = 0;
    for (unit, place) in scenario.units.iter().zip(0..) {
        let key = unit.key.unwrap_or(place);
        free_key = free_key.max(key.saturating_add(1));
        builder.add_bundle((Key(key), Targetable::default(), AttributeNames::default()));
        furnish(scenario, &unit.traits, &mut builder);
        if unit.on_ground {
            builder.add(OnGround);
            add_eye_height(scenario, &unit.traits, &mut builder);
            let pose = builder.get_mut::<&mut Pose>().expect("the position was checked");
            let place = layout.site_for(up.ground(pose.position));
            pose.position = above_ground(sight, up, place, up.height(pose.position));
            pose.facing = up.point(up.ground(pose.facing) * layout.turn, up.height(pose.facing));
        }
        entities.push(world.spawn(builder.build()));
    }
    for (number, ((army, units), stations)) in scenario.armies().zip(stations).enumerate() {
        let is_swapped = scenario.overrides.swap_sides;
        let before =
            if is_swapped { scenario.unit_count() - units.end } else { units.start - scenario.units.len() };
        let altitude = army.traits.position.map_or(0.0, |position| up.height(position.in_world(up)));
        for (station, place) in stations.iter().zip(before as u64..) {
            builder.add_bundle((Key(free_key.wrapping_add(place)), Targetable::default()));
            enlist(scenario, number, altitude, field, &mut builder);
            let position = above_ground(sight, up, station.place, altitude);
            builder.add(Pose::at(position).facing(up.point(station.facing, 0.0)));
            entities.push(world.spawn(builder.build()));
        }
    }

    let roster = Roster::new(scenario.names.clone(), entities);
    let soldiers = scenario.armies.iter().flat_map(|army| std::iter::repeat_n(&army.traits, army.count));
    for (traits, entity) in
        scenario.units.iter().map(|unit| &unit.traits).chain(soldiers).zip(roster.entities())
    {
        Change { traits, weapon: None, roster: &roster, up }.command(&mut world, *entity);
    }
    (world, roster)
}

/// Adds what makes a unit of the army with this number.
pub(super) fn enlist(
    scenario: &Scenario,
    number: usize,
    altitude: f32,
    field: Option<&Terrain>,
    builder: &mut EntityBuilder,
) {
    let army = &scenario.armies[number];
    builder.add(Soldier(number));
    if scenario.armies.iter().any(|army| army.vision.is_some()) {
        builder.add(SeenBy(0));
    }
    if let Some(field) = field.filter(|_| army.speed > 0.0) {
        builder.add_bundle((Marcher::new(army, altitude, field), Velocity::default()));
    }
    furnish(scenario, &army.traits, builder);
    add_eye_height(scenario, &army.traits, builder);
}

/// Eyes and aim points are at one height, so that whoever is seen can see back.
fn add_eye_height(scenario: &Scenario, traits: &Traits, builder: &mut EntityBuilder) {
    let Some(height) = scenario.map.as_ref().and_then(|map| map.eye_height) else { return };
    let offset = scenario.up.point(Vec2::ZERO, height);
    if traits.eyes.is_none() {
        builder.add(Eyes(offset));
    }
    if traits.aim_points.is_none() {
        builder.add(AimPoints::offsets([offset]));
    }
}

fn furnish(scenario: &Scenario, traits: &Traits, builder: &mut EntityBuilder) {
    equip::add_components(traits, scenario.up, None, builder);
    if scenario.engages(traits) {
        builder.add(Engaged::new());
    }
}
