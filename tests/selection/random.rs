//! Seeded profiles and worlds, weighted toward the shapes that break spatial searches.

use std::time::Duration;

use rand::Rng as _;
use rand_pcg::Pcg32;
use swarmlock::glam::Vec3;
use swarmlock::hecs::{Entity, EntityBuilder, World};
use swarmlock::*;

pub const CATEGORIES: [&str; 4] = ["air", "ground", "building", "heavy"];
pub const TAGS: [&str; 3] = ["decoy", "quest", "burning"];

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 7))
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.0.next_u32() as usize % count
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn unit(&mut self) -> f32 {
        (self.0.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    pub fn signed(&mut self) -> f32 {
        self.unit() * 2.0 - 1.0
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.signed(), self.signed(), self.signed())
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    fn some<'a>(&mut self, names: &[&'a str]) -> Vec<&'a str> {
        names.iter().copied().filter(|_| self.one_in(3)).collect()
    }
}

/// Rates and vetoes by the target's key, so that it reads the world.
struct ByKey;

impl CustomPolicy for ByKey {
    fn rate(&self, pair: &Pair, view: &View<'_>) -> f32 {
        [0.0, 0.3, 0.3, 1.0, 7.0, -1.0, f32::NAN]
            [view.get::<Key>(pair.target).map_or(0, |key| key.0 % 7) as usize]
    }

    fn vetoes(&self, pair: &Pair, view: &View<'_>) -> bool {
        view.get::<Key>(pair.target).is_some_and(|key| key.0 % 5 == 0)
    }
}

/// A world, and the recipe by which more of it is made.
pub struct Arena {
    pub dice: Dice,
    pub world: World,
    pub targeting: Targeting,
    pub profiles: Vec<ProfileId>,
    pub entities: Vec<Entity>,
    /// Whether to use more than the basic rules of selection.
    rich: bool,
    is_single_slot: bool,
    /// Whether the profiles of a single-slot army may claim.
    has_claims: bool,
    /// Whether units are points without keys or values, which are stored in less.
    is_bare: bool,
    shape: usize,
    /// The usual distance between neighbours.
    pub scale: f32,
    side: f32,
    centre: Vec3,
    teams: usize,
    has_boxes: bool,
}

impl Arena {
    pub fn new(seed: u64, units: usize, rich: bool) -> Self {
        let mut dice = Dice::new(seed);
        let mut targeting = Targeting::new(dice.pick(&[Up::Y, Up::Z]));
        targeting.add_custom_policy("by_key", ByKey);
        let scale = dice.pick(&[1.0, 1.0, 1.0, 1.0, 0.25, 3.0, 1e-3, 1e-21, 1e5, 1e17, 1e19]);
        let centre = dice.vector() * scale * dice.pick(&[0.0, 0.0, 0.0, 10.0, 1e6, 3e7]);
        let (shape, teams, has_boxes) =
            (dice.below(7), dice.pick(&[0, 1, 2, 2, 2, 3, 7, 64]), rich && dice.one_in(2));
        let (world, side) = (World::new(), (units as f32).sqrt().max(3.0) * scale);
        let (profiles, entities) = (Vec::new(), Vec::new());
        let mut arena = Self {
            dice,
            world,
            targeting,
            profiles,
            entities,
            rich,
            is_single_slot: false,
            has_claims: false,
            is_bare: false,
            shape,
            scale,
            side,
            centre,
            teams,
            has_boxes,
        };
        arena.add_diplomacy_and_terrain();
        for number in 0..1 + arena.dice.below(4) {
            let profile = arena.profile();
            arena.profiles.push(arena.targeting.add_profile(&format!("profile {number}"), profile).unwrap());
        }
        (0..units).for_each(|_| arena.spawn());
        arena
    }

    /// Single slots with nothing overridden, on level ground or not, as most armies are.
    pub fn single_slot(seed: u64, units: usize, has_claims: bool) -> Self {
        let mut arena = Self::new(seed, 0, false);
        (arena.is_single_slot, arena.has_claims, arena.is_bare) = (true, has_claims, arena.dice.one_in(2));
        for (number, id) in arena.profiles.clone().into_iter().enumerate() {
            let profile = arena.profile();
            assert_eq!(arena.targeting.add_profile(&format!("profile {number}"), profile), Ok(id));
        }
        arena.side = (units as f32).sqrt() * arena.scale;
        (0..units).for_each(|_| arena.spawn());
        arena
    }

