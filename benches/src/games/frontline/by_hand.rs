//! A hand-written loop with mounts, orders, damage claims and firing.
//!
//! A tick indexes the targets, checks held targets, shares targets out in the sequence of docs/armies.md, and
//! fires. A gun that claims fires in the same tick, so no claim outlasts a tick.

use swarmlock::glam::{Vec2, Vec3};
use swarmlock::hecs::{Entity, World};
use swarmlock::{Key, SeenBy, SightGrid, Team, Up};

use super::units::{MAX_TURRETS, Shot, TURRETS, Transform, Turret, Vitals};
use crate::games::by_hand::{CELL, HITTABLE, Kind, MARGIN, NOTHING, Rank, Row, beats, rank};
use crate::games::scenes::{EYE_HEIGHT, LARGEST_BODY};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Gun {
    target: Option<Entity>,
    order: Option<Entity>,
    ready_at: u32,
    turret: u8,
    /// Whether it scans at the next tick, on its beat or not.
    is_owed_scan: bool,
    was_ordered: bool,
}

pub struct Guns {
    count: u8,
    guns: [Gun; MAX_TURRETS],
}

impl Guns {
    pub fn new(turrets: &[u8]) -> Self {
        let gun =
            Gun { target: None, order: None, ready_at: 0, turret: 0, is_owed_scan: true, was_ordered: false };
        let guns = std::array::from_fn(|slot| Gun { turret: turrets.get(slot).copied().unwrap_or(0), ..gun });
        Self { count: turrets.len() as u8, guns }
    }

    pub fn target(&self, slot: usize) -> Option<Entity> {
        self.guns[slot].target
    }

    pub fn set_order(&mut self, order: Option<Entity>) {
        for gun in self.guns.iter_mut().filter(|gun| gun.order != order) {
            (gun.order, gun.is_owed_scan) = (order, true);
        }
    }
}

/// What a search seldom reads, kept out of its rows.
#[derive(Clone, Copy)]
struct Extra {
    key: u32,
    /// The health that each of the two attacking teams has yet to claim.
    unclaimed: [f32; 2],
}

/// The living targets of one alliance.
#[derive(Default)]
struct Grid {
    unsorted: Vec<(u32, Row, Extra)>,
    starts: Vec<u32>,
    rows: Vec<Row>,
    extras: Vec<Extra>,
}

/// A gun as it stands in the world.
#[derive(Clone, Copy)]
struct Muzzle {
    turret: &'static Turret,
    from: Vec3,
    heading: Vec2,
    radius: f32,
    team: u8,
}

impl Muzzle {
    #[inline(always)]
    fn new(turret: &'static Turret, transform: &Transform, radius: f32, team: u8) -> Self {
        let mut muzzle = Self { turret, from: transform.translation, heading: Vec2::X, radius, team };
        if let Some(offset) = turret.mount {
            let ahead = transform.forward.normalize_or(Vec2::X);
            muzzle.from += ahead.rotate(offset.truncate()).extend(offset.z);
            muzzle.heading = turret.arc.map_or(ahead, |arc| ahead.rotate(arc.heading));
        }
        muzzle
    }

    #[inline(always)]
    fn rank(&self, row: &Row) -> Option<Rank> {
        rank(&self.turret.weapon, self.team, self.from, self.radius, row)
    }

    #[inline(always)]
    fn is_in_arc(&self, row: &Row) -> bool {
        self.turret.arc.is_none_or(|arc| {
            let offset = (row.position - self.from).truncate();
            self.heading.dot(offset) >= arc.cotangent * self.heading.perp_dot(offset).abs()
        })
    }

    /// The index of the grid that it shoots at.
    #[inline(always)]
    fn enemies(&self) -> usize {
        usize::from(1 - self.team % 2)
    }
}

/// A rank, and a row of the enemy's grid.
type Choice = (Rank, u32);

/// A gun with no order that holds a target or looks for one.
struct Bidder {
    muzzle: Muzzle,
    entity: Entity,
    key: u32,
    slot: u8,
    scans: bool,
    /// The target as its gun has it.
    stored: Option<Entity>,
    held: Option<Choice>,
}

pub struct ByHand {
    side: usize,
    grids: [Grid; 2],
    /// By entity id: its row in its alliance's grid. It may be stale.
    row_by_id: Vec<u32>,
    hopeful: Vec<Choice>,
    ready: Vec<Bidder>,
    reloading: Vec<Bidder>,
    /// The claims of ordered guns.
    ordered: Vec<(Muzzle, u32)>,
    /// The sort key, number and first choice of each ready bidder that has one.
    turns: Vec<(u64, u32, Choice)>,
    /// Each with its sort key.
    shots: Vec<(u32, Shot)>,
    terrain: Option<SightGrid>,
    tick: u32,
    period: u32,
}

