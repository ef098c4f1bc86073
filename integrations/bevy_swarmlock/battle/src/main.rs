//! Two armies of archers, with a line from each to its target. Edit `assets/battle.rules.toml` while they fight.

use bevy::camera::ScalingMode;
use bevy::color::palettes::css::{DEEP_SKY_BLUE, TOMATO};
use bevy::prelude::*;
use bevy_swarmlock::prelude::*;

const SPEED: f32 = 4.0;
const ARMY: usize = 120;

/// Kept, so that the file is watched.
#[derive(Resource)]
struct Rules(#[expect(dead_code)] Handle<RulesAsset>);

fn main() {
    App::new()
        .add_plugins(DefaultPlugins)
        .add_plugins((SwarmlockPlugin::new_2d(), SwarmlockAssetPlugin, SwarmlockDebugPlugin))
        .insert_resource(ClearColor(Color::srgb(0.08, 0.09, 0.1)))
        .add_systems(Startup, setup)
        .add_systems(
            FixedUpdate,
            (despawn_the_dead, reinforce, march).chain().before(SwarmlockSystems::Select),
        )
        .add_systems(Update, (draw_units, focus_on_the_middle))
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(Rules(assets.load("battle.rules.toml")));
    let scaling_mode = ScalingMode::FixedVertical { viewport_height: 64.0 };
    let lens = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::Orthographic(lens)));
}

/// Each tick, an army that is short gains an archer at its edge of the field.
fn reinforce(mut commands: Commands, archers: Query<&Team>, mut recruits: Local<f32>) {
    for (team, x) in [(Team(0), -45.0), (Team(1), 45.0)] {
        if archers.iter().filter(|own| **own == team).count() < ARMY {
            *recruits += 1.0;
            // Multiples of an irrational number spread them evenly.
            let y = 58.0 * ((*recruits * std::f32::consts::SQRT_2).fract() - 0.5);
            let weapon = (Selector::new("archer"), Abilities::new(["arrow"]), AutoFire::instant("arrow"));
            commands.spawn((Transform::from_xyz(x, y, 0.0), team, Health::full(100.0), weapon));
        }
    }
}

/// Those who cannot hit their target yet walk towards it, and those with none towards the middle line.
fn march(mut archers: Query<(Entity, &mut Transform)>, queries: TargetQueries, time: Res<Time>) {
    for (archer, mut transform) in &mut archers {
        if let Some(slot) = queries.slot(archer, 0).filter(|slot| !slot.can_hit) {
            let goal = slot.aim_point.unwrap_or(transform.translation.with_x(0.0));
            transform.translation = transform.translation.move_towards(goal, SPEED * time.delta_secs());
        }
    }
}

fn despawn_the_dead(mut commands: Commands, archers: Query<(Entity, &Health), Changed<Health>>) {
    for (archer, _) in archers.iter().filter(|(_, health)| !health.is_alive()) {
        commands.entity(archer).despawn();
    }
}

fn draw_units(mut gizmos: Gizmos, archers: Query<(&Transform, &Team, &Health)>) {
    for (transform, team, health) in &archers {
        let color = if *team == Team(0) { DEEP_SKY_BLUE } else { TOMATO };
        gizmos.circle_2d(transform.translation.xy(), 0.2 + 0.5 * health.current / health.max, color);
    }
}

/// Shows the ranges and scores of one archer, until it dies.
fn focus_on_the_middle(
    mut drawing: ResMut<DebugDrawing>,
    archers: Query<(Entity, &Transform), With<Selector>>,
) {
    if drawing.focus.is_none_or(|focus| !archers.contains(focus)) {
        let central =
            archers.iter().min_by(|a, b| a.1.translation.length().total_cmp(&b.1.translation.length()));
        drawing.focus = central.map(|(archer, _)| archer);
    }
}
