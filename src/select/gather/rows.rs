//! Copies components into a table a column at a time, so that a missing or unread column costs nothing.

use bytemuck::cast;
use glam::Vec3;
use wide::f32x4;

use super::components::{BATCH, Components};
use crate::base::prefetch_later;
use crate::index::{Flag, Row, Status, TableSlice, TargetCounts};
use crate::rules::value_columns::{AUTHORED, CURRENT_HEALTH, EVERY_REGION, MAX_HEALTH, REGION, VELOCITY};
use crate::rules::{ANYONE, ClaimKind, NameBits, NameKind, Needs, Side};
use crate::select::Fault;
use crate::space::{Body, Solid, Up};
use crate::world::Pose;

/// What is to be copied.
#[derive(Clone, Copy)]
pub(crate) struct Copying<'a> {
    pub up: Up,
    pub needs: Needs,
    pub name_bits: &'a NameBits,
}

/// What copying some rows has found, by row.
#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    /// Those that were set aside.
    pub faults: Vec<(u32, Fault)>,
    pub boxes: Vec<(u32, Solid)>,
    pub targets: TargetCounts,
}

impl Findings {
    pub fn clear(&mut self) {
        self.faults.clear();
        self.boxes.clear();
        self.targets = TargetCounts::default();
    }
}

/// Writes each item of a column, if there is one, to its place in `out`, and fetches the next batch's.
#[inline(always)]
fn each<O, T>(out: &mut [O], column: Option<&[T]>, mut write: impl FnMut(&mut O, &T)) {
    prefetch_later(column.unwrap_or_default(), BATCH);
    out.iter_mut().zip(column.unwrap_or_default()).for_each(|(out, item)| write(out, item));
}

/// Fills `out`, which may be empty, from a column or else with `absent`.
#[inline(always)]
fn fill<O: Copy, T>(out: &mut [O], column: Option<&[T]>, absent: O, read: impl Fn(&T) -> O) {
    match column {
        Some(_) => each(out, column, |out, item| *out = read(item)),
        None => out.fill(absent),
    }
}

/// Adds bits to each word, from a column or else `absent`.
#[inline(always)]
fn add<T>(words: &mut [u32], column: Option<&[T]>, absent: u32, read: impl Fn(&T) -> u32) {
    match column {
        Some(_) => each(words, column, |word, item| *word |= read(item)),
        None => words.iter_mut().for_each(|word| *word |= absent),
    }
}

/// Stands in for entities that have none, which are then set aside.
static NO_POSES: [Pose; BATCH] = [Pose { position: Vec3::ZERO, facing: Vec3::X }; _];

