//! Takes a chunk's slots in the order of storage, and makes a task for each that is not idle.
//!
//! Most slots still hold a valid target, so their tasks are made on that assumption, and then confirmed in
//! [packets](packet) of eight with one plan. The [judge](holding::start) takes whichever a packet does not confirm.

use super::chunk_tasks::ChunkTasks;
use super::context::Context;
use super::holding::{self, SlotAt};
use super::report::{Fault, Loss};
use super::selector::Selector;
use super::slot::Slot;
use super::snapshot::Chunk;
use super::task::{Claim, Due, Marks, SlotSettings, Task};
use crate::base::buffer::{reserve_snugly, resize_snugly};
use crate::base::clock::Beat;
use crate::base::prefetch::{prefetch, prefetch_whole};
use crate::index::leaf::padded;
use crate::index::row::NONE;
use crate::rules::needs::Needs;
use crate::rules::plan::Plan;
use crate::rules::profile::ProfileId;
use crate::scoring::rank::{Pick, PickCell};
use crate::scoring::seeker::Seeker;
use crate::scoring::work::WorkCounter;
use crate::scoring::{judge, packet};
use crate::search::crowd::SearchSample;
use crate::space::simd::lanes::{LANES, set_bits};
use crate::space::simd::{Kernel, Simd, run_widest};

/// Selectors whose targets are fetched together, so that the waits overlap.
const BATCH: usize = 64;
/// How many plans can have a packet that is not yet full.
const OPEN_PACKETS: usize = 32;
const OPEN_HINTS: usize = 512;

pub(super) fn hold_chunk(out: &mut ChunkTasks, context: &Context<'_>, chunk: &Chunk) {
    out.clear();
    let Some(selectors) = chunk.archetype(context.world).get::<&Selector>() else { return };
    let selectors = &selectors[chunk.entities.clone()];
    if out.tasks.capacity() < selectors.len() {
        reserve_snugly(&mut out.tasks, selectors.iter().map(|selector| 1 + selector.others().len()).sum());
    }
    let (counter, packets) = (WorkCounter::default(), [OpenPacket::unused(); _]);
    let mut hold = Hold {
        context,
        selectors,
        first_row: chunk.first_row as u32,
        counter: &counter,
        out,
        packets,
        last_open: [0; _],
    };
    run_widest(&mut hold, context.scene.table.rows.len());
    hold.list_searches();
    out.work = counter.total();
}

/// A plan, and those of its tasks that await confirmation: their numbers, and the rows of their seekers and targets.
#[derive(Clone, Copy)]
struct OpenPacket<'a> {
    profile: ProfileId,
    plan: Option<&'a Plan>,
    number: u32,
    beat: Beat,
    has_simd_form: bool,
    tasks: [u16; LANES],
    seekers: [u32; LANES],
    targets: [u32; LANES],
    len: usize,
}

impl OpenPacket<'_> {
    fn unused() -> Self {
        let (number, beat, has_simd_form, tasks, seekers, targets, len) = Default::default();
        Self {
            profile: const { ProfileId::of("") },
            plan: None,
            number,
            beat,
            has_simd_form,
            tasks,
            seekers,
            targets,
            len,
        }
    }
}

/// Fetches the rows of the first slots' targets, and returns them, and whether any selector has boxed parts.
#[inline(always)]
fn fetch(context: &Context<'_>, batch: &[Selector]) -> ([u32; BATCH], bool) {
    let (mut held, mut has_boxed_parts) = ([NONE; BATCH], false);
    for (held, selector) in held.iter_mut().zip(batch) {
        *held = context.snapshot.row_or_none(selector.target);
        // With no target this fetches row 0, which is cheaper than a branch.
        prefetch(&context.scene.table.rows, (*held as i32).max(0) as usize);
        has_boxed_parts |= selector.has_boxed_parts();
    }
    if has_boxed_parts {
        for selector in batch {
            selector.prefetch_others();
            prefetch_whole(selector.extras());
        }
    }
    (held, has_boxed_parts)
}

