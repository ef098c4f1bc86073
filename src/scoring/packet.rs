//! The SIMD twin of the judge for eight pairs of one plan, with the judge's own bits.
//!
//! It confirms that held targets are still candidates, but for [limits and vetoes](super::judge::check_limits_and_vetoes). A lane that it
//! does not confirm may be one all the same, as with a box, and is left to the [judge](super::judge).

use bytemuck::cast;
use glam::Vec3;
use wide::f32x8;

use super::bounds;
use super::policy_bounds::Inputs;
use super::{Class, Group, Scene, Seeker};
use crate::index::{Flag, Leaf, Status};
use crate::rules::{Plan, Side, WantedTable};
use crate::space::{Axis, LANES, Simd, Up, length, less_radii, ranges_at, widest_within};

/// Eight seekers of one plan, and a target for each.
pub(crate) struct Packet<'a> {
    scene: &'a Scene<'a>,
    plan: &'a Plan,
    seekers: Leaf,
    targets: Leaf,
    /// The main pointer, loaded only for angles, and the facing, only for arcs.
    pointer: [f32x8; 3],
    facing: [f32x8; 3],
    min_range: f32x8,
    radius: f32x8,
    keep_radius: f32x8,
    weapon_range: f32x8,
    /// `None` while no lane has an arc.
    half_arc_degrees: Option<f32x8>,
    /// The lanes whose target is their seeker's last attacker.
    pub attackers: u8,
}

pub(crate) struct Confirmed {
    pub lanes: u8,
    pub class: [u32; LANES],
    pub score: [f32; LANES],
    pub distance: [f32; LANES],
}

#[inline(always)]
fn set_lane(columns: &mut [f32x8; 3], lane: usize, vector: Vec3) {
    columns.iter_mut().zip(vector.to_array()).for_each(|(column, part)| column.as_mut_array()[lane] = part);
}

impl<'a> Packet<'a> {
    /// For a plan that [has a SIMD form](crate::rules::plan::Shortcuts::has_simd_form).
    #[inline(always)]
    pub fn new<S: Simd>(
        scene: &'a Scene<'a>,
        plan: &'a Plan,
        seekers: &[u32; LANES],
        targets: &[u32; LANES],
    ) -> Self {
        let mut pointer = [f32x8::ONE; 3];
        if plan.shortcuts.angles {
            let facings = seekers.map(|row| scene.table.facings[row as usize].extend(0.0).to_array().into());
            let [x, y, z, _] = S::transposed(facings);
            pointer = cast([x, y, z]);
        }
        // Each in a frame of its own, or the sixteen rows would not fit the registers.
        let leaf = |rows| {
            S::outlined(
                #[inline(always)]
                || Leaf::of_full::<S>(scene.table, rows),
            )
        };
        Self {
            scene,
            plan,
            seekers: leaf(seekers),
            targets: leaf(targets),
            pointer,
            facing: [f32x8::ONE; 3],
            min_range: f32x8::splat(plan.band.min),
            radius: f32x8::splat(plan.band.max),
            keep_radius: f32x8::splat(plan.keep_radius.unwrap_or(plan.band.max)),
            weapon_range: f32x8::splat(plan.weapon_range.unwrap_or(f32::INFINITY)),
            half_arc_degrees: None,
            attackers: 0,
        }
    }

    /// Gives a lane the numbers of a seeker that has overrides.
    #[inline(always)]
    pub fn set_seeker(&mut self, lane: usize, seeker: &Seeker<'_>) {
        set_lane(&mut self.seekers.position, lane, seeker.origin);
        set_lane(&mut self.pointer, lane, seeker.main_direction());
        self.min_range.as_mut_array()[lane] = seeker.band.min;
        self.radius.as_mut_array()[lane] = seeker.band.max;
        self.keep_radius.as_mut_array()[lane] = seeker.keep_radius();
        self.weapon_range.as_mut_array()[lane] = seeker.weapon_range;
        if let Some(half_arc) = seeker.half_arc_degrees() {
            set_lane(&mut self.facing, lane, seeker.facing());
            self.half_arc_degrees.get_or_insert(f32x8::splat(f32::INFINITY)).as_mut_array()[lane] =
                widest_within(half_arc);
        }
    }

