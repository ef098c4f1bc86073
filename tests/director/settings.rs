//! Authoring: the file form, and mistakes.

use swarmlock::{Amount, Director, DirectorSettings, Heading, Learning, TargetResponse, TargetTrigger, Team};

use crate::grid;

#[test]
fn each_mistake_is_refused_under_its_own_key() {
    let base = || grid(4, 4);
    for (settings, key) in [
        (DirectorSettings::new([0.0, f32::NAN, 0.0], [1.0; 3], 1.0), "volume.centre.1"),
        (DirectorSettings::new([0.0; 3], [1.0, 1.0, -1.0], 1.0), "volume.size.2"),
        (DirectorSettings::new([0.0; 3], [1.0; 3], 0.0), "volume.area_size"),
        (DirectorSettings::new([0.0; 3], [1e9; 3], 1e-6), "volume.area_size"),
        (base().smallest_size([5.0, 1.0, 0.0]), "volume.smallest_size.0"),
        (base().ring(-1.0, 2.0), "ring.min"),
        (base().ring(2.0, 2.0), "ring.max"),
        (base().ring(2.0, f32::NAN), "ring.max"),
        (base().ring(1.0, 2.0).min_player_distance(2.0), "spawning.min_player_distance"),
        (base().ring(1.0, 2.0).off_screen_margin(0.0), "off_screen_margin"),
        (base().off_screen_margin(0.2), "off_screen_margin"),
        (base().difficulty_seconds(-1.0, 5.0), "difficulty_seconds.start"),
        (base().difficulty_seconds(5.0, 5.0), "difficulty_seconds.full"),
        (base().radius(-1.0), "target.radius"),
        (base().radius(Amount::random(2.0, 1.0)), "target.radius.max"),
        (base().radius(Amount::curve([])), "target.radius.curve"),
        (base().radius(Amount::curve([[0.5, 1.0], [0.5, 2.0]])), "target.radius.curve"),
        (base().speed(Amount::curve([[0.0, 1.0], [20.0, 2.0]])), "target.speed.curve.1.0"),
        (base().health(0.0), "target.health"),
        (base().team(Team(64)), "target.team"),
        (base().heading(Heading::Reverse), "target.heading"),
        (base().heading(Heading::Along([0.0; 3])), "target.heading.along"),
        (base().lifespan_seconds(-1.0), "target.lifespan_seconds"),
        (base().lifespan_seconds(0.0), "target.lifespan_seconds"),
        (base().expiry_damage(f32::NAN), "target.expiry_damage"),
        (base().min_player_distance(-1.0), "spawning.min_player_distance"),
        (base().on_activation(TargetResponse::new().scale(-1.0)), "activation.response.scale"),
        (base().on_deactivation(TargetResponse::new().speed(f32::INFINITY)), "deactivation.response.speed"),
        (base().deactivate_on([TargetTrigger::Deactivation]), "deactivation.on"),
        (base().deactivate_on_health_lost(0.0), "deactivation.health_lost"),
        (base().recent_seconds(f64::NAN), "recent.seconds"),
        (base().difficulty_streaks(5, 5), "difficulty.full_streak"),
        (base().difficulty_target_scale(-1.0), "difficulty.target_scale"),
        (base().learner(Learning::new().discount(1.0)), "learner.discount"),
        (base().learner(Learning::new().regions([0, 1, 1])), "learner.regions"),
        (base().learner(Learning::new().regions([2, 2, 2])), "learner.regions"),
    ] {
        let error = Director::new(settings).unwrap_err();
        let keys: Vec<_> = error.problems().iter().map(|problem| problem.path.join(".")).collect();
        assert_eq!(keys, [format!("director.{key}")], "{error}");
    }
}

#[cfg(feature = "toml")]
mod files {
    use swarmlock::{CentreRule, SpawnSpread, TargetMotion};

    use super::*;

    #[derive(Debug, serde::Deserialize)]
    struct File {
        director: DirectorSettings,
    }

    const VOLUME: &str = "[director.volume]\ncentre = [0, 0, 0]\nsize = [4, 4, 0]\narea_size = 1\n";

    fn read(text: &str) -> Result<DirectorSettings, String> {
        toml::from_str::<File>(text).map(|file| file.director).map_err(|error| error.to_string())
    }

    #[test]
    fn a_file_needs_only_the_volume() {
        assert_eq!(read(VOLUME), Ok(DirectorSettings::new([0.0; 3], [4.0, 4.0, 0.0], 1.0)));
    }

    #[test]
    fn the_manuals_files_are_sound() {
        let blocks = include_str!("../../docs/director.md").split("```toml").skip(1);
        let directors = blocks.map(|block| Director::new(read(block.split("```").next().unwrap()).unwrap()));
        assert_eq!(directors.map(Result::unwrap).count(), 3);
    }