    fn add_diplomacy_and_terrain(&mut self) {
        for _ in 0..self.dice.below(3) {
            let [a, b] = [(); 2].map(|()| Team(self.dice.below(4) as u8));
            self.targeting
                .set_relation(a, b, self.dice.pick(&[Relation::Friendly, Relation::Neutral]))
                .unwrap();
        }
        let origin = self.targeting.up().ground(self.centre) - 20.0 * self.scale;
        let Ok(mut grid) = SightGrid::new(40, 40, self.scale, origin) else { return };
        for _ in 0..self.dice.below(30) {
            let (column, row, is_across) = (self.dice.below(40), self.dice.below(40), self.dice.one_in(2));
            for step in 0..self.dice.pick(&[1, 1, 4, 30]) {
                let (column, row) = if is_across { (column + step, row) } else { (column, row + step) };
                let _ = grid.set_blocked(column.min(39) as _, row.min(39) as _, true);
            }
        }
        self.targeting.set_sight_grid(grid);
    }

    pub fn length(&mut self) -> f32 {
        self.scale * self.dice.pick(&[0.5, 1.0, 2.0, 3.0, 5.0, 5.0, 8.0, 20.0])
    }

    fn basic_policy(&mut self) -> Policy {
        let (max, degrees) = (self.length(), self.dice.pick(&[10.0, 45.0, 90.0, 180.0]));
        match self.dice.below(if self.is_single_slot { 12 } else { 14 }) {
            0..=2 => Distance::new().into(),
            3 => Distance::new().prefer_far().into(),
            4 => Distance::new().max(max).veto().into(),
            5 => Distance::new().max(max).into(),
            6 => ViewAngle::new().into(),
            7 => ViewAngle::new().max_degrees(degrees).veto().into(),
            8 => Alignment::new().into(),
            9 | 10 if self.dice.one_in(4) => Random::new().seed(self.dice.below(3) as u32).into(),
            9 => self.hurt().into(),
            10 => self.hurt().prefer_healthy().into(),
            11 if !self.is_single_slot => {
                self.dice.pick(&[Value::new().index(1), Value::new().max(0.5).prefer_low()]).into()
            }
            11 | 12 => LineOfSight::new().into(),
            _ => Custom::named("by_key").into(),
        }
    }

    pub fn hurt(&mut self) -> Hurt {
        let (hurt, max) = (Hurt::new(), self.dice.pick(&[60.0, 100.0, 400.0]));
        self.dice.pick(&[hurt.clone(), hurt.clone(), hurt.clone().by_current(max), hurt.by_max(max)])
    }

    fn rich_policy(&mut self) -> Policy {
        let (length, category, tag) = (self.length(), self.dice.pick(&CATEGORIES), self.dice.pick(&TAGS));
        let part = Distance::new().max(length);
        let options: [Policy; 22] = [
            LineOfFire::new().into(),
            LineOfFire::new().optional().into(),
            ViewAngle::new().along_turret().into(),
            CategoryTable::new([("air", 0.25), (category, 1.0)]).otherwise(0.5).into(),
            LastAttacker::new().into(),
            Splash::within(length.min(2.0 * self.scale)).into(),
            Lead::at_speed(0.8).into(),
            InputDirection::new().into(),
            AimDirection::new().into(),
            ScreenBox::new().into(),
            ViewAngle::new().at_camera().into(),
            ViewAngle::new().along_camera().veto().into(),
            ViewAngle::new().acquire_only().into(),
            Alignment::new().along_stick().into(),
            self.hurt().below(1.0).into(),
            LineOfSight::new().acquire_only().into(),
            LineOfSight::new().at_camera().optional().into(),
            Custom::named("by_key").optional().into(),
            Condition::category([category]).into(),
            Condition::not(Condition::any_tag([tag])).optional().into(),
            Condition::any([Policy::from(part.clone()), LineOfSight::new().into()]).into(),
            Condition::all([Policy::from(part), Condition::all_tags([tag]).optional().into()]).into(),
        ];
        self.dice.pick(&options)
    }

