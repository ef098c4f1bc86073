//! Reads Bevy's cameras.

use bevy_camera::Projection;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use swarmlock::Camera;

use crate::axes::Axes;
use crate::hierarchy::WorldTransforms;

#[derive(SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    projections: Query<'w, 's, &'static Projection>,
    transforms: WorldTransforms<'w, 's>,
    axes: Res<'w, Axes>,
}

impl Cameras<'_, '_> {
    /// `None` if the entity has no transform or no projection, or a custom one.
    pub fn get(&self, entity: Entity) -> Option<Camera> {
        let transform = self.transforms.get(entity)?;
        // `Transform::forward` panics on a bad rotation, which the library reports.
        let [forward, up] = [Vec3::NEG_Z, Vec3::Y].map(|axis| transform.rotation * axis);
        let camera_at = |position| Camera::new(position, forward, up);
        match self.projections.get(entity).ok()? {
            Projection::Perspective(lens) => Some(
                camera_at(transform.translation)
                    .field_of_view(lens.fov * (180.0 / std::f32::consts::PI), lens.aspect_ratio),
            ),
            Projection::Orthographic(lens) => {
                let centre =
                    self.axes.without_layer(transform.transform_point(lens.area.center().extend(0.0)));
                let size = lens.area.size() * transform.scale.truncate();
                Some(camera_at(centre).orthographic(size.y, size.x / size.y))
            }
            Projection::Custom(_) => None,
        }
    }
}
