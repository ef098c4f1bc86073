//! Deferred effects.

use super::*;

impl Game {
    fn shoot(&mut self, source: Entity, target: Entity) -> Ticket {
        self.activate(Cast::new(source, BOLT, target).deferred()).ticket().unwrap()
    }

    fn land(&mut self, ticket: Ticket) -> Landing {
        self.targeting.land(&mut self.world, ticket)
    }
}

#[test]
fn a_ticket_is_paid_at_once_and_lands_once_however_far_the_target_has_run() {
    let mut game = Game::new(bolt().policy("reach", AbilityPolicy::range(5.0)).cooldown_seconds(1.0));
    let (mage, orc) = game.pair();
    let ticket = game.shoot(mage, orc);
    assert_eq!((game.mana(mage), game.health(orc), game.targeting.effect_events().len()), (90.0, 100.0, 0));
    assert_eq!(game.says(mage, orc), "on_cooldown");
    game.get::<Pose>(orc).position.x = 50.0;
    assert_eq!([game.land(ticket), game.land(ticket)], [Landing::Hit, Landing::Closed]);
    assert_eq!((game.mana(mage), game.health(orc), game.targeting.effect_events().len()), (90.0, 70.0, 1));
    assert!(!game.targeting.cancel(ticket));
}

#[test]
fn a_ticket_that_is_cancelled_expired_or_reset_does_nothing() {
    let mut game = Game::new(bolt().ticket_seconds(2.0));
    let (mage, orc) = game.pair();
    let [cancelled, expired] = [(); 2].map(|()| game.shoot(mage, orc));
    assert!(game.targeting.cancel(cancelled));
    game.wait(1.9);
    let forgotten = game.shoot(mage, orc);
    assert!(game.targeting.open_tickets().map(|open| open.0).eq([expired, forgotten]));
    game.wait(0.1);
    assert_eq!(game.land(expired), Landing::Closed);
    game.targeting.submit(Cast::new(mage, BOLT, orc));
    game.targeting.reset();
    game.shoot(mage, orc);
    assert_eq!([cancelled, expired, forgotten].map(|ticket| game.land(ticket)), [Landing::Closed; 3]);
    assert_eq!((game.outcomes(), game.mana(mage), game.health(orc)), (vec![], 60.0, 100.0));
}

#[test]
fn a_shot_misses_an_invalid_target_but_outlives_its_source() {
    let mut game = Game::new(bolt().effect(Effect::add("health", 10.0).on_source()));
    let (mage, orc) = game.pair();
    let [hidden, dead, orphan, gone] = [(); 4].map(|()| game.shoot(mage, orc));
    game.get::<Health>(mage).current = 50.0;
    game.add(orc, (SeenBy::teams([Team(2)]),));
    assert_eq!(game.land(hidden), Landing::Missed(Cause::Gone));
    game.add(orc, (SeenBy(u64::MAX), Health::new(0.0, 100.0)));
    assert_eq!((game.land(dead), game.health(mage)), (Landing::Missed(Cause::Dead), 50.0));
    game.add(orc, (Health::full(100.0),));
    game.get::<Health>(mage).current = 0.0;
    assert_eq!((game.land(orphan), game.health(orc), game.health(mage)), (Landing::Hit, 70.0, 0.0));
    game.world.despawn(orc).unwrap();
    assert_eq!(game.land(gone), Landing::Missed(Cause::Gone));
}

#[test]
fn closed_tickets_take_no_memory_even_without_updates() {
    let mut game = Game::new(Ability::new());
    let (mage, orc) = game.pair();
    let kept = game.shoot(mage, orc);
    let mut churn = |shots| {
        for _ in 0..shots {
            let report = game.targeting.activate(&mut game.world, Cast::new(mage, BOLT, orc).deferred());
            assert!(game.targeting.cancel(report.ticket().unwrap()));
        }
    };
    churn(10);
    assert_eq!(allocation_counter::measure(|| churn(5000)).count_total, 0);
    assert_eq!(game.land(kept), Landing::Hit);
}
