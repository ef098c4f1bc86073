//! The script of the five games in which units only pick targets.

use swarmlock::hecs::{Entity, EntityBuilder, World};
use swarmlock::{Checksum, Health, Key, Pose, ProfileId, SeenBy, Selector, Slot, Targeting, Team};

use super::by_hand::{ByHand, Guns, Kind, Rank, Row, rank};
use super::churn::{Change, Churn};
use super::profiles;
use super::scenes::{Game, TICK, WEAPONS};
use super::session::{Session, Side, System, hash_pick};

pub struct Picking<'a> {
    game: &'a Game,
    system: System<ByHand>,
    world: World,
    /// By key.
    entities: Vec<Entity>,
    churn: Churn<'a>,
}

fn targeting(game: &Game, period: u32) -> Targeting {
    let mut targeting = profiles::targeting(game);
    for (name, profile) in profiles::in_use(game, period) {
        targeting.add_profile(&name, profile).unwrap();
    }
    targeting
}

impl<'a> Picking<'a> {
    pub fn new(game: &'a Game, side: Side, period: u32) -> Self {
        let system = match side {
            Side::Swarmlock => System::Swarmlock(Box::new(targeting(game, period))),
            Side::ByHand => System::ByHand(Box::new(ByHand::new(game.size, game.terrain.clone(), period))),
        };
        let mut this = Self { game, system, world: World::new(), entities: vec![], churn: Churn::new(game) };
        let units = this.churn.first_units();
        this.entities = units.into_iter().map(|(number, health)| this.spawn(number, health)).collect();
        this
    }

    fn spawn(&mut self, number: usize, health: f32) -> Entity {
        let (unit, mut builder) = (&self.game.units[number], EntityBuilder::new());
        let health = Health::new(health, 100.0);
        builder.add(Pose::at(unit.position)).add(Team(unit.team)).add(health).add(Key(number as u64));
        if self.game.fog {
            builder.add(SeenBy(15));
        }
        if let System::Swarmlock(_) = self.system {
            profiles::describe(self.game, unit, &mut builder);
            let mut slots = unit.weapons.iter().map(|weapon| Slot::new(ProfileId::of(&weapon.to_string())));
            if let Some(first) = slots.next() {
                builder.add(slots.fold(Selector::from(first), Selector::with_slot));
            }
        } else {
            builder.add(Kind::of(unit));
            if !unit.weapons.is_empty() {
                builder.add(Guns { weapons: unit.weapons, targets: [None; 2], is_new: true });
            }
        }
        self.world.spawn(builder.build())
    }

    /// Each weapon's target by key, with its rank by the hand-written rule, so that a tie can be recognised.
    pub fn picks(&self) -> Vec<Option<(u64, Option<Rank>)>> {
        let row = |entity: Entity| {
            let (key, health) =
                (self.world.get::<&Key>(entity).unwrap().0, *self.world.get::<&Health>(entity).unwrap());
            let (unit, position) =
                (&self.game.units[key as usize], self.world.get::<&Pose>(entity).unwrap().position);
            let (hurt, bits) = (1.0 - health.current / health.max, u32::from(unit.categories) | 15 << 8);
            (key, Row { entity, position, radius: unit.radius, hurt, value: unit.value, bits })
        };
        let mut picks = Vec::new();
        for (entity, unit) in self.entities.iter().zip(&self.game.units) {
            for (slot, weapon) in unit.weapons.iter().enumerate() {
                let target = match self.system {
                    System::Swarmlock(_) => {
                        self.world.get::<&Selector>(*entity).unwrap().slot(slot).unwrap().target()
                    }
                    System::ByHand(_) => self.world.get::<&Guns>(*entity).unwrap().targets[slot],
                };
                let (weapon, from) = (&WEAPONS[usize::from(*weapon)], row(*entity).1.position);
                picks.push(
                    target.map(row).map(|(key, row)| (key, rank(weapon, unit.team, from, unit.radius, &row))),
                );
            }
        }
        picks
    }
}

impl Session for Picking<'_> {
    fn advance(&mut self) {
        let (step, changes) = self.churn.advance();
        for (pose, key) in self.world.query_mut::<(&mut Pose, &Key)>() {
            pose.position += (self.game.units[key.0 as usize].velocity * step).extend(0.0);
        }
        for (number, change) in changes {
            let entity = self.entities[number];
            match change {
                Change::Replaced(health) => {
                    self.world.despawn(entity).unwrap();
                    self.entities[number] = self.spawn(number, health);
                }
                Change::Hurt(health, seen_by) => {
                    self.world.get::<&mut Health>(entity).unwrap().current = health;
                    if let Some(teams) = seen_by {
                        self.world.get::<&mut SeenBy>(entity).unwrap().0 = teams;
                    }
                }
            }
        }
    }

    fn tick(&mut self) {
        match &mut self.system {
            System::Swarmlock(targeting) => targeting.update(&mut self.world, TICK),
            System::ByHand(by_hand) => by_hand.update(&mut self.world),
        }
    }

    fn hash_into(&self, checksum: &mut Checksum) {
        self.picks().into_iter().for_each(|pick| hash_pick(pick.map(|(key, _)| key), checksum));
    }
}
