//! The game's own code panics, on any thread, and the game catches it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use swarmlock::hecs::{Entity, World};
use swarmlock::*;

use crate::game::TICK;

/// Enough for threads.
const DUELS: usize = 2500;

/// Frame data: the game's code panics when it is asked about this target.
struct Mine(Entity);

fn tread(target: Entity, view: &View<'_>) {
    if view.frame::<Mine>().is_some_and(|mine| mine.0 == target) {
        // As `panic!`, without the message.
        resume_unwind(Box::new("mine"));
    }
}

struct Careless;

impl CustomPolicy for Careless {
    fn rate(&self, pair: &Pair, view: &View<'_>) -> f32 {
        let _borrowed = view.get::<Health>(pair.target);
        tread(pair.target, view);
        1.0
    }
}

impl Occluder for Careless {
    fn blocks(&self, ray: &Ray, view: &View<'_>) -> bool {
        ray.target.into_iter().for_each(|target| tread(target, view));
        false
    }
}

impl CustomGate for Careless {
    fn check(&self, _: Entity, target: Entity, view: &View<'_>) -> Verdict {
        tread(target, view);
        Verdict::Allow
    }
}

/// Mages who each have one dummy in range.
struct Duels {
    world: World,
    targeting: Targeting,
    pairs: Vec<(Entity, Entity)>,
}

impl Duels {
    fn new(profile: Profile, gate: AbilityPolicy) -> Self {
        let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
        targeting.add_custom_policy("careless", Careless);
        targeting.add_custom_gate("careless", Careless);
        targeting.set_occluder(Careless);
        let bolt = Ability::new().policy("gate", gate).cooldown_seconds(9.0).cost("mana", 30.0);
        let bolt = targeting.add_ability("bolt", bolt.effect(Effect::damage(20.0))).unwrap();
        let profile = targeting.add_profile("mage", profile).unwrap();
        let duel = |nth| {
            let x = 10.0 * nth as f32;
            let means = (Abilities::new([bolt]), AutoFire::instant(bolt), Attributes::new([("mana", 50.0)]));
            let mage = world.spawn((Pose::at_2d([x, 0.0]), Team(0), Selector::new(profile)));
            world.insert(mage, means).unwrap();
            (mage, world.spawn((Pose::at_2d([x, 1.0]), Team(1), Targetable::default(), Health::full(50.0))))
        };
        let pairs = (0..DUELS).map(duel).collect();
        Self { world, targeting, pairs }
    }

    fn catch(&mut self, call: impl FnOnce(&mut Targeting, &mut World, Frame<'_>) + Send) {
        let mine = Mine(self.pairs[DUELS / 2].1);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let call = || call(&mut self.targeting, &mut self.world, Frame::new().data(&[&mine]));
        let payload = catch_unwind(AssertUnwindSafe(|| pool.install(call))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"mine"));
    }

    fn aiming(&self) -> usize {
        let target = |mage| self.world.get::<&Selector>(mage).unwrap().target();
        self.pairs.iter().filter(|(mage, dummy)| target(*mage) == Some(*dummy)).count()
    }

    /// Counts the casts, each of which must be whole: cost, cooldown and effect, or none of them.
    fn casts(&self) -> usize {
        let has_cast = |(mage, dummy): &&(Entity, Entity)| {
            let mana = self.world.get::<&Attributes>(*mage).unwrap().get("mana").unwrap();
            let status = self.targeting.ability_status(&self.world, *mage, AbilityId::of("bolt")).unwrap();
            let books = (mana, status.cooldown.is_zero(), self.world.get::<&Health>(*dummy).unwrap().current);
            assert!(books == (50.0, true, 50.0) || books == (20.0, false, 30.0), "half paid: {books:?}");
            mana < 50.0
        };
        self.pairs.iter().filter(has_cast).count()
    }

    fn assert_next_tick_works(&mut self) {
        self.targeting.update(&mut self.world, TICK);
        self.targeting.execute(&mut self.world);
        assert_eq!((self.aiming(), self.casts()), (DUELS, DUELS));
    }
}

#[test]
fn a_panic_in_selection_changes_no_selector_and_the_next_update_works() {
    for policy in [Policy::from(Custom::named("careless")), LineOfSight::new().into()] {
        let unclaiming = Profile::within(3.0).policy(policy);
        for profile in [unclaiming.clone(), unclaiming.claims(Claims::damage(20.0))] {
            let mut duels = Duels::new(profile, AbilityPolicy::range(3.0));
            duels.catch(|targeting, world, frame| targeting.update_with(world, TICK, frame));
            assert_eq!((duels.aiming(), duels.casts()), (0, 0));
            duels.assert_next_tick_works();
        }
    }
}

#[test]
fn a_panic_in_a_batch_leaves_no_cost_half_paid_and_the_next_tick_works() {
    for gate in [AbilityPolicy::custom("careless"), AbilityPolicy::line_of_sight()] {
        let mut duels = Duels::new(Profile::within(3.0), gate);
        duels.targeting.update(&mut duels.world, TICK);
        duels.catch(|targeting, world, frame| _ = targeting.execute_with(world, frame));
        assert_eq!(duels.casts(), DUELS / 2);
        duels.assert_next_tick_works();
    }
}
