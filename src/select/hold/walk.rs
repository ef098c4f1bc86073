//! Takes a chunk's slots a [`GROUP`] at a time, and sorts them by what each has to do.
//!
//! An idle slot costs a read. Held targets wait in a [`Queue`] for their plan, to be confirmed eight at a time. The
//! [`ChunkSlots`] does the rest.

use std::ops::Deref;

use bytemuck::Zeroable;

use super::prepared::Prepared;
use super::slots::{ChunkSlots, Queue};
use crate::base::{prefetch, prefetch_later, prefetch_whole, reserve_snugly, spread};
use crate::index::NONE;
use crate::scoring::Pick;
use crate::search::Request;
use crate::select::{Chunk, ChunkTasks, Context, Fault, Selector, Slot, SlotId, holding};
use crate::space::{GROUP, Kernel, Simd, bits_of, first_bits, run_widest, set_bits};

/// Plans whose numbers are this far apart take turns in one queue.
const QUEUES: usize = 32;

pub(in crate::select) fn hold_chunk(
    out: &mut ChunkTasks,
    context: &Context<'_>,
    chunk: &Chunk,
    prepared: &Prepared,
) {
    out.clear();
    let requests = prepared.requests.by_row.get(chunk.rows());
    requests.into_iter().flatten().for_each(Request::clear);
    let Some(selectors) = chunk.archetype(context.world).get::<&Selector>() else { return };
    let selectors = &selectors[chunk.entities.clone()];
    if out.tasks.capacity() < selectors.len() {
        reserve_snugly(&mut out.tasks, selectors.iter().map(|selector| 1 + selector.others().len()).sum());
    }
    let plan = context.rulebook.profiles.index_of(selectors[0].profile.0);
    out.is_dense = plan.is_some_and(|plan| prepared.cadences[plan].is_dense);
    let counter = &context.counter();
    let slots = ChunkSlots { context, selectors, first_row: chunk.first_row as u32, counter, out, prepared };
    run_widest(&mut Walk { slots, queues: Zeroable::zeroed() }, context.scene.table.rows.len());
    requests.inspect(|_| prepared.requests.add_tasks(context, out));
}

struct Walk<'a> {
    slots: ChunkSlots<'a>,
    queues: [Queue; QUEUES],
}

impl Kernel for &mut Walk<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let selectors = self.slots.selectors;
        let Some(any) = selectors.first() else { return };
        // Further slots are gathered into groups of their own.
        let (mut others, mut len) = ([(SlotId::new(0, 0), &**any); GROUP], 0);
        let mut groups = [SlotGroup::zeroed(), SlotGroup::zeroed(), SlotGroup::zeroed()];
        let [mut group, mut next, of_others] = groups.each_mut();
        next.read::<S>(&self.slots, 0);
        for (first, selectors) in (0..).step_by(GROUP).zip(selectors.chunks(GROUP)) {
            let mut lanes = first_bits(selectors.len());
            (group, next) = (next, group);
            next.read::<S>(&self.slots, first + selectors.len());
            for at in set_bits(group.with_others) {
                if selectors[at].has_too_many_slots() {
                    lanes ^= 1 << at;
                    (0..Selector::MAX_SLOTS).for_each(|slot| {
                        self.slots.disable(SlotId::new(first + at, slot), Some(Fault::Slot))
                    });
                    continue;
                }
                for (index, slot) in (1..).zip(selectors[at].others()) {
                    if len == GROUP {
                        self.hold_group::<S, _>(&others, (u64::MAX, of_others), own_slot);
                        len = 0;
                    }
                    let id = SlotId::new(first + at, index);
                    of_others.note(len, &self.slots, self.slots.row(id), slot);
                    slot.prefetch_extras(of_others.beats[len] != 0);
                    (others[len], len) = ((id, slot), len + 1);
                }
            }
            let first_slot = move |at, selector| (SlotId::new(first + at, 0), Selector::deref(selector));
            self.hold_group::<S, _>(selectors, (lanes, group), first_slot);
        }
        self.hold_group::<S, _>(&others[..len], (first_bits(len), of_others), own_slot);
        for queue in self.queues.iter_mut().filter(|queue| queue.len > 0) {
            self.slots.confirm::<S>(queue);
        }
    }
}

fn own_slot<'a>(_: usize, slot: &(SlotId, &'a Slot)) -> (SlotId, &'a Slot) {
    *slot
}

/// What up to a [`GROUP`] of slots have to do.
#[derive(Zeroable)]
struct SlotGroup {
    /// [`NONE`] for an unknown profile.
    plans: [u32; GROUP],
    is_ordinary: [u8; GROUP],
    beats: [u8; GROUP],
    has_target: [u8; GROUP],
    has_extras: [u8; GROUP],
    /// The first slots that have further ones.
    with_others: u64,
}

