//! Wind-ups, steady rates and tags that end, and saving those.

use super::*;

#[test]
fn a_steady_rate_is_the_same_at_any_tick_and_saves_nothing_up() {
    for (tick_ms, unsteady) in [(50, 100), (16, 90), (33, 76)] {
        for (is_steady, expected) in [(false, unsteady), (true, 100)] {
            let mut game = Game::new(Ability::new().cooldown_seconds(0.1).steady_rate(is_steady));
            let (mage, orc) = game.pair();
            let fires = |game: &mut Game| {
                game.wait(f64::from(tick_ms) / 1000.0);
                (0..3).filter(|_| game.cast(mage, orc).is_activated()).count()
            };
            assert_eq!((0..10_000 / tick_ms).map(|_| fires(&mut game)).sum::<usize>(), expected, "{tick_ms}");
            game.wait(0.15);
            assert_eq!((fires(&mut game), game.status(mage).cooldown), (1, Duration::from_millis(100)));
        }
    }
}

#[test]
fn automatic_fire_winds_up_one_shot_at_a_time_and_an_interruption_is_free() {
    let mut game = Game::new(bolt().wind_up_seconds(0.2).cooldown_seconds(9.0));
    let (mage, orc) = game.pair();
    let profile = game.targeting.add_profile("p", Profile::within(20.0)).unwrap();
    game.add(mage, (Selector::new(profile), AutoFire::instant(BOLT)));
    let tick = |game: &mut Game| {
        game.wait(0.1);
        game.outcomes()
    };
    assert_eq!([tick(&mut game), tick(&mut game)], [vec![Outcome::WindingUp], vec![]]);
    assert_eq!(
        game.targeting.wind_up(mage).map(|(cast, left)| (cast.target(), left.as_millis())),
        Some((orc, 100))
    );
    assert_eq!(game.says(mage, orc), "busy");
    assert!(game.targeting.interrupt(mage).is_some());
    assert_eq!((tick(&mut game), game.mana(mage)), (vec![Outcome::Interrupted, Outcome::WindingUp], 100.0));
    assert_eq!([tick(&mut game), tick(&mut game)], [vec![], vec![Outcome::Activated]]);
    assert_eq!((game.mana(mage), game.health(orc)), (90.0, 70.0));
}

#[test]
fn a_stun_is_refreshed_and_ends_before_selection() {
    let mut game = Game::new(Ability::new().effect(Effect::add_tag("stunned").for_seconds(0.2)));
    let (mage, orc) = game.pair();
    let (stunned, mut changes) = (TagId::of("stunned"), Vec::new());
    for tick in 0..4 {
        game.wait(0.1);
        if tick < 2 {
            game.cast(mage, orc);
        }
        changes.push(game.targeting.effect_events().first().map(|event| event.change));
        assert_eq!(game.get::<Tags>(orc).contains("stunned"), tick < 3);
    }
    use EffectChange::{TagAdded, TagEnded, TagRefreshed};
    assert_eq!(
        changes,
        [Some(TagAdded(stunned)), Some(TagRefreshed(stunned)), None, Some(TagEnded(stunned))]
    );
}

/// With something of each kind under way.
#[cfg(feature = "serde")]
fn busy_game() -> Game {
    let stun = Effect::add_tag("stunned").for_seconds(0.25);
    let mut game = Game::new(bolt().effect(stun).cooldown_seconds(0.05).steady_rate(true));
    let slow = game.targeting.add_ability("slow", bolt().wind_up_seconds(0.2)).unwrap();
    let units = [1, 2, 3, 4].map(|team| game.unit(team, [f32::from(team), 0.0]));
    let [a, b, c, d] = units;
    units.into_iter().for_each(|unit| game.get::<Abilities>(unit).grant(slow));
    game.cast(a, b);
    game.wait(0.1);
    let crit = Cast::new(b, BOLT, c).with_scale(CastScale::new(0.5, 2.0));
    game.targeting.activate_on(&mut game.world, crit.deferred(), &[d]);
    [d, c, b]
        .into_iter()
        .for_each(|unit| _ = game.targeting.activate_on(&mut game.world, Cast::new(unit, slow, a), &[b]));
    game.targeting.interrupt(c);
    game.targeting.submit(Cast::at(c, BOLT, [f32::NAN, 0.0, 0.0]));
    game.targeting.submit_on(Cast::new(a, BOLT, d), &[c]);
    game
}

#[cfg(feature = "serde")]
#[test]
fn all_that_is_under_way_survives_each_format() {
    let play = |mut game: Game| {
        let ticks = [(); 3].map(|()| {
            let reports = game.execute();
            game.targeting.land_all(&mut game.world);
            let played = (reports, game.status(game.world.iter().next().unwrap().entity()));
            game.wait(0.1);
            (played, game.targeting.effect_events().to_vec(), game.checksum())
        });
        format!("{ticks:?}")
    };
    let (state, expected) = (busy_game().targeting.state(), play(busy_game()));
    let mut json = serde_json::to_value(&state).unwrap();
    let loaded: [State; 3] = [
        serde_json::from_value(json.clone()).unwrap(),
        postcard::from_bytes(&postcard::to_allocvec(&state).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(&state).unwrap()).unwrap(),
    ];
    for loaded in loaded {
        assert_eq!(loaded, state);
        let mut game = busy_game();
        game.targeting.restore(loaded);
        assert_eq!(play(game), expected);
    }
    assert_eq!(json["version"], 2);
    json.as_object_mut().unwrap().remove("casts");
    assert!(serde_json::from_value::<State>(json).unwrap_err().to_string().contains("the save is damaged"));
}

#[test]
fn one_long_step_gives_a_steady_rate_no_burst() {
    let mut game = Game::new(Ability::new().cooldown_seconds(0.1).steady_rate(true));
    let (mage, orc) = game.pair();
    game.cast(mage, orc);
    game.wait(10.0);
    assert_eq!([game.says(mage, orc), game.says(mage, orc)], ["activated", "on_cooldown"]);
}

#[cfg(feature = "serde")]
#[test]
fn a_queued_point_alone_makes_a_state_of_version_2() {
    let mut game = Game::new(bolt());
    let (mage, orc) = game.pair();
    for (cast, version) in [(Cast::new(mage, BOLT, orc), 1), (Cast::at(mage, BOLT, [0.0; 3]), 2)] {
        game.targeting.submit(cast);
        assert_eq!(serde_json::to_value(game.targeting.state()).unwrap()["version"], version);
    }
}