/// Sorts by key, then by slot.
fn gun_order(key: u32, slot: u8) -> u32 {
    key * MAX_TURRETS as u32 + u32::from(slot)
}

impl ByHand {
    pub fn new(size: f32, terrain: Option<SightGrid>, period: u32) -> Self {
        Self {
            side: (size / CELL) as usize + 1,
            grids: Default::default(),
            row_by_id: vec![],
            hopeful: vec![],
            ready: vec![],
            reloading: vec![],
            ordered: vec![],
            turns: vec![],
            shots: vec![],
            terrain,
            tick: 0,
            period,
        }
    }

    pub fn update(&mut self, world: &mut World) {
        self.tick += 1;
        self.index(world);
        self.hold(world);
        self.share_out(world);
        self.fire(world);
    }

    /// Those of the last tick, in the order of firing.
    pub fn shots(&self) -> impl Iterator<Item = Shot> {
        self.shots.iter().map(|(_, shot)| *shot)
    }

    fn cell(&self, at: f32) -> usize {
        ((at / CELL) as usize).min(self.side - 1)
    }

    fn sees(&self, muzzle: &Muzzle, row: &Row) -> bool {
        let eyes = muzzle.from + Vec3::Z * EYE_HEIGHT;
        !muzzle.turret.weapon.sight
            || self.terrain.as_ref().is_none_or(|terrain| !terrain.blocks(Up::Z, eyes, row.position))
    }

    fn index(&mut self, world: &mut World) {
        self.grids.iter_mut().for_each(|grid| grid.unsorted.clear());
        let query = world.query_mut::<(Entity, &Transform, &Vitals, &Team, &Kind, &SeenBy, &Key)>();
        for (entity, transform, vitals, team, kind, seen_by, key) in query {
            if !kind.targetable || vitals.points <= 0.0 {
                continue;
            }
            let (position, hurt) = (transform.translation, 1.0 - vitals.points / vitals.max);
            let bits = u32::from(kind.categories) | (seen_by.0 as u32 & 15) << 8;
            let row = Row { entity, position, radius: kind.radius, hurt, value: kind.value, bits };
            let extra = Extra { key: key.0 as u32, unclaimed: [vitals.points; 2] };
            if self.row_by_id.len() <= entity.id() as usize {
                self.row_by_id.resize(entity.id() as usize + 1, NONE);
            }
            let cell = self.cell(position.y) * self.side + self.cell(position.x);
            self.grids[usize::from(team.0 % 2)].unsorted.push((cell as u32, row, extra));
        }
        let side = self.side;
        for grid in &mut self.grids {
            grid.starts.clear();
            grid.starts.resize(side * side + 2, 0);
            grid.unsorted.iter().for_each(|(cell, ..)| grid.starts[*cell as usize + 2] += 1);
            (2..grid.starts.len()).for_each(|cell| grid.starts[cell] += grid.starts[cell - 1]);
            let Some(&(_, row, extra)) = grid.unsorted.first() else {
                grid.rows.clear();
                continue;
            };
            grid.rows.resize(grid.unsorted.len(), row);
            grid.extras.resize(grid.unsorted.len(), extra);
            for (cell, row, extra) in &grid.unsorted {
                let start = &mut grid.starts[*cell as usize + 1];
                (grid.rows[*start as usize], grid.extras[*start as usize]) = (*row, *extra);
                self.row_by_id[row.entity.id() as usize] = *start;
                *start += 1;
            }
        }
    }

    /// The row of a living enemy.
    #[inline(always)]
    fn find(&self, muzzle: &Muzzle, target: Entity) -> Option<(u32, &Row)> {
        let at = *self.row_by_id.get(target.id() as usize)?;
        self.grids[muzzle.enemies()]
            .rows
            .get(at as usize)
            .filter(|row| row.entity == target)
            .map(|row| (at, row))
    }

