//! Takes a chunk's slots in the order of storage, and finds what each has to do.
//!
//! An idle slot costs a read. Held targets are confirmed in [packets](crate::scoring::packet) of eight with one plan.
//! The [judge](holding::start) takes whichever a packet does not confirm, and the slots that have orders or demands.
//! A slot that neither searches nor claims, and keeps its target, gets new numbers and no task.

use bytemuck::Zeroable;

use super::chunk_tasks::{ChunkTasks, Kept, SlotId};
use super::context::Context;
use super::holding::{self, SlotAt};
use super::report::Fault;
use super::selector::Selector;
use super::slot::Slot;
use super::snapshot::Chunk;
use crate::base::buffer::reserve_snugly;
use crate::base::clock::{Beat, Span};
use crate::base::prefetch::{prefetch, prefetch_later, prefetch_whole};
use crate::index::leaf::padded;
use crate::index::row::NONE;
use crate::rules::plan::Plan;
use crate::rules::profile::ProfileId;
use crate::rules::relation::{Teams, WantedTable};
use crate::scoring::judge;
use crate::scoring::packet::{Confirmed, Packet};
use crate::scoring::rank::{Class, Pick};
use crate::scoring::seeker::Seeker;
use crate::scoring::work::WorkCounter;
use crate::space::simd::lanes::{LANES, set_bits};
use crate::space::simd::{Kernel, Simd, run_widest};

/// Selectors whose targets are fetched together, so that the waits overlap.
const FETCHED_TOGETHER: usize = 64;
/// How many plans can have a packet that is not yet full.
const OPEN_PACKETS: usize = 32;
const HINTS: usize = 512;

pub(super) fn hold_chunk(out: &mut ChunkTasks, context: &Context<'_>, chunk: &Chunk) {
    out.clear();
    out.rows = chunk.entities.len();
    let Some(selectors) = chunk.archetype(context.world).get::<&Selector>() else { return };
    let selectors = &selectors[chunk.entities.clone()];
    if out.tasks.capacity() < selectors.len() {
        reserve_snugly(&mut out.tasks, selectors.iter().map(|selector| 1 + selector.others().len()).sum());
    }
    let (counter, first_row) = (&context.counter(), chunk.first_row as u32);
    let (packets, wanted) = ([OpenPacket::unused(); _], [const { None }; _]);
    let mut hold = Hold { context, selectors, first_row, counter, out, packets, hints: [0; _], wanted };
    run_widest(&mut hold, context.scene.table.rows.len());
    out.sample_scans(context);
}

/// A plan, and those of its slots whose targets await confirmation.
#[derive(Clone, Copy)]
#[repr(align(128))]
struct OpenPacket<'a> {
    profile: ProfileId,
    plan: Option<&'a Plan>,
    /// Its plan's, or [`NONE`] while it has none.
    number: u32,
    len: u8,
    beat: Beat,
    /// Whether its slots may be confirmed in packets.
    has_simd_form: bool,
    /// The lanes whose turn it is to scan, the last in the lowest bit, and whether any has extras.
    scheduled: u8,
    has_extras: bool,
    slots: [SlotId; LANES],
    targets: [u32; LANES],
    /// [`Class::LOCKED`], which no packet confirms, stands in for a slot that has a claim, as only a task can end that.
    classes: [u8; LANES],
}

impl OpenPacket<'_> {
    fn unused() -> Self {
        let (len, beat, has_simd_form, scheduled, has_extras, targets, classes) = Default::default();
        let (profile, slots) = (const { ProfileId::of("") }, Zeroable::zeroed());
        Self {
            profile,
            plan: None,
            number: NONE,
            len,
            beat,
            has_simd_form,
            scheduled,
            has_extras,
            slots,
            targets,
            classes,
        }
    }
}

struct Hold<'a> {
    context: &'a Context<'a>,
    selectors: &'a [Selector],
    first_row: u32,
    counter: &'a WorkCounter<'a>,
    out: &'a mut ChunkTasks,
    packets: [OpenPacket<'a>; OPEN_PACKETS],
    /// By the hash of a profile: the packet that it is likely to have.
    hints: [u8; HINTS],
    wanted: [Option<WantedTable>; Teams::COUNT],
}

