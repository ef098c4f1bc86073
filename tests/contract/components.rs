//! The ready-made components: their setters, and how they print.

use swarmlock::glam::{Vec3, Vec3A};
use swarmlock::hecs::World;
use swarmlock::prelude::*;
use swarmlock::topics::abilities::TagId;
use swarmlock::topics::armies::Velocity;

/// Stands for the vector of another library.
struct Foreign(f32, f32, f32);

impl From<Foreign> for [f32; 3] {
    fn from(Foreign(x, y, z): Foreign) -> Self {
        [x, y, z]
    }
}

#[test]
fn a_pose_and_a_velocity_are_set_from_any_vector() {
    let (mut pose, mut velocity) = (Pose::at([0.0; 3]), Velocity::default());
    pose.move_to(Foreign(1.0, 2.0, 3.0));
    assert_eq!(pose, Pose::at([1.0, 2.0, 3.0]));
    pose.turn_to(Vec3A::NEG_Z);
    assert_eq!(pose, Pose::at([1.0, 2.0, 3.0]).facing([0.0, 0.0, -1.0]));
    velocity.set(Foreign(4.0, 5.0, 6.0));
    assert_eq!(velocity.0, Vec3::new(4.0, 5.0, 6.0));
}

#[test]
fn set_position_still_infers_its_argument() {
    let mut pose = Pose::at([0.0; 3]);
    pose.set_position(Vec3::Y.into());
    assert_eq!(pose.position, Vec3::Y);
}

#[test]
fn categories_and_tags_print_as_names() {
    assert_eq!(format!("{:?}", Categories::new(["zeppelin"])), r#"Categories(["zeppelin"])"#);
    let mut tags = Tags::default();
    tags.insert("dazzled");
    assert_eq!(format!("{tags:?}"), r#"Tags(["dazzled"])"#);
    assert_eq!(format!("{:?}", TagId::of("dazzled")), r#"TagId("dazzled")"#);
}

#[test]
fn a_tag_that_only_an_ability_names_prints_as_its_name() {
    let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    let soak = targeting.add_ability("soak", Ability::new().effect(Effect::add_tag("drenched"))).unwrap();
    let mage = world.spawn((Abilities::new([soak]),));
    targeting.activate(&mut world, Cast::new(mage, soak, mage));
    assert_eq!(format!("{:?}", *world.get::<&Tags>(mage).unwrap()), r#"Tags(["drenched"])"#);
    assert_eq!(format!("{:?}", targeting.effect_events()[0].change), r#"TagAdded(TagId("drenched"))"#);
}

#[test]
fn an_unknown_or_overlong_name_prints_as_its_hash() {
    assert!(format!("{:?}", TagId::of("never given")).starts_with("TagId(Name("));
    assert!(format!("{:?}", Tags::new(["x".repeat(64)])).contains("xxx"));
    assert!(format!("{:?}", Tags::new(["x".repeat(65)])).starts_with("Tags([Name("));
}
