//! How a `Transform` is read.

use bevy_ecs::resource::Resource;
use bevy_math::{Vec2, Vec3};
use bevy_transform::components::Transform;
use swarmlock::{Pose, Up};

#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Axes {
    pub up: Up,
    /// In an entity's own axes.
    pub forward: Vec3,
    /// Whether z is a drawing layer, and no part of a position.
    pub is_2d: bool,
}

impl Axes {
    /// A point or a direction without the drawing layer.
    #[inline]
    pub fn without_layer(self, vector: Vec3) -> Vec3 {
        if self.is_2d { vector.with_z(0.0) } else { vector }
    }

    /// The inverse of [`without_layer`](Self::without_layer), for an entity that is now at `old`.
    pub fn translation(self, position: Vec3, old: Vec3) -> Vec3 {
        if self.is_2d { position.with_z(old.z) } else { position }
    }

    #[inline]
    pub fn pose(self, transform: &Transform) -> Pose {
        Pose::at(self.without_layer(transform.translation)).facing(transform.rotation * self.forward)
    }

    /// With no camera, the library takes a stick's forward as +Z under `Up::Y`. Bevy's forward is -Z.
    pub fn stick_without_camera(self, stick: Vec2) -> Vec2 {
        if self.up == Up::Y { stick.with_y(-stick.y) } else { stick }
    }
}