impl Kernel for &mut Hold<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let mut held = [[NONE; FETCHED_TOGETHER]; 2];
        let selectors = self.selectors;
        let batch = |number: usize| selectors.chunks(FETCHED_TOGETHER).nth(number).unwrap_or_default();
        let mut has_boxed_parts = fetch(self.context, batch(0), &mut held[0]);
        for number in 0..self.selectors.len().div_ceil(FETCHED_TOGETHER) {
            if has_boxed_parts {
                fetch_boxed_parts(self.context, batch(number));
            }
            has_boxed_parts = fetch(self.context, batch(number + 1), &mut held[(number + 1) % 2]);
            self.hold_batch::<S>(number * FETCHED_TOGETHER, batch(number), &held[number % 2]);
        }
        for open in 0..OPEN_PACKETS {
            if self.packets[open].len > 0 {
                self.confirm::<S>(open);
            }
        }
    }
}

/// Finds and fetches the rows of the first slots' targets. Returns whether any selector has boxed parts.
#[inline(never)]
fn fetch(context: &Context<'_>, batch: &[Selector], held: &mut [u32; FETCHED_TOGETHER]) -> bool {
    let (rows_by_id, rows, mut has_boxed_parts) =
        (context.snapshot.rows_by_id(), &context.scene.table.rows[..], false);
    for (held, selector) in held.iter_mut().zip(batch) {
        prefetch_later(std::slice::from_ref(selector), FETCHED_TOGETHER);
        *held = rows_by_id.get(selector.target);
        // With no target this fetches row 0, which is cheaper than a branch.
        prefetch(rows, (*held as i32).max(0) as usize);
        has_boxed_parts |= selector.has_boxed_parts();
    }
    if has_boxed_parts {
        for selector in batch {
            selector.prefetch_others();
            prefetch_whole(selector.extras());
        }
    }
    has_boxed_parts
}

/// Follows [`fetch`] one step further.
#[inline(never)]
fn fetch_boxed_parts(context: &Context<'_>, batch: &[Selector]) {
    for slot in batch.iter().flat_map(Selector::others) {
        prefetch_whole(slot.extras());
        prefetch(&context.scene.table.rows, context.snapshot.row_or_none(slot.target) as usize);
    }
}

impl<'a> Hold<'a> {
    #[inline(never)]
    fn hold_batch<S: Simd>(&mut self, first: usize, batch: &[Selector], held: &[u32; FETCHED_TOGETHER]) {
        let (table, first_row) = (self.context.scene.table, self.first_row as usize + first);
        let (rows, keys) =
            (&table.rows[first_row..][..batch.len()], table.keys.get(first_row..).unwrap_or_default());
        for (at, (selector, row)) in batch.iter().zip(rows).enumerate() {
            let key = keys.get(at).copied().unwrap_or(row.id.into());
            if row.is_active() && !selector.has_boxed_parts() {
                self.hold_slot::<S, false>(
                    SlotId::new(first + at, 0),
                    selector,
                    held[at % FETCHED_TOGETHER],
                    key,
                );
            } else {
                self.hold_each_slot::<S>(first + at, row.is_active(), key);
            }
        }
    }

    #[inline(never)]
    fn hold_each_slot<S: Simd>(&mut self, at: usize, is_active: bool, key: u64) {
        let selector = &self.selectors[at];
        for (index, slot) in selector.slots().take(Selector::MAX_SLOTS).enumerate() {
            let id = SlotId::new(at, index);
            if slot.extras().lock.is_some() {
                self.out.locked.push(self.row(id));
            }
            if selector.others().len() >= Selector::MAX_SLOTS || !slot.is_valid() {
                self.add_disabled(id, Some(Fault::Slot));
            } else if !is_active {
                self.add_disabled(
                    id,
                    self.context.rulebook.plan(slot.profile).is_none().then_some(Fault::UnknownProfile),
                );
            } else {
                self.hold_slot::<S, true>(id, slot, self.context.snapshot.row_or_none(slot.target), key);
            }
        }
    }

