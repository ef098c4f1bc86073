//! Takes a chunk's slots a [`GROUP`] at a time, and sorts them by what each has to do.
//!
//! An idle slot costs a read. Held targets wait in a [`Queue`] for their plan, to be confirmed eight at a time. The
//! [`ChunkSlots`] does the rest.

use std::ops::Deref;

use bytemuck::Zeroable;

use super::prepared::{Cadence, Prepared};
use super::slots::{ChunkSlots, Queue};
use crate::base::{prefetch, prefetch_later, prefetch_whole, reserve_snugly, spread};
use crate::index::{NONE, Row};
use crate::scoring::Pick;
use crate::search::Request;
use crate::select::{Chunk, ChunkTasks, Context, Fault, Selector, Slot, SlotId, holding};
use crate::space::{GROUP, Kernel, Simd, bits_of, bits_where, first_bits, run_widest, set_bits};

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
    let slots = ChunkSlots::new(context, counter, (selectors, chunk.first_row), prepared, out);
    run_widest(
        &mut Walk { slots, cadences: &prepared.cadences, queues: Zeroable::zeroed() },
        context.scene.table.rows.len(),
    );
    requests.inspect(|_| prepared.requests.add_tasks(context, out));
}

struct Walk<'a> {
    slots: ChunkSlots<'a>,
    cadences: &'a [Cadence],
    queues: [Queue; QUEUES],
}

impl Kernel for &mut Walk<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let selectors = self.slots.selectors;
        let group = |number: usize| selectors.chunks(GROUP).nth(number).unwrap_or_default();
        let Some(any) = selectors.first() else { return };
        // Further slots are gathered into groups of their own.
        let (mut others, mut len) = ([(SlotId::new(0, 0), &**any); GROUP], 0);
        let (mut units, mut of_others, mut next_boxed) = (Units::zeroed(), Units::zeroed(), fetch(group(0)));
        for (number, selectors) in selectors.chunks(GROUP).enumerate() {
            let (first, mut lanes) = (number * GROUP, first_bits(selectors.len()));
            units.read(&self.slots, first, selectors);
            for at in set_bits(std::mem::replace(&mut next_boxed, fetch(group(number + 1)))) {
                if selectors[at].has_too_many_slots() {
                    lanes ^= 1 << at;
                    (0..Selector::MAX_SLOTS).for_each(|slot| {
                        self.slots.disable(SlotId::new(first + at, slot), Some(Fault::Slot))
                    });
                    continue;
                }
                for (index, slot) in (1..).zip(selectors[at].others()) {
                    if len == GROUP {
                        self.hold_group::<S, _>(&others, (u64::MAX, &of_others), own_slot);
                        (len, of_others.active) = (0, 0);
                    }
                    slot.prefetch_extras();
                    of_others.phases[len] = units.phases[at];
                    of_others.active |= (units.active >> at & 1) << len;
                    (others[len], len) = ((SlotId::new(first + at, index), slot), len + 1);
                }
            }
            let first_slot = move |at, selector| (SlotId::new(first + at, 0), Selector::deref(selector));
            self.hold_group::<S, _>(selectors, (lanes, &units), first_slot);
        }
        self.hold_group::<S, _>(&others[..len], (first_bits(len), &of_others), own_slot);
        for queue in self.queues.iter_mut().filter(|queue| !queue.is_empty()) {
            self.slots.confirm::<S>(queue);
        }
    }
}

fn own_slot<'a>(_: usize, slot: &(SlotId, &'a Slot)) -> (SlotId, &'a Slot) {
    *slot
}

/// Of a group of slots.
#[derive(Zeroable)]
struct Units {
    /// Of their scans.
    phases: [u64; GROUP],
    /// Those that may pick.
    active: u64,
}

impl Units {
    #[inline(always)]
    fn read(
        &mut self,
        ChunkSlots { context, first_row, .. }: &ChunkSlots<'_>,
        first: usize,
        selectors: &[Selector],
    ) {
        let (table, first_row, len) = (context.scene.table, *first_row as usize + first, selectors.len());
        let (rows, phases) = (&table.rows[first_row..][..len], self.phases.iter_mut());
        self.active = bits_where(rows, Row::is_active);
        match table.keys.get(first_row..first_row + len) {
            Some(keys) => phases.zip(keys).for_each(|(phase, key)| *phase = spread(*key)),
            None => phases.zip(rows).for_each(|(phase, row)| *phase = spread(row.id.into())),
        }
    }
}

/// Fetches what a group of selectors keep in boxes, and the next group. Returns those that have further slots.
#[inline(never)]
fn fetch(selectors: &[Selector]) -> u64 {
    let (mut has_others, mut has_extras) = ([0; GROUP], [0; GROUP]);
    for (at, selector) in selectors.iter().enumerate().take(GROUP) {
        prefetch_later(std::slice::from_ref(selector), GROUP);
        (has_others[at], has_extras[at]) = (selector.has_others().into(), selector.extras.is_some().into());
    }
    set_bits(bits_of(&has_extras)).for_each(|at| selectors[at].prefetch_extras());
    set_bits(bits_of(&has_others)).for_each(|at| selectors[at].prefetch_others());
    bits_of(&has_others)
}

impl<'a> Walk<'a> {
    /// Holds these `lanes` of up to a group of items, each of which stands for a slot.
    fn hold_group<'b, S: Simd, T>(
        &mut self,
        items: &'b [T],
        (lanes, units): (u64, &Units),
        slot_of: impl Fn(usize, &'b T) -> (SlotId, &'b Slot) + Copy,
    ) {
        S::outlined(
            #[inline(always)]
            || {
                let (Self { slots, cadences, queues }, slot_at) = (self, |at| slot_of(at, &items[at]));
                let (context, cadences, rows_by_id) =
                    (slots.context, *cadences, slots.context.snapshot.rows_by_id());
                let (table, profiles) = (context.scene.table, context.rulebook.profiles.lookup());
                let (mut plans, mut flags) = ([NONE; GROUP], [[0; GROUP]; 4]);
                let [is_ordinary, beats, has_target, has_extras] = &mut flags;
                for at in 0..items.len().min(GROUP) {
                    let slot = slot_at(at).1;
                    let plan = profiles(slot.profile.0);
                    let Some(cadence) = cadences.get(plan as usize) else { continue };
                    (plans[at], beats[at]) = (plan, cadence.beat.falls(units.phases[at]).into());
                    is_ordinary[at] = (cadence.uses_packets & holding::can_use_packet(slot)).into();
                    (has_target[at], has_extras[at]) =
                        (slot.target.is_some().into(), slot.extras.is_some().into());
                }
                let (mut ordinary, with_target) =
                    (bits_of(is_ordinary) & units.active & lanes, bits_of(has_target));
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