/// Follows [`fetch`] one step further.
#[inline(never)]
fn fetch_boxed_parts(context: &Context<'_>, batch: &[Selector]) {
    for selector in batch {
        if let Some(overrides) = selector.overrides().filter(|_| selector.target.is_some()) {
            prefetch_whole(overrides);
        }
        for slot in selector.others() {
            prefetch_whole(slot.extras());
            prefetch(&context.scene.table.rows, context.snapshot.row_or_none(slot.target) as usize);
        }
    }
}

struct Hold<'a> {
    context: &'a Context<'a>,
    selectors: &'a [Selector],
    first_row: u32,
    counter: &'a WorkCounter,
    out: &'a mut ChunkTasks,
    packets: [OpenPacket<'a>; OPEN_PACKETS],
    /// By the hash of a profile: the packet that it is likely to have.
    last_open: [u8; OPEN_HINTS],
}

impl Kernel for &mut Hold<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let (context, rows) = (*self.context, &self.context.scene.table.rows[..]);
        let mut batches = self.selectors.chunks(BATCH).zip((self.first_row..).step_by(BATCH)).peekable();
        let mut next = batches.peek().map(|(batch, _)| fetch(&context, batch));
        while let (Some((batch, first_row)), Some((held, has_boxed_parts))) = (batches.next(), next) {
            if has_boxed_parts {
                fetch_boxed_parts(&context, batch);
            }
            next = batches.peek().map(|(batch, _)| fetch(&context, batch));
            for (at, (selector, own)) in batch.iter().zip(&rows[first_row as usize..]).enumerate() {
                let row = first_row + at as u32;
                if selector.others().is_empty() {
                    let slot = SlotAt { row, index: 0, selector, slot: selector };
                    self.hold_slot::<S>(&context, slot, held[at % BATCH], own.is_active());
                } else {
                    self.hold_several::<S>(row, selector, own.is_active());
                }
            }
        }
        for packet in 0..OPEN_PACKETS {
            if self.packets[packet].len > 0 {
                self.confirm::<S>(packet);
            }
        }
    }
}

impl<'a> Hold<'a> {
    #[inline(never)]
    fn hold_several<S: Simd>(&mut self, row: u32, selector: &Selector, is_active: bool) {
        let (context, can_pick) = (self.context, is_active && selector.others().len() < Selector::MAX_SLOTS);
        for (index, slot) in (0..Selector::MAX_SLOTS as u8).zip(selector.slots()) {
            let held = context.snapshot.row_or_none(slot.target);
            self.hold_slot::<S>(context, SlotAt { row, index, selector, slot }, held, can_pick);
        }
    }

    #[inline(always)]
    fn hold_slot<S: Simd>(&mut self, context: &Context<'_>, at: SlotAt<'_>, held: u32, can_pick: bool) {
        let SlotAt { row, index, slot, .. } = at;
        let open = self.last_open[slot.profile.0.scrambled(0) as usize % OPEN_HINTS];
        let open = usize::from(open) % OPEN_PACKETS;
        let (open, plan) = match &self.packets[open] {
            OpenPacket { profile, plan: Some(plan), .. } if *profile == slot.profile => (open, *plan),
            _ => match self.open_packet::<S>(slot.profile) {
                Some(opened) => opened,
                None => return self.add_down(row, index),
            },
        };
        if !can_pick || slot.extras.is_some() && !self.check_extras(row, slot) {
            return self.add_down(row, index);
        }
        let OpenPacket { number, beat, has_simd_form, .. } = self.packets[open];
        let is_scheduled = holding::is_scheduled(plan, beat, slot, || context.scene.table.key(row));
        if !is_scheduled & slot.is_idle() {
            return;
        }
        if !(has_simd_form && holding::follows_plan(plan, slot) && slot.target.is_some() == (held != NONE)) {
            return self.add_judged(row, index, number, is_scheduled);
        }
        let task = self.out.tasks.len() as u16;
        self.out.tasks.push(holding::start_assuming_valid(context, plan, (at, number), held, is_scheduled));
        // It is written whether or not it has a target, since no CPU could predict a branch on that.
        let packet = &mut self.packets[open];
        let lane = packet.len % LANES;
        (packet.tasks[lane], packet.seekers[lane], packet.targets[lane]) = (task, row, held);
        packet.len += usize::from(held != NONE);
        if packet.len == LANES {
            self.confirm::<S>(open);
        }
    }