impl Copying<'_> {
    /// Fills the rows from `first_row` on. Facings are copied only for those that `pick`.
    #[inline(always)]
    pub fn copy(
        self,
        from: &Components<'_>,
        pick: bool,
        to: &mut TableSlice<'_>,
        first_row: usize,
        found: &mut Findings,
    ) {
        self.copy_rows(from, to.rows);
        if pick {
            fill(to.facings, from.poses, Vec3::X, |pose| pose.facing);
        }
        match from.keys {
            Some(_) => each(to.keys, from.keys, |out, key| *out = key.0),
            None => each(to.keys, Some(from.ids), |out, id| *out = (*id).into()),
        }
        fill(to.seen_by, from.seen_by, u64::MAX, |teams| teams.0);
        fill(to.eyes, from.eyes, Vec3::ZERO, |eyes| eyes.0);
        for (at, aims) in to.aims.iter_mut().enumerate() {
            aims.copy_from(from.aims.map(|all| &all[at]));
        }
        to.measure_aims(self.up);
        self.copy_needs(from, to);
        let are_round = Body::are_round(from.bodies.unwrap_or_default());
        if !are_round {
            note_boxes(from, self.up, to.rows, first_row, found);
        }
        if (Components { bodies: from.bodies.filter(|_| !are_round), ..*from })
            .fault(0..to.rows.len())
            .is_some()
        {
            set_aside(from, to.rows, first_row, found);
        }
        found.targets.add(to);
    }

    /// Works out each word of the rows for the whole batch, in loops that the compiler can widen, and writes them once.
    #[inline(always)]
    fn copy_rows(self, from: &Components<'_>, rows: &mut [Row]) {
        let len = rows.len().min(BATCH);
        let (mut all_healths, mut words) = ([1.0; BATCH], [[0; BATCH], [ANYONE; _], [0; _], [0; _]]);
        let (healths, [extents, names, ids, statuses]) =
            (&mut all_healths[..len], words.each_mut().map(|words| &mut words[..len]));
        fill(statuses, from.teams, Status::of_side(Side::TEAMLESS), |team| {
            Status::of_side(Side::of(Some(*team)))
        });
        add(statuses, from.targetables, Flag::Untargetable.mask(), |targetable| {
            Flag::Untargetable.mask_if(!targetable.0)
        });
        add(statuses, from.seen_by, Status::of_seen_by(u64::MAX), |teams| Status::of_seen_by(teams.0));
        each(statuses, from.healths, |status, health| *status |= Flag::Dead.mask_if(health.current <= 0.0));
        each(statuses, from.aims, |status, aims| {
            *status |= Flag::SeveralAims.mask_if(aims.as_aims().len() > 1);
        });
        each(healths, from.healths, |fraction, health| {
            *fraction = Row::health_fraction(health.current, health.max)
        });
        each(extents, from.bodies, |extent, body| *extent = body.radius.to_bits());
        each(ids, Some(from.ids), |out, id| *out = *id);
        self.add_names(from, names);
        let [extents, names, ids, statuses] = words.each_ref().map(|words| words.as_chunks::<4>().0);
        let rests = |at: usize| f32x4::transpose([extents[at], names[at], ids[at], statuses[at]].map(cast));
        let write = |row: &mut Row, pose: &Pose, health: f32, rest: f32x4| {
            *row = cast([pose.position.extend(health).to_array().into(), rest]);
        };
        let ((fours, last), poses) =
            (rows[..len].as_chunks_mut::<4>(), &from.poses.unwrap_or(&NO_POSES)[..len]);
        for (at, (rows, poses)) in fours.iter_mut().zip(poses.as_chunks::<4>().0).enumerate().take(BATCH / 4)
        {
            let rests = rests(at);
            (0..4).for_each(|lane| {
                write(&mut rows[lane], &poses[lane], all_healths[4 * at + lane], rests[lane])
            });
        }
        for (at, row) in (len / 4 * 4..).zip(last) {
            write(row, &poses[at], all_healths[at], rests(at / 4)[at % 4]);
        }
    }

    /// Adds the name bits that `needs` lists to a word for each entity.
    #[inline(always)]
    pub fn add_names(self, from: &Components<'_>, bits: &mut [u32]) {
        let Self { needs, name_bits, .. } = self;
        if needs.covers(Needs::names(NameKind::Category, 0)) {
            let of = name_bits.lookup(NameKind::Category);
            each(bits, from.categories, |bits, names| *bits |= of(&names.0) & needs.name_bits);
        }
        if needs.covers(Needs::names(NameKind::Tag, 0)) {
            let of = name_bits.lookup(NameKind::Tag);
            each(bits, from.tags, |bits, names| *bits |= of(&names.0) & needs.name_bits);
        }
    }

    /// Fills the columns that `needs` lists.
    #[inline(always)]
    pub fn copy_needs(self, from: &Components<'_>, to: &mut TableSlice<'_>) {
        let (needs, categories, tags) = (self.needs, NameKind::Category, NameKind::Tag);
        if needs.covers(Needs::name_set(categories)) {
            let sets = to.name_sets[categories as usize].iter_mut().enumerate();
            sets.for_each(|(at, set)| set.copy_from(from.categories.map(|all| &all[at].0)));
        }
        if needs.covers(Needs::name_set(tags)) {
            let sets = to.name_sets[tags as usize].iter_mut().enumerate();
            sets.for_each(|(at, set)| set.copy_from(from.tags.map(|all| &all[at].0)));
        }
        if needs.covers(Needs::VELOCITY) {
            for (axis, column) in to.values[VELOCITY].iter_mut().enumerate() {
                fill(column, from.velocities, 0.0, |velocity| velocity.0[axis]);
            }
        }
        if needs.covers(Needs::ACTOR) {
            fill(to.actors, from.actors, None, |actor| Some(actor.0));
        }
        if needs.covers(Needs::value(REGION)) {
            fill(to.values[REGION], from.regions, EVERY_REGION, |region| f32::from(region.0) + 1.0);
        }
        for index in AUTHORED.filter(|index| needs.covers(Needs::value(*index))) {
            fill(to.values[index], from.values, 0.0, |values| values.0[index]);
        }
        if needs.covers(Needs::value(CURRENT_HEALTH)) {
            fill(to.values[CURRENT_HEALTH], from.healths, f32::MAX, |health| health.current);
        }
        if needs.covers(Needs::value(MAX_HEALTH)) {
            fill(to.values[MAX_HEALTH], from.healths, f32::MAX, |health| health.max);
        }
        for kind in ClaimKind::EACH.into_iter().filter(|kind| needs.covers(Needs::capacity(*kind))) {
            copy_capacities(kind, from, to.capacities[kind as usize]);
        }
    }
}

#[inline(always)]
fn copy_capacities(kind: ClaimKind, from: &Components<'_>, capacities: &mut [f32]) {
    match kind {
        ClaimKind::Damage => {
            fill(capacities, from.healths, f32::INFINITY, |health| health.current);
            each(capacities, from.shields, |capacity, shield| *capacity += shield.0);
        }
        ClaimKind::Healing => fill(capacities, from.healths, 0.0, |health| health.max - health.current),
        ClaimKind::Slots => fill(capacities, from.attacker_caps, -1.0, |cap| cap.0 as f32),
    }
}

#[inline(never)]
fn note_boxes(from: &Components<'_>, up: Up, rows: &mut [Row], first_row: usize, found: &mut Findings) {
    for ((at, row), body) in rows.iter_mut().enumerate().zip(from.bodies.unwrap_or_default()) {
        if body.is_box() {
            row.extent = body.extent();
            row.mark(Flag::Boxed);
            found.boxes.push(((first_row + at) as u32, from.solid(at, up)));
        }
    }
}

#[cold]
fn set_aside(from: &Components<'_>, rows: &mut [Row], first_row: usize, found: &mut Findings) {
    for (at, row) in rows.iter_mut().enumerate() {
        if let Some(fault) = from.fault(at..at + 1) {
            row.set_aside();
            found.faults.push(((first_row + at) as u32, fault));
        }
    }
}
