//! One search's point of view: a unit, its profile and its slot's overrides, resolved.

use glam::Vec3;

use super::{Asker, LineOfFire, Scene, Stream, WorkCounter};
use crate::index::NONE;
use crate::rules::value_columns::{EVERY_REGION, REGION};
use crate::rules::{Leash, Party, Plan, Pointer, Side, Sides, SlotOverrides};
use crate::space::{Axis, Band, Camera, SightEnd, Solid, Up, ranges_at, widest_within};

#[derive(Clone, Copy)]
pub(crate) struct Seeker<'a> {
    pub scene: &'a Scene<'a>,
    pub counter: &'a WorkCounter<'a>,
    pub plan: &'a Plan,
    pub overrides: Option<&'a SlotOverrides>,
    /// Its unit, if that is not as its row has it: in a query.
    pub query_party: Option<&'a Party<'a>>,
    /// Its own row, which it never picks; [`NONE`] in a query from a point.
    pub row: u32,
    pub side: Side,
    /// The side whose fog it heeds: its own, or the teamless in a query that ignores fog.
    pub viewer: Side,
    /// If it is not that of its row's key: in a query.
    pub own_stream: Option<Stream>,
    pub body: Solid,
    /// Where ranges start.
    pub origin: Vec3,
    /// If it is not that of its row, which most searches never read.
    pub own_facing: Option<Vec3>,
    pub wanted: Sides,
    /// The range for acquiring.
    pub band: Band,
    /// Infinite if every candidate can be hit.
    pub weapon_range: f32,
    /// The row of its last attacker.
    pub attacker: u32,
    /// Whether only its attackers are candidates.
    pub only_attackers: bool,
    /// Its slot's number, if that has earlier attackers.
    pub answering_slot: Option<u8>,
    pub drops_zero_score: bool,
    /// Whether it judges an order or a lock, to which its leash, its region and `only_on_order` do not apply.
    pub is_forced: bool,
}

impl<'a> Seeker<'a> {
    /// The unit in a row of the scene.
    #[inline(always)]
    pub fn of_row(scene: &'a Scene<'a>, counter: &'a WorkCounter<'a>, plan: &'a Plan, row: u32) -> Self {
        let unit = scene.table.unit(row);
        Self { row, ..Self::new(scene, counter, plan, unit.row.position, unit.row.side(), unit.body()) }
    }

    /// A unit that has a position, and need not be in the scene.
    pub fn of_party(
        scene: &'a Scene<'a>,
        counter: &'a WorkCounter<'a>,
        plan: &'a Plan,
        party: &'a Party<'a>,
    ) -> Self {
        let (origin, own_facing) = (party.position.unwrap_or_default(), Some(party.facing));
        Self {
            query_party: Some(party),
            own_facing,
            ..Self::new(scene, counter, plan, origin, party.side, party.body)
        }
    }

    #[inline(always)]
    fn new(
        scene: &'a Scene<'a>,
        counter: &'a WorkCounter<'a>,
        plan: &'a Plan,
        origin: Vec3,
        side: Side,
        body: Solid,
    ) -> Self {
        Self {
            scene,
            counter,
            plan,
            overrides: None,
            query_party: None,
            row: NONE,
            side,
            viewer: side,
            own_stream: None,
            body,
            origin,
            own_facing: None,
            wanted: scene.diplomacy.wanted(side, plan.teams),
            band: plan.band,
            weapon_range: plan.weapon_range.unwrap_or(f32::INFINITY),
            attacker: NONE,
            only_attackers: false,
            answering_slot: None,
            drops_zero_score: plan.drops_zero_score(),
            is_forced: false,
        }
    }

    /// Call it once at most.
    #[inline(always)]
    pub fn apply(&mut self, overrides: Option<&'a SlotOverrides>) {
        let Some(overrides) = overrides else { return };
        self.overrides = Some(overrides);
        self.own_facing = overrides.viewpoint.facing.or(self.own_facing);
        if let Some(mount) = &overrides.mount {
            let (offset, facing) = mount.place(self.scene.up, self.facing());
            (self.origin, self.own_facing) = (self.origin + offset, Some(facing));
        }
        self.origin = overrides.viewpoint.origin.unwrap_or(self.origin);
        self.band = overrides.ranges.apply(self.band);
        self.weapon_range = overrides.weapon_range.unwrap_or(self.weapon_range);
    }

