//! Abilities together with selection: vetoes, slots, automatic fire and claims.

use super::*;

impl Game {
    fn arm(&mut self, unit: Entity, profile: Profile, auto_fire: AutoFire) {
        let profile = self.targeting.add_profile("gunner", profile).unwrap();
        self.add(unit, (Selector::new(profile), auto_fire));
    }

    fn target(&mut self, unit: Entity) -> Option<Entity> {
        self.get::<Selector>(unit).target()
    }

    /// A tenth of a second.
    fn tick(&mut self) -> Vec<CastReport> {
        self.wait(0.1);
        self.execute()
    }
}

#[test]
fn a_profile_never_holds_a_target_that_its_ability_may_not_hit() {
    let mut game =
        Game::new(bolt().policy("reach", AbilityPolicy::range(9.0).min(3.0)).target_blocked_by_tag("immune"));
    let (mage, orc) = game.pair();
    let [_, far] = [2.0, 9.0].map(|x| game.unit(2, [x, 0.0]));
    game.arm(mage, Profile::within(20.0).ability("bolt"), AutoFire::default());
    game.tick();
    assert_eq!(game.target(mage), Some(orc));
    game.add(orc, (Tags::new(["immune"]),));
    game.tick();
    assert_eq!(game.target(mage), Some(far));
    game.get::<Pose>(far).position.x = 9f32.next_up();
    game.tick();
    assert_eq!(game.target(mage), None);
}

#[test]
fn a_selector_fires_whenever_it_is_ready_until_its_target_dies() {
    let mut game = Game::new(bolt().cooldown_seconds(0.3));
    let (mage, orc) = game.pair();
    game.arm(mage, Profile::within(9.0), AutoFire::instant(BOLT));
    let fired: Vec<_> = (0..20).filter(|_| !game.tick().is_empty()).collect();
    assert_eq!(fired, [0, 3, 6, 9]);
    assert_eq!((game.health(orc), game.mana(mage), game.target(mage)), (0.0, 60.0, None));
}

#[test]
fn a_selector_holds_its_fire_while_it_cannot_hit_pay_or_act() {
    let mut game = Game::new(bolt().blocked_by_tag("stunned").cost("health", 1.0));
    let (mage, orc) = game.pair();
    game.arm(mage, Profile::within(9.0).weapon_range(4.0), AutoFire::instant(BOLT));
    assert_eq!((game.tick().len(), game.target(mage)), (0, Some(orc)));
    game.get::<Pose>(orc).position.x = 4.0;
    game.add(mage, (Tags::new(["stunned"]),));
    assert_eq!(game.tick().len(), 0);
    game.add(mage, (Tags::default(), Attributes::new([("mana", 19.0)])));
    assert_eq!([game.tick().len(), game.tick().len()], [1, 0]);
}

#[test]
fn automatic_fire_comes_after_queued_casts() {
    let mut game = Game::new(bolt().cooldown_seconds(1.0));
    let (mage, orc) = game.pair();
    game.arm(mage, Profile::within(9.0), AutoFire::instant(BOLT));
    game.targeting.submit(Cast::new(mage, BOLT, mage).with_order(1000));
    game.wait(0.1);
    assert_eq!((game.outcomes(), game.health(orc)), (vec![Outcome::Activated, Outcome::OnCooldown], 100.0));
}

#[test]
fn a_policy_rejection_makes_the_selector_search_again() {
    let mut game =
        Game::new(bolt().policy("reach", AbilityPolicy::range(6.0)).effect(Effect::add("health", 30.0)));
    let (mage, orc) = game.pair();
    game.arm(
        mage,
        Profile::within(20.0).scan_interval_seconds(1e5).switch_margin(1.0),
        AutoFire::instant(BOLT),
    );
    game.tick();
    let nearer = game.unit(2, [1.0, 0.0]);
    assert_eq!(game.tick()[0].cast().target(), orc);
    game.get::<Pose>(orc).position.x = 7.0;
    assert_eq!(game.cast(mage, orc).outcome(), Outcome::PolicyRejected);
    assert_eq!(game.tick()[0].outcome(), Outcome::PolicyRejected);
    assert_eq!(game.tick()[0].cast().target(), nearer);
}

