//! Reads Bevy's cameras.

use bevy_camera::Projection;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_transform::helper::TransformHelper;
use swarmlock::Camera;

use crate::axes::Axes;

#[derive(SystemParam)]
pub(crate) struct Cameras<'w, 's> {
    projections: Query<'w, 's, &'static Projection>,
    transforms: TransformHelper<'w, 's>,
    axes: Res<'w, Axes>,
}

impl Cameras<'_, '_> {
    /// `None` if the entity has no transform or no projection, or a custom one.
    pub fn get(&self, entity: Entity) -> Option<Camera> {
        let transform = self.transforms.compute_global_transform(entity).ok()?;
        let camera_at = |position| Camera::new(position, *transform.forward(), *transform.up());
        match self.projections.get(entity).ok()? {
            Projection::Perspective(lens) => Some(
                camera_at(transform.translation()).field_of_view(lens.fov.to_degrees(), lens.aspect_ratio),
            ),
            Projection::Orthographic(lens) => {
                let centre = self.axes.position(transform.transform_point(lens.area.center().extend(0.0)));
                let size = lens.area.size() * transform.scale().truncate();
                Some(camera_at(centre).orthographic(size.y, size.x / size.y))
            }
            Projection::Custom(_) => None,
        }
    }
}