    pub fn profile(&mut self) -> Profile {
        let radius = if self.dice.one_in(8) { self.dice.pick(&[0.0, 1e30, f32::MAX]) } else { self.length() };
        let mut profile = Profile::within(radius)
            .min_range(if self.dice.one_in(4) { self.length().min(radius) } else { 0.0 })
            .planar(self.dice.one_in(3))
            .edge_to_edge(self.dice.one_in(3))
            .teams(self.dice.pick(&[
                Teams::Enemies,
                Teams::Enemies,
                Teams::Hostile,
                Teams::Friends,
                Teams::Neutral,
                Teams::Any,
            ]))
            .drop_zero_score(self.dice.one_in(4))
            .switch_margin(self.dice.pick(&[0.0, 0.0, 0.05, 0.3]))
            .switch_cooldown_seconds(self.dice.pick(&[0.0, 0.0, 0.1]))
            .scan_interval_seconds(self.dice.pick(&[0.0, 0.0, 0.15]));
        // Distance, angle and health together have the tightest bounds, and so the most to get wrong.
        if self.is_single_slot && self.dice.one_in(2) {
            let degrees = self.dice.pick(&[1.0, 30.0, 90.0, 90.0, 120.0, 180.0]);
            let (distance, hurt) = (Distance::new(), Hurt::new());
            let max = self.length();
            let usual: [Policy; 3] = [
                self.dice.pick(&[distance.clone(), distance.clone(), distance.max(max)]).into(),
                ViewAngle::new().max_degrees(degrees).into(),
                self.dice.pick(&[hurt.clone(), hurt.prefer_healthy()]).into(),
            ];
            for mut policy in usual {
                policy.set_weight(self.dice.pick(&[0.1, 1.0, 1.0, 2.0, 5.0]));
                profile = profile.policy(policy);
            }
        }
        for _ in 0..self.dice.below(if profile.policies().is_empty() { 4 } else { 2 }) {
            let mut policy =
                if self.rich && self.dice.one_in(3) { self.rich_policy() } else { self.basic_policy() };
            policy.set_weight(self.dice.pick(&[0.0, 1.0, 1.0, 2.0, 0.37, 1e-4, 1e5]));
            profile = profile.policy(policy);
        }
        if self.has_claims && !self.dice.one_in(5) {
            profile = profile.claims(self.claims());
        }
        if self.rich { self.enrich(profile) } else { profile }
    }

    fn claims(&mut self) -> Claims {
        let kinds = [Claims::damage(40.0), Claims::healing(30.0), Claims::slots(1), Claims::slots(3)];
        let flying = [kinds[0].until_landed(), kinds[1].until_landed()];
        let claims = if self.dice.one_in(6) { self.dice.pick(&flying) } else { self.dice.pick(&kinds) };
        let claims = self.dice.pick(&[claims, claims.with_allies()]);
        self.dice.pick(&[claims, claims.pile_on(), claims.expiry_seconds(0.1)])
    }

    fn enrich(&mut self, mut profile: Profile) -> Profile {
        let radius = profile.radius();
        for _ in 0..self.dice.below(4) {
            profile = match self.dice.below(9) {
                0 => profile.tier([self.dice.pick(&CATEGORIES)]).tier(self.dice.some(&CATEGORIES)),
                1 => profile.allow(["air", "ground"]),
                2 => profile.forbid(["building"]),
                3 => profile.keep_radius((radius * 1.5).min(f32::MAX)).memory_seconds(0.1),
                4 => profile.min_range(0.0).weapon_range(radius * 0.5),
                5 => profile.on_demand(self.dice.one_in(3)),
                _ => profile.claims(self.claims()),
            };
        }
        if self.dice.one_in(2) { self.add_weapon_rule(profile) } else { profile }
    }