#[test]
fn mirrored_duellists_both_fire_only_with_deferred_effects() {
    for (auto_fire, healths) in
        [(AutoFire::deferred(BOLT), [0.0, 0.0]), (AutoFire::instant(BOLT), [10.0, 0.0])]
    {
        let mut game = Game::new(bolt());
        let duellists = <[_; 2]>::from(game.pair());
        duellists.iter().for_each(|unit| game.arm(*unit, Profile::within(9.0), auto_fire.clone()));
        for _ in 0..9 {
            game.tick();
            game.targeting.land_all(&mut game.world);
        }
        assert_eq!(duellists.map(|unit| game.health(unit)), healths);
    }
}

#[test]
fn each_slot_fires_its_own_ability_at_its_own_target() {
    let mut game = Game::new(bolt());
    let mend = game.targeting.add_ability("mend", Ability::new().effect(Effect::add("health", 5.0))).unwrap();
    let foes = game.targeting.add_profile("foes", Profile::within(9.0)).unwrap();
    let friends = game.targeting.add_profile("friends", Profile::within(9.0).teams(Teams::Friends)).unwrap();
    let (mage, orc) = game.pair();
    let squire = game.unit(1, [1.0, 0.0]);
    let auto_fire = AutoFire::default().with_instant(1, mend).with_deferred(0, BOLT).with_instant(300, BOLT);
    game.add(
        mage,
        (Selector::new(foes).with_slot(Slot::new(friends)), auto_fire, Abilities::new([BOLT, mend])),
    );
    let fired =
        |report: &CastReport| (report.cast().slot(), report.cast().target(), report.ticket().is_some());
    assert!(game.tick().iter().map(fired).eq([(Some(0), orc, true), (Some(1), squire, false)]));
}

#[test]
fn validation_honours_the_mount_and_ranges_of_the_slot_that_picked() {
    let mut game = Game::new(Ability::new().policy("reach", AbilityPolicy::range(2.0)));
    let lookout = game.targeting.add_profile("lookout", Profile::within(9.0)).unwrap();
    let turret = game.targeting.add_profile("turret", Profile::within(2.0).ability("bolt")).unwrap();
    let (ship, orc) = game.pair();
    let mut slot = Slot::new(turret).mounted(Mount::at(2.0, 0.0, 0.0));
    slot.set_radius(Some(3.0));
    game.add(ship, (Selector::new(lookout).with_slot(slot),));
    for (x, within) in [(5.0, true), (5f32.next_up(), false)] {
        game.get::<Pose>(orc).position.x = x;
        game.tick();
        assert_eq!(game.get::<Selector>(ship).slot(1).unwrap().target(), within.then_some(orc));
        assert_eq!(game.cast(ship, orc).is_activated(), within);
    }
    game.get::<Pose>(orc).position.x = 5.0;
    let from = |game: &mut Game, slot| game.activate(Cast::new(ship, BOLT, orc).with_slot(slot)).to_string();
    assert_eq!(from(&mut game, 0), "policy_rejected: `reach` says beyond_maximum_range at 5");
    assert_eq!([2, 257].map(|slot| from(&mut game, slot)), ["invalid_source: no_such_slot"; 2]);

    game.add(ship, (AutoFire::instant(BOLT),));
    assert!(!game.cast(ship, orc).is_activated(), "slot 0 fires it now");
    game.get::<Selector>(ship).slot_mut(1).unwrap().set_min_range(Some(f32::NAN));
    assert_eq!(from(&mut game, 1), "invalid_source: bad_data");
}

/// Two turrets, either of whose shots would kill the one enemy.
fn turrets(ability: Ability, claims: Claims, auto_fire: AutoFire) -> (Game, [Entity; 2]) {
    let mut game = Game::new(ability.cooldown_seconds(100.0));
    let turrets = [1.0, 0.0].map(|x| game.unit(1, [x, 0.0]));
    game.unit(2, [5.0, 0.0]);
    turrets.iter().for_each(|unit| game.arm(*unit, Profile::within(9.0).claims(claims), auto_fire.clone()));
    (game, turrets)
}