    /// `wanted` is for the plan's filter of teams.
    #[inline(always)]
    pub fn confirm<S: Simd>(&self, wanted: &WantedTable) -> Confirmed {
        let (Self { scene, plan, seekers, targets, .. }, zero) = (self, S::of(0.0));
        let (mut offset, mut pointer, mut facing) = ([zero; 3], [zero; 3], [zero; 3]);
        for axis in 0..3 {
            offset[axis] = S::load(&targets.position[axis]) - S::load(&seekers.position[axis]);
            (pointer[axis], facing[axis]) = (S::load(&self.pointer[axis]), S::load(&self.facing[axis]));
        }
        let (centre, status, names) =
            (plan.metric.project(offset), S::load(&targets.status), S::load(&targets.names));
        let unsure = Status::mask_of_non_targets() | Flag::SeveralAims.mask();
        let mut is_valid = status.lacks(unsure)
            & !S::of_words(seekers.rows).same_words(S::of_words(targets.rows))
            & !names.lacks(plan.names.allowed_bits)
            & names.lacks(plan.names.forbidden_bits);
        let mut distance = length(centre);
        if plan.metric.edge_to_edge {
            is_valid = is_valid
                & (status | S::load(&seekers.status)).lacks(Flag::Boxed.mask())
                & distance.simd_eq(distance);
            distance = less_radii(distance, S::load(&seekers.extent), S::load(&targets.extent));
        }
        let [mut keep_radius, mut weapon_range] = [S::load(&self.keep_radius), S::load(&self.weapon_range)];
        if plan.range_per_height > 0.0 {
            let rise = if scene.up == Up::Y { offset[1] } else { offset[2] };
            [keep_radius, weapon_range] = ranges_at([keep_radius, weapon_range], plan.range_per_height, rise);
        }
        let max = keep_radius.at_most(S::of(plan.shortcuts.veto_distance));
        is_valid = is_valid & distance.simd_ge(S::load(&self.min_range)) & distance.simd_le(max);
        if let Some(widest) = &self.half_arc_degrees {
            let (axis, is_exact) = Axis::of_lanes(facing, Some(scene.up));
            is_valid = is_valid & is_exact & axis.bearing(offset).degrees().simd_le(S::load(widest));
        }
        let mut axis = None;
        if plan.shortcuts.angles {
            let (of_lanes, is_exact) = Axis::of_lanes(pointer, plan.metric.flat);
            (axis, is_valid) = (Some(of_lanes), is_valid & is_exact);
        }

        let inputs = Inputs {
            scene,
            plan,
            seeker: None,
            group: Group::Targets(targets, None),
            lanes: is_valid.bits() & self.wanted_and_seen::<S>(wanted),
            attackers: self.attackers,
            hidden: 0,
            behind_friends: 0,
            radius: S::load(&self.radius),
            axis,
            distance: [distance; 2],
            health: [S::load(&targets.health); 2],
            centre,
            spread_degrees: zero,
        };
        let exact = bounds::score(&inputs, None, plan.drops_zero_score());

        let mut tier = S::of_word(0);
        for (number, members) in (1..).zip(&plan.names.tiers) {
            tier = names.lacks(members.bits).select(tier, S::of_word(number));
        }
        let is_hittable = distance.simd_le(weapon_range);
        let class = tier
            | S::of_word(Class::UNSATURATED.0.into())
            | is_hittable & S::of_word(Class::HITTABLE.0.into());
        Confirmed {
            lanes: exact.lanes,
            class: class.words(),
            score: (exact.score + zero).numbers(),
            distance: (distance + zero).numbers(),
        }
    }

    /// A row's status shares bits between teams, so these are tested a lane at a time.
    #[inline(always)]
    fn wanted_and_seen<S: Simd>(&self, wanted: &WantedTable) -> u8 {
        let (seen_by, mut lanes) = (&self.scene.table.seen_by[..], 0);
        for lane in (0..LANES).rev() {
            lanes = lanes << 1 | u8::from(wanted.has(self.seekers.side(lane), self.targets.side(lane)));
        }
        let teamless = self.targets.of_side::<S>(Side::TEAMLESS).bits();
        lanes = if wanted.teamless { lanes | teamless } else { lanes & !teamless };
        if !seen_by.is_empty() {
            for lane in 0..LANES {
                lanes &=
                    !(u8::from(!self.seekers.side(lane).sees(seen_by[self.targets.rows[lane] as usize]))
                        << lane);
            }
        }
        lanes
    }
}
