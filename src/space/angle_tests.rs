use super::*;

#[test]
fn angles_are_true_all_the_way_round_at_any_scale() {
    for scale in [1e-30, 0.7, 1e30] {
        let axis = Axis::new(Vec3::X * scale, None);
        for step in 0..=18_000 {
            let degrees = step as f32 / 100.0;
            let (sin, cos) = sin_cos_degrees(degrees);
            let offset = Vec3::new(cos, sin * 0.6, sin * 0.8) * 13.0;
            assert!((axis.degrees_to(offset) - degrees).abs() < 0.002, "{degrees}");
            assert!((axis.bearing(offset.to_array()).cosine() - cos).abs() < 1e-5, "{degrees}");
        }
    }
}

#[test]
fn a_direction_without_length_makes_no_angle() {
    assert_eq!(Axis::new(Vec3::ZERO, None).degrees_to(Vec3::NEG_X), 0.0);
    assert_eq!(Axis::new(Vec3::NEG_X, None).degrees_to(Vec3::ZERO), 0.0);
    assert_eq!(Axis::new(Vec3::Y, Some(Up::Y)).degrees_to(Vec3::NEG_X), 0.0);
}
