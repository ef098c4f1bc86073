//! What lasts across a save.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::*;

fn reloaded<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let through_json: T = serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap();
    postcard::from_bytes(&postcard::to_allocvec(&through_json).unwrap()).unwrap()
}

#[test]
fn cooldowns_charges_queued_casts_and_tickets_carry_on_after_a_save() {
    let ability = || bolt().cooldown_seconds(1.0).charges(2).recharge_seconds(5.0);
    let mut game = Game::new(ability());
    let (mage, orc) = game.pair();
    game.wait(7.0);
    let ticket = game.activate(Cast::new(mage, BOLT, orc).deferred()).ticket().unwrap();
    game.wait(0.5);
    game.targeting.submit_all(&[Cast::new(orc, BOLT, mage).deferred(), Cast::new(mage, BOLT, orc)]);

    let mut loaded = Game::new(ability());
    for unit in <[_; 2]>::from(loaded.pair()) {
        loaded.add(unit, (reloaded(game.get::<Abilities>(unit)), reloaded(game.get::<Attributes>(unit))));
    }
    loaded.targeting.submit(Cast::new(mage, BOLT, mage));
    loaded.targeting.restore(reloaded(&game.targeting.state()));
    let [original, copy] = [game, loaded].map(|mut game| {
        let reports = game.execute();
        (reports, game.targeting.land(&mut game.world, reloaded(&ticket)), game.status(mage), game.checksum())
    });
    assert_eq!(original, copy);
    assert!(copy.0.iter().map(CastReport::outcome).eq([Outcome::OnCooldown, Outcome::Activated]));
    assert_eq!((copy.1, copy.2.charges), (Landing::Hit, Some(1)));

    let auto_fire = AutoFire::deferred(BOLT).with_instant(1, BOLT);
    assert_eq!(reloaded(&auto_fire), auto_fire);
}