    /// `EXTRAS` is false for a slot that is known to have none.
    #[inline(always)]
    fn hold_slot<S: Simd, const EXTRAS: bool>(&mut self, id: SlotId, slot: &Slot, held: u32, key: u64) {
        let mut open = usize::from(self.hints[hint_of(slot.profile)]) % OPEN_PACKETS;
        if self.packets[open].profile != slot.profile || self.packets[open].number == NONE {
            let Some(opened) = self.open_packet::<S>(slot.profile) else {
                return self.add_disabled(id, Some(Fault::UnknownProfile));
            };
            open = opened % OPEN_PACKETS;
        }
        let packet = &mut self.packets[open];
        let is_on_beat = holding::is_on_beat(packet.beat, key);
        let is_forced_or_remembers = EXTRAS && (slot.is_forced() || slot.extras().memory.is_some());
        if !packet.has_simd_form || is_forced_or_remembers || !holding::can_use_packet(slot) {
            return self.judge(id, open, is_on_beat);
        }
        if held == NONE {
            if is_on_beat || slot.target.is_some() {
                self.judge(id, open, is_on_beat);
            }
            return;
        }
        let lane = usize::from(packet.len) % LANES;
        (packet.slots[lane], packet.targets[lane], packet.classes[lane]) =
            (id, held, if slot.claiming { Class::LOCKED.0 } else { slot.class.0 });
        (packet.scheduled, packet.len) = (packet.scheduled << 1 | u8::from(is_on_beat), packet.len + 1);
        if EXTRAS && let Some(overrides) = slot.overrides() {
            packet.has_extras = true;
            prefetch_whole(overrides);
        }
        if usize::from(packet.len) == LANES {
            self.confirm::<S>(open);
        }
    }

    #[inline(always)]
    fn row(&self, id: SlotId) -> u32 {
        self.first_row + id.selector() as u32
    }