    #[test]
    fn every_key_reads_as_its_builder_writes() {
        let text = r#"
            [director]
            seed = 7
            first_key = 900
            ring = { min = 3, max = 7 }
            off_screen_margin = 0.5
            free_vacated_areas = true
            difficulty_seconds = { start = 5, full = 60 }
            prefer_centre = "when_free"
            volume = { centre = [1, 2, 3], size = [8, 8, 0], smallest_size = [2, 2, 0], area_size = 0.5, spread = "Edge" }
            destruction.on = ["deactivation"]
            recent = { seconds = 2, max = 3 }
            difficulty = { start_streak = 2, full_streak = 9, miss_penalty = 4, target_scale = 0.5 }
            learner = { regions = [3, 2, 1], rate = 0.5, discount = 0.25, exploration = 0.75 }

            [director.target]
            radius = { curve = [[0, 1], [1, 0.25]] }
            health = 50
            team = 2
            targetable = true
            immune = true
            speed = { min = 1, max = 2.5 }
            heading = { toward = [0, 0, 1] }
            motion = "free"
            lifespan_seconds = 1.5
            expiry_damage = 10

            [director.spawning]
            when = "at_start"
            count = 12
            max = 20
            without_activation = true
            avoid_blocked_ground = false
            min_player_distance = 6
            hidden_from_players = true

            [director.activation]
            count = 2
            max = 4
            bordering = true
            reactivate = true
            response = { radius = 0.75, scale = 2, speed = 3, heading = "reverse" }

            [director.deactivation]
            on = ["hit"]
            health_lost = 25
            response = { targetable = true, immune = true, heal = true }
        "#;
        let built = DirectorSettings::new([1.0, 2.0, 3.0], [8.0, 8.0, 0.0], 0.5)
            .seed(7)
            .first_key(900)
            .ring(3.0, 7.0)
            .off_screen_margin(0.5)
            .free_vacated_areas(true)
            .difficulty_seconds(5.0, 60.0)
            .prefer_centre(CentreRule::WhenFree)
            .smallest_size([2.0, 2.0, 0.0])
            .spread(SpawnSpread::Edge)
            .destroy_on([TargetTrigger::Deactivation])
            .recent_seconds(2.0)
            .max_recent(3)
            .difficulty_streaks(2, 9)
            .miss_penalty(4)
            .difficulty_target_scale(0.5)
            .learner(Learning::new().regions([3, 2, 1]).rate(0.5).discount(0.25).exploration(0.75))
            .radius(Amount::curve([[0.0, 1.0], [1.0, 0.25]]))
            .health(50.0)
            .team(Team(2))
            .targetable(true)
            .immune(true)
            .speed(Amount::random(1.0, 2.5))
            .heading(Heading::Toward([0.0, 0.0, 1.0]))
            .motion(TargetMotion::Free)
            .lifespan_seconds(1.5)
            .expiry_damage(10.0)
            .spawn_at_start(12)
            .max_targets(20)
            .spawn_without_activation(true)
            .avoid_blocked_ground(false)
            .min_player_distance(6.0)
            .hidden_from_players(true)
            .activate_each_beat(2)
            .max_active(4)
            .bordering(true)
            .reactivate(true)
            .on_activation(TargetResponse::new().radius(0.75).scale(2.0).speed(3.0).heading(Heading::Reverse))
            .deactivate_on([TargetTrigger::Hit])
            .deactivate_on_health_lost(25.0)
            .on_deactivation(TargetResponse::new().targetable(true).immune(true).heal(true));
        assert_eq!(read(text).as_ref(), Ok(&built));
        assert_eq!(toml::from_str(&toml::to_string(&built).unwrap()), Ok(built));
    }

    #[test]
    fn a_slip_in_a_file_is_named() {
        for (line, complaint) in [
            ("spred = 'edge'", "unknown field `spred`"),
            ("spread = 'egde'", "did you mean `edge`?"),
            ("smallest_size = [1, 1]", "length 2"),
            ("smallest_size = [1, 1, 0, 1]", "length 4"),
            ("[director.target]\nheading = { toward = [1, 1, 0, 1] }", "length 4"),
            ("[director.learner]\nregions = [1, 1, 1, 1]", "length 4"),
            ("[director.target]\nradius = { curve = [[0, 1, 2]] }", "length 3"),
            ("[director.target]\nradius = { min = 1 }", "{ min = 1, max = 2 }"),
            ("[director.target]\nradius = [1, 2]", "{ min = 1, max = 2 }"),
            ("[director.activation]\nresponse = { sped = 1 }", "unknown field `sped`"),
        ] {
            let error = read(&format!("{VOLUME}{line}")).unwrap_err();
            assert!(error.contains(complaint), "{error}");
        }
    }
}
