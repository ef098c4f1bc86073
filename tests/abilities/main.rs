//! Abilities, through the public API.

mod areas;
mod authoring;
mod batches;
mod effects;
#[cfg(feature = "toml")]
mod files;
mod firing;
mod gate;
mod long_batches;
mod own_code;
mod policies;
#[cfg(feature = "serde")]
mod saves;
mod tickets;
mod timing;

use std::hash::{Hash, Hasher};
use std::time::Duration;

use swarmlock::hecs::{Component, DynamicBundle, Entity, World};
use swarmlock::*;

const BOLT: AbilityId = AbilityId::of("bolt");

/// A world, and an ability named `bolt`.
struct Game {
    targeting: Targeting,
    world: World,
}

/// Costs 10 mana and deals 30 damage.
fn bolt() -> Ability {
    Ability::new().cost("mana", 10.0).effect(Effect::damage(30.0))
}

impl Game {
    fn new(bolt: Ability) -> Self {
        let mut game = Self { targeting: Targeting::new(Up::Z), world: World::new() };
        game.define(bolt);
        game
    }

    fn define(&mut self, bolt: Ability) {
        assert_eq!(self.targeting.add_ability("bolt", bolt), Ok(BOLT));
    }

    /// With 100 health, 100 mana and the bolt.
    fn unit(&mut self, team: u8, at: [f32; 2]) -> Entity {
        let means = (Abilities::new([BOLT]), Attributes::new([("mana", 100.0)]));
        let unit =
            self.world.spawn((Pose::at_2d(at), Team(team), Health::full(100.0), Targetable::default()));
        self.add(unit, means);
        unit
    }

    /// Two enemies, 5 apart.
    fn pair(&mut self) -> (Entity, Entity) {
        (self.unit(1, [0.0, 0.0]), self.unit(2, [5.0, 0.0]))
    }

    fn add(&mut self, entity: Entity, components: impl DynamicBundle) {
        self.world.insert(entity, components).unwrap();
    }

    fn get<T: Component>(&mut self, entity: Entity) -> &mut T {
        self.world.query_one_mut::<&mut T>(entity).unwrap()
    }

    fn health(&mut self, entity: Entity) -> f32 {
        self.get::<Health>(entity).current
    }

    fn mana(&mut self, entity: Entity) -> f32 {
        self.get::<Attributes>(entity).get("mana").unwrap()
    }

    fn status(&self, entity: Entity) -> AbilityStatus {
        self.targeting.ability_status(&self.world, entity, BOLT).unwrap()
    }

    fn wait(&mut self, seconds: f64) {
        self.targeting.update(&mut self.world, Duration::from_secs_f64(seconds));
    }

    /// Also checks that a preview foretells the outcome, and that neither it nor a rejection changes anything.
    fn activate(&mut self, cast: Cast) -> CastReport {
        let before = self.checksum();
        let preview = self.targeting.preview(&self.world, cast);
        assert_eq!(self.checksum(), before, "a preview changed something");
        let report = self.targeting.activate(&mut self.world, cast);
        assert_eq!(preview.to_string(), report.to_string());
        assert!(report.is_activated() || self.checksum() == before, "{report} changed something");
        report
    }

    fn cast(&mut self, source: Entity, target: Entity) -> CastReport {
        self.activate(Cast::new(source, BOLT, target))
    }

    /// The report of a cast, in words.
    fn says(&mut self, source: Entity, target: Entity) -> String {
        self.cast(source, target).to_string()
    }

    fn execute(&mut self) -> Vec<CastReport> {
        self.targeting.execute(&mut self.world).to_vec()
    }

    fn outcomes(&mut self) -> Vec<Outcome> {
        self.execute().iter().map(CastReport::outcome).collect()
    }

    /// Of all that a cast can change.
    fn checksum(&self) -> u64 {
        type Stats<'a> =
            (Option<&'a Abilities>, Option<&'a Attributes>, Option<&'a Health>, Option<&'a Tags>);
        let mut query = self.world.query::<(Entity, Stats<'_>, Option<&Selector>)>();
        let mut entities: Vec<_> = query.iter().collect();
        entities.sort_by_key(|entity| entity.0);
        let mut checksum = Checksum::new();
        (entities, self.targeting.state(), self.targeting.effect_events().len()).hash(&mut checksum);
        checksum.finish()
    }
}