    pub fn add_weapon_rule(&mut self, profile: Profile) -> Profile {
        match self.dice.below(8) {
            0 => profile.range_per_height(self.dice.pick(&[0.25, 1.0, 5.0])),
            1 => profile.pitch_degrees(
                self.dice.pick(&[-90.0, -10.0, 0.0, 20.0]),
                self.dice.pick(&[20.0, 45.0, 90.0]),
            ),
            2 => profile.max_height_difference(self.scale * self.dice.pick(&[0.0, 0.5, 2.0])),
            3 => profile.aim_tolerance_degrees(self.dice.pick(&[5.0, 60.0])),
            4 => profile.same_region(true),
            5 => profile.only_on_order(["heavy"]),
            6 => profile.orders(Orders::new().yield_out_of_reach(true)),
            _ => profile.orders(Orders::new().hidden_seconds(0.1)),
        }
    }

    pub fn position(&mut self) -> Vec3 {
        let (up, spread) = (self.targeting.up(), self.dice.vector() * self.side * 0.5);
        let flat = up.point([spread.x, spread.y], 0.0);
        let offset = match self.shape {
            0 => flat,
            1 => spread * 0.4,
            // On a lattice: exact ties, exact rims and cell borders.
            2 => (flat / self.scale).round() * self.scale,
            3 => Vec3::X * self.scale * self.dice.below(3) as f32,
            4 => up.point([spread.x * 4.0, 0.0], 0.0),
            5 => flat * 0.3 + Vec3::X * self.scale * 1e4 * self.dice.below(4) as f32,
            _ => up.point([0.0, 0.0], spread.z * 4.0),
        };
        match self.dice.below(if self.is_single_slot { 3000 } else { 120 }) {
            0 => Vec3::new(f32::NAN, 0.0, 0.0),
            1 => Vec3::splat(self.dice.pick(&[1e9, -1e30, f32::MAX, f32::MIN, f32::INFINITY])),
            _ => self.centre + offset,
        }
    }

    pub fn team(&mut self) -> Option<Team> {
        (self.teams > 0 && !self.dice.one_in(12)).then(|| Team(self.dice.below(self.teams) as u8))
    }

    pub fn viewpoint(&mut self) -> Viewpoint {
        let camera =
            Camera::new(self.position(), self.dice.vector(), self.targeting.up().point([0.0; 2], 1.0));
        Viewpoint::new().camera(camera).stick([self.dice.signed() * 0.3, self.dice.signed() * 0.3])
    }

    fn slot(&mut self) -> Slot {
        let mut slot = Slot::new(self.dice.pick(&self.profiles));
        match self.dice.below(if self.rich { 12 } else { 2 }) {
            _ if self.is_single_slot => {}
            1 => slot.set_radius(Some(self.length())),
            2 => slot.set_min_range(Some(self.length())),
            3 => slot.set_weapon_range(Some(self.length())),
            4 => slot.set_leash(self.position(), self.length()),
            5 | 6 => slot.set_viewpoint(self.viewpoint()),
            7 => {
                slot = slot
                    .mounted(Mount::at(self.length(), self.scale, 0.0).arc(self.dice.signed() * 180.0, 120.0))
            }
            8 => slot.set_stance(self.dice.pick(&[Stance::ReturnFire, Stance::HoldFire])),
            9 | 10 => slot.set_heading(self.dice.vector()),
            _ => {}
        }
        slot
    }