    #[inline(always)]
    pub fn facing(&self) -> Vec3 {
        self.own_facing.unwrap_or_else(|| self.scene.table.facings[self.row as usize])
    }

    #[inline(always)]
    pub fn stream(&self) -> Stream {
        self.own_stream.unwrap_or_else(|| Stream::of(self.scene.table.key(self.row)))
    }

    /// Its unit, with none of the slot's overrides.
    #[inline(always)]
    pub fn party(&self) -> Party<'a> {
        match self.query_party {
            Some(party) => *party,
            None => self.scene.table.unit(self.row).party(),
        }
    }

    /// Its unit as its ability's gates see it.
    #[inline(always)]
    pub fn armed_party(&self) -> Party<'a> {
        self.overrides
            .map_or(self.party(), |overrides| overrides.arm(self.party(), self.scene.up, Some(self.plan)))
    }

    /// Its unit's, wherever ranges start.
    #[inline(always)]
    pub fn position(&self) -> Vec3 {
        match self.query_party {
            Some(party) => party.position.unwrap_or_default(),
            None => self.scene.table.rows[self.row as usize].position,
        }
    }

    /// How far its own body adds to its ranges.
    #[inline(always)]
    pub fn extent(&self) -> f32 {
        if self.plan.metric.edge_to_edge { self.body.extent() } else { 0.0 }
    }

    #[inline(always)]
    pub fn asker(&self) -> Asker {
        Asker { row: self.row, origin: self.origin }
    }

    /// Whether it may have a leash, an arc, or [limits](crate::rules::plan::Shortcuts::limits) of its plan.
    #[inline(always)]
    pub fn may_have_limits(&self) -> bool {
        self.overrides.is_some() || self.plan.shortcuts.limits
    }

    #[inline(always)]
    pub fn leash(&self) -> Option<Leash> {
        self.overrides?.leash.filter(|_| !self.is_forced)
    }

    /// Its [`REGION`], if it keeps to that.
    #[inline(always)]
    pub fn region(&self) -> Option<f32> {
        let regions = &self.scene.table.values[REGION];
        let region = regions.get(self.row as usize).filter(|_| self.plan.same_region && !self.is_forced);
        region.copied().filter(|region| *region != EVERY_REGION)
    }

    /// For one of its [own](Pointer::is_own) pointers.
    #[inline(always)]
    pub fn direction(&self, pointer: Pointer) -> Vec3 {
        if pointer == Pointer::Turret { self.heading() } else { self.facing() }
    }

    #[inline(always)]
    pub fn main_direction(&self) -> Vec3 {
        self.direction(self.plan.shortcuts.main_pointer)
    }

    /// Where its turret points.
    #[inline(always)]
    pub fn heading(&self) -> Vec3 {
        self.overrides.and_then(SlotOverrides::heading).unwrap_or_else(|| self.facing())
    }

    /// A `radius` and its weapon range, against a target at this offset.
    #[inline(always)]
    pub fn ranges_toward(&self, radius: f32, offset: Vec3) -> [f32; 2] {
        if self.plan.range_per_height == 0.0 {
            return [radius, self.weapon_range];
        }
        ranges_at([radius, self.weapon_range], self.plan.range_per_height, self.scene.up.height(offset))
    }

    /// The same against the lowest target, which are the longest.
    #[inline(always)]
    pub fn farthest_ranges(&self, radius: f32) -> [f32; 2] {
        if self.plan.range_per_height == 0.0 {
            return [radius, self.weapon_range];
        }
        let lowest = self.scene.up.point([0.0; 2], self.scene.table.lowest);
        self.ranges_toward(radius, lowest - self.origin).map(|range| range.max(0.0))
    }

    #[inline(always)]
    pub fn half_arc_degrees(&self) -> Option<f32> {
        self.overrides?.mount?.half_arc_degrees
    }

    /// The middle of its arc, and the most degrees from that.
    #[inline(always)]
    pub fn arc(&self) -> Option<(Axis, f32)> {
        let widest = widest_within(self.half_arc_degrees()?);
        Some((Axis::new(self.facing(), Some(self.scene.up)), widest))
    }

    /// Calls `visit` with the row of its last attacker, and of each earlier one that it may answer.
    #[inline(always)]
    pub fn for_each_attacker(&self, mut visit: impl FnMut(u32)) {
        if self.attacker != NONE {
            visit(self.attacker);
        }
        if let Some(slot) = self.answering_slot {
            self.scene.host.for_each_earlier_attacker(self.row, slot, &mut visit);
        }
    }

    #[inline(never)]
    pub fn was_attacked_by(&self, row: u32) -> bool {
        let mut has_attacked = false;
        self.for_each_attacker(|attacker| has_attacked |= attacker == row);
        has_attacked
    }

    /// Tests a line of sight to the target in a row, and counts that.
    #[inline(always)]
    pub fn is_blocked(&self, row: u32, from: &SightEnd, to: &SightEnd, channel: u32) -> bool {
        let is_blocked = self.scene.host.is_blocked(self.asker(), row, from, to, channel);
        self.counter.count_sight_test(self.plan, is_blocked);
        is_blocked
    }

    pub fn line_of_fire(&self, row: u32, shot: [Vec3; 2], flat: Option<Up>) -> LineOfFire {
        let line = LineOfFire::new(shot, flat, self.side, self.scene.diplomacy, [self.row, row]);
        LineOfFire { viewer: self.viewer, ..line }
    }

    /// Tests a line of fire to the target in a row, and counts that.
    #[inline(never)]
    pub fn has_friend_across(&self, row: u32, shot: [Vec3; 2], flat: Option<Up>) -> bool {
        let blocker = self.scene.blockers.blocker_of(&self.line_of_fire(row, shot, flat));
        self.counter.count_sight_test(self.plan, false);
        self.counter.blocker.update(|earlier| blocker.or(earlier));
        blocker.is_some()
    }

    /// How far a held target is kept.
    #[inline(always)]
    pub fn keep_radius(&self) -> f32 {
        match self.plan.keep_radius {
            None => self.band.max,
            Some(keep) if self.band.max == self.plan.band.max => keep,
            Some(keep) => (self.band.max + (keep - self.plan.band.max)).min(f32::MAX),
        }
    }

    /// Where sight starts. Moving the start of the search does not move the eyes.
    #[inline(always)]
    pub fn eyes(&self) -> Vec3 {
        let position = self.position();
        let eye_offset = self
            .query_party
            .map_or_else(|| self.scene.table.unit(self.row).eye_offset(), |party| party.eye_offset);
        let Some(overrides) = self.overrides else { return position + eye_offset };
        let facing = overrides.viewpoint.facing.unwrap_or(self.party().facing);
        let mounted =
            overrides.mount.map_or(position, |mount| position + mount.place(self.scene.up, facing).0);
        overrides.viewpoint.eyes.unwrap_or(mounted + eye_offset)
    }

    /// The game's camera, or else one at the eyes that looks along the facing.
    pub fn camera(&self) -> Camera {
        let given = self.overrides.and_then(|overrides| overrides.viewpoint.camera);
        given.unwrap_or_else(|| Camera::new(self.eyes(), self.facing(), self.scene.up.unit()))
    }

    /// Where the stick points on the ground, unless it rests.
    pub fn stick(&self) -> Option<Vec3> {
        self.overrides?.viewpoint.stick_direction(self.scene.up)
    }

    /// Where an angle is measured from and along, or `None` for a stick that rests.
    pub fn pointer(&self, pointer: Pointer) -> Option<(Vec3, Axis)> {
        let along = |from, direction| Some((from, Axis::new(direction, self.plan.metric.flat)));
        match pointer {
            Pointer::Facing | Pointer::Turret => along(self.origin, self.direction(pointer)),
            Pointer::Camera => along(self.camera().position, self.camera().forward),
            Pointer::CameraDirection => along(self.origin, self.camera().forward),
            Pointer::Stick => self.stick().map(|stick| (self.origin, Axis::new(stick, Some(self.scene.up)))),
            Pointer::StickOrCamera => self.pointer(Pointer::Stick).or_else(|| self.pointer(Pointer::Camera)),
        }
    }
}
