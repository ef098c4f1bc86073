use swarmlock::glam::Vec3;
use swarmlock::hecs::Entity;
use swarmlock::*;

use crate::game::*;

#[test]
fn a_view_angle_starts_at_the_camera_or_runs_along_it() {
    for (policy, score) in [(ViewAngle::new().at_camera(), 0.5), (ViewAngle::new().along_camera(), 1.0)] {
        let mut game = judging(policy);
        game.look(camera([0.0, 0.0, 5.0], Vec3::X));
        assert_near(game.score_at([5.0, 0.0, 0.0]), score);
    }
}

#[test]
fn input_direction_falls_to_0_at_90_degrees_and_is_1_at_rest() {
    let mut game = judging(InputDirection::new());
    assert_near(game.score_at(at(180.0, 5.0)), 1.0);
    game.look(ahead().stick(stick(90.0)));
    for (degrees, score) in [(90.0, 1.0), (45.0, 0.5), (0.0, 0.0), (-90.0, 0.0)] {
        assert_near(game.score_at(at(degrees, 5.0)), score);
    }
    let mut game = judging(InputDirection::new().veto());
    game.look(ahead().stick(stick(90.0)));
    assert_eq!(game.score_at(at(-1.0, 5.0)), None);
}

#[test]
fn aim_direction_takes_the_stick_or_else_the_camera_and_vetoes_beyond_45_degrees() {
    let mut game = judging(AimDirection::new());
    assert_near(game.score_at(at(22.5, 5.0)), 0.5);
    assert_eq!(game.score_at(at(46.0, 5.0)), None);
    game.look(ahead().stick(stick(90.0)));
    assert_near(game.score_at(at(90.0, 5.0)), 1.0);
    assert_eq!(game.score_at(at(0.0, 5.0)), None);
    assert_near(judging(AimDirection::new().optional()).score_at(at(46.0, 5.0)), 0.0);
}

#[test]
fn a_screen_box_rates_toward_its_centre() {
    let square = Camera::new(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y).field_of_view(90.0, 1.0);
    let mut game = judging(ScreenBox::new().centre([0.5, 0.0]).half_size([0.4, 0.2]));
    game.look(Viewpoint::new().camera(square));
    assert_near(game.score_at([5.0, 0.0, -10.0]), 1.0);
    assert_near(game.score_at([7.0, 0.0, -10.0]), 0.5);
    assert_near(game.score_at([5.0, 1.5, -10.0]), 0.25);
    assert_eq!(game.score_at([0.0, 0.0, -10.0]), None);
    assert_eq!(game.score_at([-5.0, 0.0, 10.0]), None);
    assert_near(judging(ScreenBox::new().optional()).score_at([0.0, 0.0, 10.0]), 0.0);
}

#[test]
fn sight_passes_its_start_and_channel_to_the_occluder() {
    let sight = LineOfSight::new;
    for (policy, blocked) in
        [(sight().at_camera().channel(7), true), (sight().channel(7), false), (sight().at_camera(), false)]
    {
        let mut game = judging(policy);
        game.look(camera([0.0, 3.0, 4.0], Vec3::NEG_Z));
        game.block(|ray, _| ray.channel == 7 && ray.from == Vec3::new(0.0, 3.0, 4.0));
        assert_eq!(game.score_at(at(0.0, 5.0)).is_none(), blocked);
    }
}

fn wet_orc(game: &mut Game) -> Entity {
    let orc = game.enemy(at(0.0, 5.0));
    game.set(orc, Categories::new(["orc"]));
    game.set(orc, Tags::new(["wet", "slow"]));
    orc
}

#[test]
fn conditions_pass_fail_and_describe_themselves() {
    let [orc, elf] = ["orc", "elf"].map(|name| move || Condition::category([name]));
    for (condition, passes, line) in [
        (orc(), true, "is orc"),
        (elf(), false, "is elf"),
        (Condition::all_tags(["wet", "slow"]), true, "has wet and slow"),
        (Condition::all_tags(["wet", "hot"]), false, "has wet and hot"),
        (Condition::any_tag(["wet", "hot"]), true, "has wet or hot"),
        (Condition::any_tag(["hot"]), false, "has hot"),
        (Condition::all([orc(), elf()]), false, "all of (is orc, is elf)"),
        (Condition::all([orc(), elf().optional()]), true, "all of (is orc, is elf (optional))"),
        (Condition::any([orc(), elf()]), true, "any of (is orc, is elf)"),
        (Condition::any([elf()]), false, "any of (is elf)"),
        (Condition::not(elf()), true, "not (is elf)"),
        (Condition::not(orc()), false, "not (is orc)"),
    ] {
        assert_eq!(Policy::from(condition.clone()).to_string(), line);
        let mut game = judging(condition.clone());
        let enemy = wet_orc(&mut game);
        assert_eq!(game.pick().is_some(), passes, "{line}");
        let answer = game.targeting.ask(&game.world, &TargetQuery::by_slot(game.hero, 0), condition, enemy);
        assert_eq!(answer.unwrap().passes, passes, "{line}");
    }
}

#[test]
fn optional_conditions_push_a_decoy_back_and_a_quest_item_forward() {
    let no_decoy = Condition::not(Condition::any_tag(["decoy"])).optional();
    let quest = Condition::any_tag(["quest"]).optional();
    let mut game = Game::new(base_profile().policy(Distance::new()).policy(no_decoy).policy(quest));
    let [decoy, common, item] = [1.0, 5.0, 15.0].map(|distance| game.enemy(at(0.0, distance)));
    game.set(decoy, Tags::new(["decoy"]));
    game.set(item, Tags::new(["quest"]));
    for next in [item, common, decoy] {
        assert_eq!(game.pick(), Some(next));
        game.world.despawn(next).unwrap();
    }
}

#[test]
fn one_condition_can_be_asked_about_one_entity() {
    let mut game = judging(Condition::category(["elf"]));
    let (orc, hidden) = (wet_orc(&mut game), wet_orc(&mut game));
    game.set(hidden, SeenBy(0));
    game.tick();
    let ask = |policy: Policy, target| {
        let answer = game.targeting.ask(&game.world, &TargetQuery::by_slot(game.hero, 0), policy, target);
        answer.map(|answer| (answer.passes, answer.score))
    };
    assert_eq!(ask(Distance::new().into(), orc), Ok((true, 0.75)));
    assert_eq!(ask(Distance::new().max(4.0).into(), orc), Ok((false, 0.0)));
    assert_eq!(ask(Condition::any_tag(["hot"]).optional().into(), orc), Ok((true, 0.0)));
    assert_eq!(ask(Distance::new().into(), hidden), Ok((false, 0.0)));
    assert_eq!(ask(Distance::new().into(), Entity::DANGLING), Ok((false, 0.0)));
    assert!(ask(Custom::named("nothing").into(), orc).is_err());
}
