//! Debug drawing.

use bevy::prelude::*;
use bevy_asset::{AssetPlugin, Assets};
use bevy_gizmos::{GizmoAsset, GizmoPlugin};
use bevy_swarmlock::prelude::*;

use crate::game::{Game, at};

/// The ends of the lines of the next frame.
fn drawn(game: &mut Game) -> Vec<Vec3> {
    game.update();
    let gizmos = game.world().resource::<Assets<GizmoAsset>>().iter();
    gizmos.flat_map(|(_, gizmo)| gizmo.buffer().list_positions.clone()).collect()
}

#[test]
fn a_pick_is_a_line_and_the_focus_adds_more() {
    let mut game =
        Game::with((AssetPlugin::default(), GizmoPlugin, SwarmlockPlugin::default(), SwarmlockDebugPlugin));
    let (elf, _) = (game.elf("near"), game.orc(at(8.0, 0.0, 3.0)));
    let plain = drawn(&mut game);
    assert!(plain.chunks(2).any(|line| line == [Vec3::ZERO, Vec3::new(8.0, 0.0, 3.0)]), "{plain:?}");
    game.world_mut().resource_mut::<DebugDrawing>().focus = Some(elf);
    assert!(drawn(&mut game).len() > plain.len());
}