    /// Follows orders, drops targets that are no longer valid, and lists the bidders.
    fn hold(&mut self, world: &mut World) {
        self.ready.clear();
        self.reloading.clear();
        self.shots.clear();
        let query = world.query_mut::<(Entity, &Transform, &Vitals, &Team, &Kind, &Key, &mut Guns)>();
        for (entity, transform, vitals, team, kind, key, guns) in query {
            let is_on_beat = (entity.id() + self.tick).is_multiple_of(self.period);
            for (gun, slot) in guns.guns[..usize::from(guns.count)].iter_mut().zip(0..) {
                if !is_on_beat && !gun.is_owed_scan && gun.target.is_none() {
                    continue;
                }
                if vitals.points <= 0.0 {
                    gun.target = None;
                    continue;
                }
                let muzzle = Muzzle::new(&TURRETS[usize::from(gun.turret)], transform, kind.radius, team.0);
                let (key, is_ready) = (key.0 as u32, self.tick >= gun.ready_at);
                let is_scheduled = std::mem::take(&mut gun.is_owed_scan) || is_on_beat;
                if let Some(target) = gun.order {
                    if let Some((at, can_hit)) = self.judge_order(&muzzle, target) {
                        (gun.target, gun.was_ordered) = (Some(target), true);
                        if is_ready && can_hit {
                            self.ordered.push((muzzle, at));
                            self.shots.push((gun_order(key, slot), Shot { source: entity, slot, target }));
                        }
                        continue;
                    }
                    gun.order = None;
                }
                // Once an order ends, its target gets no head start.
                let was_ordered = std::mem::take(&mut gun.was_ordered);
                let held = gun.target.filter(|_| !was_ordered).and_then(|target| {
                    let (at, row) = self.find(&muzzle, target)?;
                    let rank = muzzle.rank(row)?;
                    (muzzle.is_in_arc(row) && (!is_scheduled || self.sees(&muzzle, row)))
                        .then_some((rank, at))
                });
                let scans = is_scheduled || held.is_none();
                let bidder = Bidder { muzzle, entity, key, slot, scans, stored: gun.target, held };
                if is_ready { &mut self.ready } else { &mut self.reloading }.push(bidder);
            }
        }
    }

    /// The target's row and whether it can be hit now, unless the order has ended.
    fn judge_order(&self, muzzle: &Muzzle, target: Entity) -> Option<(u32, bool)> {
        let (at, row) = self.find(muzzle, target)?;
        if row.bits & u32::from(muzzle.turret.weapon.allow) == 0 || row.bits & 256 << muzzle.team == 0 {
            return None;
        }
        let is_in_reach = muzzle.rank(row).is_some_and(|rank| rank.0 >= HITTABLE) && muzzle.is_in_arc(row);
        Some((at, is_in_reach && self.sees(muzzle, row)))
    }

    /// A saturated target is hidden from the claiming team for the rest of the tick, so searches need no new test.
    fn claim(&mut self, muzzle: &Muzzle, at: u32) {
        let grid = &mut self.grids[muzzle.enemies()];
        let unclaimed = &mut grid.extras[at as usize].unclaimed[usize::from(muzzle.team / 2)];
        *unclaimed -= muzzle.turret.damage;
        if *unclaimed <= 0.0 {
            grid.rows[at as usize].bits &= !(256 << muzzle.team);
        }
    }

    #[inline(always)]
    fn is_open(&self, muzzle: &Muzzle, at: u32) -> bool {
        self.grids[muzzle.enemies()].rows[at as usize].bits & 256 << muzzle.team != 0
    }

    fn share_out(&mut self, world: &mut World) {
        while let Some((muzzle, at)) = self.ordered.pop() {
            self.claim(&muzzle, at);
        }
        let mut guns = world.view_mut::<&mut Guns>();
        let mut store = |bidder: &Bidder, target: Option<Entity>| {
            if target != bidder.stored {
                let gun = &mut guns.get_mut(bidder.entity).unwrap().guns[usize::from(bidder.slot)];
                // One that others crowded out between its scans tries again at the next tick.
                (gun.target, gun.is_owed_scan) = (target, target.is_none() && !bidder.scans);
            }
        };

        let (ready, mut turns) = (std::mem::take(&mut self.ready), std::mem::take(&mut self.turns));
        for (bidder, number) in ready.iter().zip(0..) {
            let Some(choice @ ((_, _, distance), _)) = self.choose(bidder) else {
                store(bidder, None);
                continue;
            };
            let order = u64::from(distance.to_bits()) << 32 | u64::from(gun_order(bidder.key, bidder.slot));
            turns.push((order, number, choice));
        }
        turns.sort_unstable_by_key(|(order, ..)| *order);
        for (order, number, first) in turns.drain(..) {
            let bidder @ Bidder { muzzle, .. } = &ready[number as usize];
            // Claims only grow, so a first choice that is still open is still the best.
            let choice = if self.is_open(muzzle, first.1) { Some(first) } else { self.choose(bidder) };
            let Some(((class, ..), at)) = choice else {
                store(bidder, None);
                continue;
            };
            let target = self.grids[muzzle.enemies()].rows[at as usize].entity;
            store(bidder, Some(target));
            if class >= HITTABLE {
                self.claim(muzzle, at);
                self.shots.push((order as u32, Shot { source: bidder.entity, slot: bidder.slot, target }));
            }
        }

        let reloading = std::mem::take(&mut self.reloading);
        for bidder in &reloading {
            let choice = self.choose(bidder);
            store(bidder, choice.map(|(_, at)| self.grids[bidder.muzzle.enemies()].rows[at as usize].entity));
        }
        (self.ready, self.reloading, self.turns) = (ready, reloading, turns);
    }