    #[inline(always)]
    fn slot_at(&self, row: u32, index: u8) -> SlotAt<'a> {
        let selector = &self.selectors[(row - self.first_row) as usize];
        SlotAt { row, index, selector, slot: selector.slot(index.into()).expect("it was just visited") }
    }

    /// Finds the packet of a profile that is known, and takes it from another if it must.
    #[inline(never)]
    fn open_packet<S: Simd>(&mut self, profile: ProfileId) -> Option<(usize, &'a Plan)> {
        let Context { rulebook, before, now, brute_force, .. } = *self.context;
        let number = rulebook.profiles.index_of(profile.0)?;
        let (open, plan) = (number % OPEN_PACKETS, &rulebook.profiles[number].plan);
        self.last_open[profile.0.scrambled(0) as usize % OPEN_HINTS] = open as u8;
        if self.packets[open].plan.is_none() || self.packets[open].profile != profile {
            if self.packets[open].len > 0 {
                self.confirm::<S>(open);
            }
            let packet = &mut self.packets[open];
            (packet.profile, packet.plan, packet.number) = (profile, Some(plan), number as u32);
            packet.beat = Beat::new(plan.scan_interval, before, now);
            // The reference judges every pair.
            packet.has_simd_form = plan.shortcuts.has_simd_form && brute_force.is_none();
        }
        Some((open, plan))
    }

    /// Notes a lock, and returns whether the slot is valid.
    #[inline(always)]
    fn check_extras(&mut self, row: u32, slot: &Slot) -> bool {
        if slot.extras().lock.is_some() {
            self.out.locked.push(row);
        }
        slot.is_valid()
    }

    /// Gives the tasks of an open packet their numbers, and empties it.
    fn confirm<S: Simd>(&mut self, open: usize) {
        S::outlined(
            #[inline(always)]
            || {
                let (context, len) = (self.context, std::mem::take(&mut self.packets[open].len));
                let OpenPacket { tasks, ref seekers, ref targets, number, .. } = self.packets[open];
                let plan = context.plan(number);
                let confirmed = packet::confirm::<S>(
                    &context.scene,
                    plan,
                    padded(&seekers[..len]),
                    padded(&targets[..len]),
                );
                let (mut lanes, mut scheduled) = (confirmed.lanes, 0);
                for (lane, number) in tasks[..len].iter().enumerate() {
                    let task = &self.out.tasks[usize::from(*number)];
                    task.result.set_numbers(confirmed.score[lane], confirmed.distance[lane]);
                    lanes &= !(u8::from(u32::from(task.pick().class.0) != confirmed.class[lane]) << lane);
                    scheduled |= u8::from(task.marks.is_scheduled()) << lane;
                }
                let used = (!(u32::MAX << len)) as u8;
                self.counter.count_pairs((lanes & used).count_ones());
                let asked = if plan.ability.is_some() {
                    used
                } else {
                    scheduled * u8::from(plan.shortcuts.costly_vetoes)
                };
                for lane in set_bits(used & (!lanes | asked)) {
                    if lanes >> lane & 1 == 0 || !self.passes_the_rest(tasks[lane]) {
                        self.judge_again(tasks[lane]);
                    }
                }
            },
        );
    }

    #[inline(never)]
    fn passes_the_rest(&self, task: u16) -> bool {
        let (context, task) = (self.context, &self.out.tasks[usize::from(task)]);
        let seeker = Seeker::of_row(&context.scene, self.counter, context.plan(task.plan), task.row);
        judge::pass_the_rest(&seeker, task.held, holding::occasion(task.marks.is_scheduled(), false)).is_ok()
    }

    #[inline(never)]
    fn judge_again(&mut self, number: u16) {
        let Task { row, slot, plan, marks, .. } = self.out.tasks[usize::from(number)];
        self.out.tasks[usize::from(number)] = self.judged(row, slot, plan, marks.is_scheduled()).0;
    }

    #[inline(never)]
    fn add_judged(&mut self, row: u32, index: u8, plan: u32, is_scheduled: bool) {
        let (task, settings) = self.judged(row, index, plan, is_scheduled);
        if let Some(settings) = settings {
            self.out.push_settings(settings);
        }
        self.out.tasks.push(task);
    }

    /// A slot's task, and its settings if a search may need them.
    #[inline(never)]
    fn judged(&self, row: u32, index: u8, plan: u32, is_scheduled: bool) -> (Task, Option<SlotSettings>) {
        let (context, at) = (self.context, self.slot_at(row, index));
        let mut seeker = Seeker::of_row(&context.scene, self.counter, context.plan(plan), row);
        let task = holding::start(
            context,
            &mut seeker,
            (at, plan),
            context.snapshot.row_or_none(at.slot.target),
            is_scheduled,
        );
        let may_search = task.due.is_now() || seeker.plan.claims.is_some();
        (task, if may_search { SlotSettings::of(&seeker, at.slot) } else { None })
    }

    /// For a slot that cannot pick.
    #[cold]
    fn add_down(&mut self, row: u32, index: u8) {
        let SlotAt { selector, slot, .. } = self.slot_at(row, index);
        if !self.check_extras(row, slot) || selector.others().len() >= Selector::MAX_SLOTS {
            self.out.faults.push((row, Fault::Slot));
        } else if self.context.rulebook.plan(slot.profile).is_none() {
            self.out.faults.push((row, Fault::UnknownProfile));
        }
        let (loss, result) =
            (slot.target.map(|_| Loss::SelectorDown), PickCell::new(Pick::NONE, Claim::None as u8));
        self.out.tasks.push(Task {
            row,
            plan: NONE,
            held: NONE,
            slot: index,
            due: Due::No,
            loss,
            marks: Marks::new(false, slot.extras.is_some()),
            result,
        });
    }

    /// Enters the tasks that claim in their contests, and lists the rest that are due.
    #[inline(never)]
    fn list_searches(&mut self) {
        let (context, mut scans) = (self.context, 0);
        let (rows, any_claims) =
            (&context.scene.table.rows, context.rulebook.needs.meets(Needs::ANY_CAPACITY));
        let wanted = |task: &Task| {
            context.scene.diplomacy.wanted(rows[task.row as usize].side(), context.plan(task.plan).teams)
        };
        let (selectors, first_row) = (self.selectors, self.first_row);
        let ChunkTasks { tasks, scans: list, entrants, searches, .. } = &mut *self.out;
        reserve_snugly(list, tasks.capacity());
        resize_snugly(list, tasks.len(), 0);
        for (number, task) in tasks.iter_mut().enumerate() {
            if any_claims
                && task.plan != NONE
                && let plan = context.plan(task.plan)
                && let Some(claims) = plan.claims
            {
                let slot = selectors[(task.row - first_row) as usize]
                    .slot(task.slot.into())
                    .expect("it was just visited");
                if entrants.enter(
                    number,
                    task,
                    (slot, rows[task.row as usize].side(), plan),
                    claims,
                    context.now,
                ) {
                    searches.searches += 1;
                    searches.add(|| wanted(task));
                }
            } else {
                list[scans] = number as u16;
                scans += usize::from(task.due.is_now());
            }
        }
        list.truncate(scans);
        searches.searches += scans;
        list.iter().take(SearchSample::SIZE).for_each(|at| searches.add(|| wanted(&tasks[usize::from(*at)])));
    }
}