    #[inline(always)]
    fn slot_at(&self, id: SlotId) -> SlotAt<'a> {
        let selector = &self.selectors[id.selector()];
        SlotAt {
            row: self.row(id),
            index: id.slot(),
            selector,
            slot: selector.slot(id.slot().into()).expect("it was just visited"),
        }
    }

    /// Finds the packet of a profile that is known, and takes it from another if it must.
    #[inline(never)]
    fn open_packet<S: Simd>(&mut self, profile: ProfileId) -> Option<usize> {
        let Context { rulebook, before, now, brute_force, .. } = *self.context;
        let number = rulebook.profiles.index_of(profile.0)?;
        let (open, plan) = (number % OPEN_PACKETS, &rulebook.profiles[number].plan);
        self.hints[hint_of(profile)] = open as u8;
        if self.packets[open].number != number as u32 {
            if self.packets[open].len > 0 {
                self.confirm::<S>(open);
            }
            let packet = &mut self.packets[open];
            (packet.profile, packet.plan, packet.number) = (profile, Some(plan), number as u32);
            packet.beat = Beat::new(plan.scan_interval, before, now);
            // The reference judges every pair.
            packet.has_simd_form = plan.shortcuts.has_simd_form && !plan.on_demand && brute_force.is_none();
        }
        Some(open)
    }

    /// Deals with the slots of an open packet, and empties it.
    #[inline(never)]
    fn confirm<S: Simd>(&mut self, open: usize) {
        let OpenPacket { plan: Some(plan), len, scheduled, has_extras, slots, targets, classes, .. } =
            self.packets[open]
        else {
            return;
        };
        (self.packets[open].len, self.packets[open].has_extras) = (0, false);
        let (scene, len, used) = (&self.context.scene, usize::from(len), (!(u32::MAX << len)) as u8);
        let scheduled = scheduled.reverse_bits() >> (LANES - len);
        let seekers = slots.map(|id| self.row(id));
        self.wanted[plan.teams as usize].get_or_insert_with(|| WantedTable::new(scene.diplomacy, plan.teams));
        let Some(wanted) = &self.wanted[plan.teams as usize] else { return };
        // The lanes that have more to pass, and those whose class is not as their slot has it.
        let (mut asked, mut reclassed) = (
            if plan.shortcuts.limits { used } else { scheduled * u8::from(plan.shortcuts.costly_vetoes) },
            0,
        );
        let confirmed = S::outlined(
            #[inline(always)]
            || {
                let mut packet = Packet::new(scene, plan, padded(&seekers[..len]), padded(&targets[..len]));
                for lane in set_bits(used * u8::from(has_extras)) {
                    if let Some(overrides) = self.slot_at(slots[lane]).slot.overrides() {
                        let mut seeker = Seeker::of_row(scene, self.counter, plan, seekers[lane]);
                        seeker.apply(Some(overrides));
                        packet.set_seeker(lane, &seeker);
                        asked |= u8::from(overrides.leash.is_some()) << lane;
                    }
                }
                for lane in set_bits(used * u8::from(plan.shortcuts.last_attacker)) {
                    let SlotAt { selector, slot, .. } = self.slot_at(slots[lane]);
                    packet.attackers |= u8::from(selector.last_attacker() == slot.target) << lane;
                }
                let confirmed = packet.confirm::<S>(wanted);
                reclassed =
                    !S::of_words(classes.map(u32::from)).same_words(S::of_words(confirmed.class)).bits();
                confirmed
            },
        );
        let mut valid = confirmed.lanes & used;
        self.counter.count_pairs(plan, valid.count_ones());
        for lane in set_bits(valid & asked) {
            valid &= !(u8::from(!self.passes_limits_and_vetoes(
                slots[lane],
                plan,
                targets[lane],
                scheduled >> lane & 1 == 1,
            )) << lane);
        }
        self.add_results(open, &confirmed, [valid, scheduled, reclassed]);
        for lane in set_bits(used & !valid) {
            self.judge(slots[lane], open, scheduled >> lane & 1 == 1);
        }
    }

    /// Gives each `valid` lane of a packet its new numbers, or a task if it has more to do.
    #[inline(always)]
    fn add_results(&mut self, open: usize, confirmed: &Confirmed, [valid, scheduled, reclassed]: [u8; 3]) {
        let OpenPacket { plan: Some(plan), number, slots, targets, .. } = self.packets[open] else { return };
        let always_has_task =
            plan.claims.is_some() || plan.memory > Span::ZERO || plan.aim_tolerance.is_some();
        let kept = if always_has_task { 0 } else { valid & !scheduled & !reclassed };
        if kept != 0 {
            let Confirmed { score, distance, .. } = *confirmed;
            reserve_snugly(&mut self.out.kept, self.out.tasks.capacity() / LANES);
            self.out.kept.push(Kept { slots, score, distance, lanes: kept });
        }
        for lane in set_bits(valid & !kept) {
            let (class, score, distance) =
                (Class(confirmed.class[lane] as u8), confirmed.score[lane], confirmed.distance[lane]);
            let (at, pick) =
                (self.slot_at(slots[lane]), Pick { row: targets[lane], class, aim: 0, score, distance });
            let task =
                holding::start_with(self.context, plan, (at, number), pick, scheduled >> lane & 1 == 1);
            self.out.push(self.context, task, plan, at);
        }
    }

    #[inline(never)]
    fn passes_limits_and_vetoes(&self, id: SlotId, plan: &Plan, target: u32, is_scheduled: bool) -> bool {
        let mut seeker = Seeker::of_row(&self.context.scene, self.counter, plan, self.row(id));
        seeker.apply(self.slot_at(id).slot.overrides());
        judge::check_limits_and_vetoes(&seeker, target, holding::occasion(is_scheduled, false)).is_ok()
    }

    #[inline(never)]
    fn judge(&mut self, id: SlotId, open: usize, is_on_beat: bool) {
        let (context, at) = (self.context, self.slot_at(id));
        let OpenPacket { plan: Some(plan), number, .. } = self.packets[open] else { return };
        let is_scheduled = holding::is_scheduled(plan, at.slot, is_on_beat);
        if !is_scheduled && at.slot.is_idle() {
            return;
        }
        if at.slot.target.is_none() && !at.slot.is_forced() {
            let task = holding::start_with(context, plan, (at, number), Pick::NONE, is_scheduled);
            return self.out.push(context, task, plan, at);
        }
        let mut seeker = Seeker::of_row(&context.scene, self.counter, plan, at.row);
        let task = holding::start(
            context,
            &mut seeker,
            (at, number),
            context.snapshot.row_or_none(at.slot.target),
            is_scheduled,
        );
        self.out.push(context, task, plan, at);
    }

    /// For a slot that cannot pick.
    #[cold]
    fn add_disabled(&mut self, id: SlotId, fault: Option<Fault>) {
        let at = self.slot_at(id);
        self.out.faults.extend(fault.map(|fault| (at.row, fault)));
        self.out.tasks.push(holding::disabled(at));
    }
}

#[inline(always)]
fn hint_of(profile: ProfileId) -> usize {
    profile.0.scrambled(0) as usize % HINTS
}
