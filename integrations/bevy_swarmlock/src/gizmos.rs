//! Debug drawing, as gizmos.

use bevy_app::{App, Plugin, Update};
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::{Isometry3d, Quat, Rect, Vec2};
use bevy_reflect::prelude::*;
use swarmlock::{Canvas, Drawing, Layer, Up, glam};

use crate::axes::Axes;
use crate::convert::{to_hecs, to_vec3};
use crate::director::Director;
use crate::targeting::{Targeting, with_frame};

/// Draws what [`DebugDrawing`] asks for, on each frame. Add it after Bevy's `GizmoPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct SwarmlockDebugPlugin;

/// The gizmos' group, to switch them off or change their lines in the `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Clone, Copy, Debug, Default, Reflect)]
pub struct SwarmlockGizmos;

/// What to draw, as the last tick found it.
#[derive(Resource, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugDrawing {
    /// What is drawn for every selector and director. By default, targets and locks.
    pub layers: Vec<Layer>,
    /// One selector for which all layers but the index are drawn, with its scores and rejections.
    pub focus: Option<Entity>,
    /// The part of the ground plane to keep to: x and z in 3D, x and y in 2D.
    pub region: Option<Rect>,
    /// The height of labels, in world units. They lie on the ground.
    pub text_size: f32,
}

impl Default for DebugDrawing {
    fn default() -> Self {
        Self { layers: vec![Layer::Targets, Layer::Locks], focus: None, region: None, text_size: 0.5 }
    }
}

impl Plugin for SwarmlockDebugPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<SwarmlockGizmos>().init_resource::<DebugDrawing>().add_systems(Update, draw);
    }
}

fn draw(
    world: &World,
    (targeting, axes, settings): (Res<Targeting>, Res<Axes>, Res<DebugDrawing>),
    directors: Query<&Director>,
    gizmos: Gizmos<SwarmlockGizmos>,
) {
    if !gizmos.config.enabled {
        return;
    }
    let mut canvas = GizmoCanvas { gizmos, up: axes.up, text_size: settings.text_size };
    let everyone = Drawing::everything().only(settings.layers.iter().copied());
    let everyone = settings.region.map_or(everyone, |region| everyone.region(region.min, region.max));
    let focus =
        settings.focus.map(|entity| Drawing::selector(to_hecs(entity)).layer(Layer::IndexCells, false));
    with_frame(Some(world), |frame| {
        for drawing in std::iter::once(everyone).chain(focus) {
            targeting.inner.draw(&targeting.mirror.world, drawing.frame(frame), &mut canvas);
        }
    });
    directors.iter().for_each(|director| director.inner().draw(axes.up, everyone, &mut canvas));
}

struct GizmoCanvas<'w, 's> {
    gizmos: Gizmos<'w, 's, SwarmlockGizmos>,
    up: Up,
    text_size: f32,
}

fn color_of(layer: Layer) -> Color {
    let [red, green, blue] = layer.color();
    Color::srgb_u8(red, green, blue)
}

impl Canvas for GizmoCanvas<'_, '_> {
    fn line(&mut self, from: glam::Vec3, to: glam::Vec3, layer: Layer) {
        self.gizmos.line(to_vec3(from), to_vec3(to), color_of(layer));
    }

    fn text(&mut self, at: glam::Vec3, text: &str, layer: Layer) {
        let tilt = if self.up == Up::Y { -std::f32::consts::FRAC_PI_2 } else { 0.0 };
        let place = Isometry3d::new(to_vec3(at), Quat::from_rotation_x(tilt));
        self.gizmos.text(place, text, self.text_size, Vec2::splat(-0.5), color_of(layer));
    }
}