    /// The bidder's best target among those not yet saturated.
    #[inline(always)]
    fn choose(&mut self, bidder: &Bidder) -> Option<Choice> {
        let (muzzle, weapon) = (&bidder.muzzle, &bidder.muzzle.turret.weapon);
        let held = bidder.held.filter(|(_, at)| self.is_open(muzzle, *at));
        if held.is_some() && !bidder.scans {
            return held;
        }
        let floor = held.map_or(NOTHING, |((class, score, _), _)| (class, score + MARGIN, -1.0));
        // One that can be hit now beats all that cannot, so look there first.
        let hittable_floor = if floor.0 < HITTABLE { (HITTABLE - 1, 2.0, 0.0) } else { floor };
        let mut found = self.search(muzzle, weapon.weapon_range, hittable_floor);
        if found.is_none() && floor.0 < HITTABLE && weapon.weapon_range < weapon.radius {
            found = self.search(muzzle, weapon.radius, floor);
        }
        found.or(held)
    }

    /// The best target within `reach` that beats `floor` and is in sight. Of equals, the lowest key wins.
    fn search(&mut self, muzzle: &Muzzle, reach: f32, mut floor: Rank) -> Option<Choice> {
        let (from, reach) = (muzzle.from, reach + muzzle.radius + LARGEST_BODY);
        let [x0, x1, y0, y1] =
            [from.x - reach, from.x + reach, from.y - reach, from.y + reach].map(|at| self.cell(at));
        let grid = &self.grids[muzzle.enemies()];
        let tests_sight = muzzle.turret.weapon.sight && self.terrain.is_some();
        self.hopeful.clear();
        for y in y0..=y1 {
            let [start, end] = [y * self.side + x0, y * self.side + x1 + 1].map(|cell| grid.starts[cell]);
            for (row, at) in grid.rows[start as usize..end as usize].iter().zip(start..) {
                if let Some(rank) = muzzle.rank(row)
                    && !beats(floor, rank)
                    && muzzle.is_in_arc(row)
                {
                    if !tests_sight && rank != floor {
                        floor = rank;
                        self.hopeful.clear();
                    }
                    self.hopeful.push((rank, at));
                }
            }
        }
        let key = |at: u32| grid.extras[at as usize].key;
        let wins = |a: Choice, b: Choice| !beats(b.0, a.0) && (a.0 != b.0 || key(a.1) < key(b.1));
        while let Some(best) =
            (0..self.hopeful.len()).reduce(|a, b| if wins(self.hopeful[b], self.hopeful[a]) { b } else { a })
        {
            let (rank, at) = self.hopeful.swap_remove(best);
            if self.sees(muzzle, &grid.rows[at as usize]) {
                return Some((rank, at));
            }
        }
        None
    }

    /// Fires by key, then by slot. A gun whose unit or target has just died stays loaded.
    fn fire(&mut self, world: &mut World) {
        self.shots.sort_unstable_by_key(|(order, _)| *order);
        let mut units = world.view_mut::<(&mut Vitals, Option<&mut Guns>)>();
        self.shots.retain(|(_, shot)| {
            let [source, target] = units.get_disjoint_mut([shot.source, shot.target]);
            let (Some((source, Some(guns))), Some((target, _))) = (source, target) else { return false };
            if source.points <= 0.0 || target.points <= 0.0 {
                return false;
            }
            let gun = &mut guns.guns[usize::from(shot.slot)];
            let turret = &TURRETS[usize::from(gun.turret)];
            gun.ready_at = self.tick + turret.cooldown_ticks;
            target.points = (target.points - turret.damage).max(0.0);
            true
        });
    }
}