    pub fn spawn(&mut self) {
        let mut unit = EntityBuilder::new();
        let facing = self.dice.vector();
        let facing = self.dice.pick(&[facing, facing, facing * 1e25, Vec3::X, Vec3::ZERO]);
        unit.add(Pose::at(self.position()).facing(facing));
        if !self.is_bare {
            unit.add(Key(self.dice.below(5000) as u64));
        }
        self.team().map(|team| unit.add(team));
        if !self.dice.one_in(10) {
            unit.add(Targetable(!self.dice.one_in(12)));
        }
        if !self.dice.one_in(4) {
            let health = self.dice.unit() * 100.0;
            let max = self.dice.pick(&[100.0, 100.0, 100.0, 100.0 + health * 3.0]);
            unit.add(Health::new(self.dice.pick(&[health, health, health, 100.0, 100.0, 50.0, 0.0]), max));
        }
        if !self.is_bare && self.dice.one_in(2) {
            let size = self.scale * self.dice.pick(&[0.5, 0.5, 0.5, 0.25, 0.0, 6.0]);
            let is_box = self.has_boxes && self.dice.one_in(4);
            unit.add(if is_box { Body::boxed(self.dice.vector().abs() * size) } else { Body::round(size) });
        }
        if !self.is_bare && self.dice.one_in(3) {
            unit.add(Values([0.0, self.dice.signed() * 1.5, 0.0, 0.0].map(|value| value + self.dice.unit())));
        }
        if self.rich && self.dice.one_in(2) {
            unit.add(Categories::new(self.dice.some(&CATEGORIES))).add(Tags::new(self.dice.some(&TAGS)));
            unit.add(Velocity(self.dice.vector())).add(Shield(self.dice.pick(&[0.0, 60.0])));
            unit.add(AttackerCap(self.dice.below(4) as u32)).add(Eyes(self.dice.vector() * self.scale));
            unit.add(AimPoints::offsets((0..self.dice.below(3)).map(|_| self.dice.vector() * self.scale)));
        }
        if self.rich && self.dice.one_in(2) {
            unit.add(Turns);
        }
        if self.rich && !self.dice.one_in(8) {
            unit.add(Region(self.dice.below(3) as u16));
        }
        if self.has_claims && !self.is_bare && self.dice.one_in(4) {
            unit.add(AttackerCap(self.dice.below(4) as u32)).add(Shield(self.dice.pick(&[0.0, 60.0])));
        }
        if (self.rich || self.is_single_slot && !self.is_bare && self.teams > 2) && self.dice.one_in(3) {
            unit.add(SeenBy(self.dice.below(256) as u64));
        }
        if !self.dice.one_in(5) {
            let selector = Selector::from(self.slot());
            unit.add(if self.dice.one_in(6) && !self.is_single_slot {
                selector.with_slot(self.slot())
            } else {
                selector
            });
        }
        self.entities.push(self.world.spawn(unit.build()));
    }

    /// Moves, hurts, steers, despawns and spawns, as a game does between ticks.
    pub fn stir(&mut self) {
        for at in 0..self.entities.len() {
            let (entity, other, step) =
                (self.entities[at], self.dice.pick(&self.entities), self.dice.vector());
            let (roll, place, team) = (self.dice.below(40), self.position(), self.team());
            let is_level = self.is_single_slot && self.shape == 0;
            let step = if is_level { self.targeting.up().point([step.x, step.y], 0.0) } else { step };
            let step = if self.shape <= 1 { step * 0.3 * self.scale } else { Vec3::ZERO };
            let query =
                self.world.query_one_mut::<(&mut Pose, Option<&mut Health>, Option<&mut Selector>)>(entity);
            let Ok((pose, health, selector)) = query else { continue };
            pose.position += step;
            match (roll, health, selector) {
                (0..=3, ..) => pose.position = place,
                (4..=6, Some(health), _) => health.current -= 40.0,
                (7, _, Some(selector)) => selector.request_pick(),
                (8..=10, _, Some(selector)) if self.rich => selector.set_last_attacker(Some(other)),
                (11, _, Some(selector)) if self.rich => selector.set_order(Some(other)),
                (12..=14, _, Some(selector)) if self.rich || self.has_claims => {
                    selector.set_ready(roll != 12)
                }
                (20..=29, _, Some(selector)) if self.has_claims => selector.release_claim(),
                (15..=17, _, Some(_)) if self.rich || self.has_claims => {
                    _ = self.targeting.launch_claim(&mut self.world, entity, 0)
                }
                (30, _, Some(selector)) if self.rich => {
                    selector.set_order_for(other, Duration::from_millis(100))
                }
                (31, ..) if self.rich => self.world.insert_one(entity, Guard(other)).unwrap(),
                (32..=36, ..) if self.rich => self.targeting.note_attack(&mut self.world, entity, other),
                (18, ..) => _ = team.map(|team| self.world.insert_one(entity, team)),
                (19, ..) => {
                    self.world.despawn(entity).unwrap();
                    self.spawn();
                }
                _ => {}
            }
        }
    }
}