impl SlotGroup {
    /// Notes a slot of the selector in a `row` of the table.
    #[inline(always)]
    fn note(&mut self, at: usize, slots: &ChunkSlots<'_>, row: u32, slot: &Slot) {
        let (table, plan) =
            (slots.context.scene.table, slots.context.rulebook.profiles.lookup()(slot.profile.0));
        (self.plans[at], self.is_ordinary[at]) = (plan, 0);
        (self.has_target[at], self.has_extras[at]) =
            (slot.target.is_some().into(), slot.extras.is_some().into());
        if let Some(cadence) = slots.prepared.cadences.get(plan as usize) {
            let is_active = table.rows[row as usize].is_active();
            self.beats[at] = cadence.beat.falls(spread(table.key(row))).into();
            self.is_ordinary[at] = (cadence.uses_packets & is_active & holding::can_use_packet(slot)).into();
        }
    }

    /// Notes the first slots of the selectors from the `first` on, and fetches what they keep in boxes.
    fn read<S: Simd>(&mut self, slots: &ChunkSlots<'_>, first: usize) {
        S::outlined(
            #[inline(always)]
            || {
                let (selectors, mut has_others) = (&slots.selectors[first..], [0; GROUP]);
                let selectors = &selectors[..selectors.len().min(GROUP)];
                for at in 0..selectors.len() {
                    prefetch_later(&selectors[at..=at], GROUP);
                    self.note(at, slots, slots.first_row + (first + at) as u32, &selectors[at]);
                    has_others[at] = selectors[at].has_others().into();
                }
                set_bits(bits_of(&self.has_extras) & first_bits(selectors.len()))
                    .for_each(|at| selectors[at].prefetch_extras(self.beats[at] != 0));
                slots
                    .context
                    .snapshot
                    .rows_by_id()
                    .prefetch(selectors.iter().map(|selector| selector.target));
                self.with_others = bits_of(&has_others);
                set_bits(self.with_others).for_each(|at| selectors[at].prefetch_others());
            },
        )
    }
}

impl<'a> Walk<'a> {
    /// Holds these `lanes` of up to a group of items, each of which stands for a slot.
    fn hold_group<'b, S: Simd, T>(
        &mut self,
        items: &'b [T],
        (lanes, SlotGroup { plans, is_ordinary, beats, has_target, has_extras, .. }): (u64, &SlotGroup),
        slot_of: impl Fn(usize, &'b T) -> (SlotId, &'b Slot) + Copy,
    ) {
        S::outlined(
            #[inline(always)]
            || {
                let (Self { slots, queues }, slot_at) = (self, |at| slot_of(at, &items[at]));
                let (context, table) = (slots.context, slots.context.scene.table);
                let (mut ordinary, with_target) = (bits_of(is_ordinary) & lanes, bits_of(has_target));
                let rows_by_id = context.snapshot.rows_by_id();
                for at in set_bits(ordinary & bits_of(has_extras)) {
                    ordinary ^=
                        u64::from(!holding::extras_allow_packet(slot_at(at).1, context.plan(plans[at])))
                            << at;
                }
                for at in set_bits(ordinary & bits_of(has_extras) & (with_target | bits_of(beats))) {
                    slot_at(at).1.overrides().into_iter().for_each(prefetch_whole);
                    prefetch(&table.facings, slots.row(slot_at(at).0) as usize);
                }
                for at in set_bits(ordinary & with_target).map(|at| at % GROUP) {
                    let held = rows_by_id.get(slot_at(at).1.target);
                    if held == NONE {
                        ordinary ^= 1 << at;
                        continue;
                    }
                    prefetch(&table.rows, held as usize);
                    prefetch(&table.seen_by, held as usize);
                    let queue = &mut queues[plans[at] as usize % QUEUES];
                    if !queue.has_room_for(plans[at]) {
                        slots.confirm::<S>(queue);
                        queue.plan = plans[at];
                    }
                    queue.push(slot_at(at), held, [beats[at], has_extras[at]]);
                }
                S::outlined(
                    #[inline(always)]
                    || {
                        let idle = ordinary & !with_target & bits_of(beats);
                        let deferred = slots.defer(idle, |at| (slot_at(at).0, plans[at % GROUP], Pick::NONE));
                        for at in set_bits(idle & !deferred) {
                            slots.scan_idle::<S>(slot_at(at), plans[at]);
                        }
                    },
                );
                for at in set_bits(lanes & !ordinary) {
                    slots.hold(slot_at(at).0, plans[at], beats[at] != 0);
                }
            },
        );
    }
}