fn shooters(game: &mut Game) -> Vec<Entity> {
    game.tick().iter().map(|report| report.cast().source()).collect()
}

#[test]
fn a_claim_flies_with_its_ticket_until_that_closes() {
    let endings: [fn(&mut Game, Ticket); 3] = [
        |game, ticket| assert_eq!(game.targeting.land(&mut game.world, ticket), Landing::Hit),
        |game, ticket| assert!(game.targeting.cancel(ticket)),
        |game, _| game.wait(1.0),
    ];
    let damage = Claims::damage(100.0);
    let lasting = [damage.expiry_seconds(50.0), damage.expiry_seconds(0.001).until_landed()];
    for (end, claims) in endings.into_iter().flat_map(|end| lasting.map(|claims| (end, claims))) {
        let (mut game, [first, second]) =
            turrets(bolt().ticket_seconds(1.0), claims, AutoFire::deferred(BOLT));
        assert_eq!(shooters(&mut game), [first]);
        let (ticket, _) = game.targeting.open_tickets().next().unwrap();
        game.world.despawn(first).unwrap();
        assert_eq!(shooters(&mut game), []);
        end(&mut game, ticket);
        assert_eq!(shooters(&mut game), [second]);
    }
}

#[test]
fn a_reloading_weapon_gives_up_its_damage_but_not_its_place_in_the_ring() {
    for (claims, keeps) in [(Claims::damage(100.0), false), (Claims::slots(1), true)] {
        let (mut game, [first, second]) = turrets(bolt(), claims, AutoFire::instant(BOLT));
        assert_eq!(shooters(&mut game), [first]);
        assert_eq!(game.get::<Selector>(first).has_claim(), keeps);
        assert_eq!(shooters(&mut game), (!keeps).then_some(second).as_slice());
    }
}

#[test]
fn readiness_and_automatic_fire_are_the_same_on_one_thread_and_two() {
    /// Readiness goes parallel from 4,096 shooters, and automatic fire from 12,288.
    const SHOOTERS: usize = 66_000;

    let play = || {
        let mut game = Game::new(bolt().cooldown_seconds(0.2).blocked_by_tag("stunned"));
        let jab = Ability::new().cooldown_seconds(0.3).effect(Effect::damage(1.0));
        let jab = game.targeting.add_ability("jab", jab).unwrap();
        let profile = Profile::within(2.0).claims(Claims::damage(30.0));
        let profile = game.targeting.add_profile("gunner", profile).unwrap();
        for index in 0..SHOOTERS {
            // One trigger that only cools down is settled inline. The others take the full check.
            let auto_fire = match index % 3 {
                0 => AutoFire::instant(jab),
                1 => AutoFire::deferred(BOLT),
                _ => AutoFire::instant(BOLT).with_instant(0, jab),
            };
            let unit = game.world.spawn((
                Pose::at_2d([(index % 300) as f32 * 1.5, (index / 300) as f32 * 5.0]),
                Team(index as u8 % 2),
                Health::full(100.0),
                Targetable::default(),
                Selector::new(profile),
                Abilities::new([BOLT, jab]),
                Attributes::new([("mana", (index % 5 * 5) as f32)]),
                auto_fire,
            ));
            if index % 7 == 0 {
                game.add(unit, (Tags::new(["stunned"]),));
            }
        }
        [(); 3].map(|()| {
            let reports = game.tick();
            let selectors: Vec<_> = game.world.query::<&Selector>().iter().cloned().collect();
            (reports, selectors)
        })
    };
    let [one, two] = [1, 2]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(play));
    for (tick, (one, two)) in one.iter().zip(&two).enumerate() {
        assert!(one.0 == two.0, "the reports of tick {tick}");
        assert!(one.1 == two.1, "the selectors of tick {tick}");
    }
    let shots = one.each_ref().map(|(reports, _)| reports.len());
    assert!(shots[0] > SHOOTERS / 2 && shots[1] < shots[2], "{shots:?}");
}
