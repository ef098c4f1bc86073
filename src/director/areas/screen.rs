use glam::UVec3;

use super::cell_box::CellBox;
use super::overlap::Sphere;
use crate::space::Camera;

/// Whether no camera shows any of the sphere, and its centre is within `margin` of one's screen. True with no camera.
pub(crate) fn is_just_off_screen(cameras: &[Camera], margin: f32, sphere: Sphere) -> bool {
    let valid = || cameras.iter().filter(|camera| camera.is_valid());
    let is_near = |camera: &Camera| {
        camera.to_screen(sphere.centre).is_some_and(|point| point.abs().max_element() <= 1.0 + margin)
    };
    valid().next().is_none() || (valid().any(is_near) && valid().all(|camera| is_off_screen(camera, sphere)))
}

/// Whether the sphere's bounding cube is all behind the camera, or all beyond one edge of its screen.
fn is_off_screen(camera: &Camera, Sphere { centre, radius }: Sphere) -> bool {
    let sides_of = |corner: UVec3| {
        let offset = (corner.as_vec3() * 2.0 - 1.0) * radius;
        match camera.to_screen(centre + offset) {
            Some(point) => [false, point.x < -1.0, point.x > 1.0, point.y < -1.0, point.y > 1.0],
            None => [true, false, false, false, false],
        }
    };
    let shared = |all: [bool; 5], one: [bool; 5]| std::array::from_fn(|side| all[side] && one[side]);
    CellBox::of_size(UVec3::splat(2)).cells().map(sides_of).fold([true; 5], shared).contains(&true)
}
