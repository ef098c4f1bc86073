use super::*;

#[test]
fn the_earliest_meeting_is_found_or_none() {
    let meet = |speed, velocity: [f32; 3]| intercept([0.0; 3], speed, [12.0, 0.0, 0.0], velocity);
    assert_eq!(meet(5.0, [0.0, 3.0, 0.0]), Some(Vec3::new(12.0, 9.0, 0.0)));
    assert_eq!(meet(2.0, [-2.0, 0.0, 0.0]), Some(Vec3::new(6.0, 0.0, 0.0)));
    assert_eq!(meet(1.0, [-3.0, 0.0, 0.0]), Some(Vec3::new(3.0, 0.0, 0.0)));
    assert_eq!(meet(2.0, [2.0, 0.0, 0.0]), None);
    assert_eq!(meet(2.0, [3.0, 0.0, 0.0]), None);
    assert_eq!(meet(2.0, [0.0, 3.0, 0.0]), None);
}
