//! Takes a chunk's slots in the order of storage, and makes a task for each that is not idle.
//!
//! Most slots still hold a valid target, so their tasks are made on that assumption, and then confirmed in
//! [packets](packet) of eight with one plan. The [judge](holding::start) takes whichever a packet does not confirm.

use super::chunk_tasks::ChunkTasks;
use super::context::Context;
use super::holding::{self, SlotAt};
use super::report::{Fault, Loss};
use super::selector::Selector;
use super::snapshot::Chunk;
use super::task::{Claim, Due, SlotSettings, Task};
use crate::base::buffer::{reserve_snugly, resize_snugly};
use crate::base::prefetch::prefetch;
use crate::index::leaf::padded;
use crate::index::row::NONE;
use crate::rules::needs::Needs;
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

pub(super) fn hold_chunk(out: &mut ChunkTasks, context: &Context<'_>, chunk: &Chunk) {
    out.clear();
    let Some(selectors) = chunk.archetype(context.world).get::<&Selector>() else { return };
    let selectors = &selectors[chunk.entities.clone()];
    if out.tasks.capacity() < selectors.len() {
        reserve_snugly(&mut out.tasks, selectors.iter().map(|selector| 1 + selector.others().len()).sum());
    }
    let (counter, packets) = (WorkCounter::default(), [OpenPacket::default(); _]);
    let mut hold =
        Hold { context, selectors, first_row: chunk.first_row as u32, counter: &counter, out, packets };
    run_widest(&mut hold, context.scene.table.rows.len());
    hold.list_searches();
    out.work = counter.total();
}

/// Tasks of one plan that await confirmation: their numbers, and the rows of their seekers and targets.
#[derive(Clone, Copy, Default)]
struct OpenPacket {
    tasks: [u16; LANES],
    seekers: [u32; LANES],
    targets: [u32; LANES],
    plan: u32,
    len: usize,
}

struct Hold<'a> {
    context: &'a Context<'a>,
    selectors: &'a [Selector],
    first_row: u32,
    counter: &'a WorkCounter,
    out: &'a mut ChunkTasks,
    packets: [OpenPacket; OPEN_PACKETS],
}

impl Kernel for &mut Hold<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self) {
        let (context, rows) = (*self.context, &self.context.scene.table.rows[..]);
        for (batch, first_row) in self.selectors.chunks(BATCH).zip((self.first_row..).step_by(BATCH)) {
            let mut held = [NONE; BATCH];
            for (held, selector) in held.iter_mut().zip(batch) {
                *held = context.snapshot.row_or_none(selector.target);
                // With no target this fetches row 0, which is cheaper than a branch.
                prefetch(rows, (*held as i32).max(0) as usize);
            }
            for (at, (selector, own)) in batch.iter().zip(&rows[first_row as usize..]).enumerate() {
                let (row, others) = (first_row + at as u32, selector.others());
                let can_pick = own.is_active() && others.len() < Selector::MAX_SLOTS;
                self.hold_slot::<S>(
                    &context,
                    SlotAt { row, index: 0, selector, slot: selector },
                    held[at % BATCH],
                    can_pick,
                );
                for (index, slot) in (1..Selector::MAX_SLOTS as u8).zip(others) {
                    let held = context.snapshot.row_or_none(slot.target);
                    self.hold_slot::<S>(&context, SlotAt { row, index, selector, slot }, held, can_pick);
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
    #[inline(always)]
    fn hold_slot<S: Simd>(&mut self, context: &Context<'_>, at: SlotAt<'_>, held: u32, can_pick: bool) {
        let SlotAt { row, index, slot, .. } = at;
        let is_valid = slot.extras.is_none() || self.check_extras(row, index);
        let Some(number) = context.rulebook.profiles.index_of(slot.profile.0).filter(|_| is_valid & can_pick)
        else {
            return self.add_down(row, index);
        };
        let (plan, number) = (context.plan(number as u32), number as u32);
        let is_scheduled = holding::is_scheduled(context, plan, slot, row);
        if !is_scheduled & slot.is_idle() {
            return;
        }
        // The reference judges every pair.
        let has_simd_form = plan.shortcuts.has_simd_form && context.brute_force.is_none();
        if !(has_simd_form && holding::follows_plan(plan, slot) && slot.target.is_some() == (held != NONE)) {
            return self.add_judged(row, index, number, is_scheduled);
        }
        let (task, open) = (self.out.tasks.len() as u16, number as usize % OPEN_PACKETS);
        self.out.tasks.push(holding::start_assuming_valid(context, plan, (at, number), held, is_scheduled));
        if self.packets[open].plan != number && self.packets[open].len > 0 {
            self.confirm::<S>(open);
        }
        // It is written whether or not it has a target, since no CPU could predict a branch on that.
        let packet = &mut self.packets[open];
        let lane = packet.len % LANES;
        (packet.plan, packet.tasks[lane], packet.seekers[lane], packet.targets[lane]) =
            (number, task, row, held);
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

    /// Notes a lock, and returns whether the slot is valid.
    #[inline(never)]
    fn check_extras(&mut self, row: u32, index: u8) -> bool {
        let slot = self.slot_at(row, index).slot;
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
                let OpenPacket { tasks, ref seekers, ref targets, plan, .. } = self.packets[open];
                let plan = context.plan(plan);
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
                    scheduled |= u8::from(task.is_scheduled) << lane;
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
        judge::pass_the_rest(&seeker, task.held, holding::occasion(task.is_scheduled, false)).is_ok()
    }

    #[inline(never)]
    fn judge_again(&mut self, number: u16) {
        let Task { row, slot, plan, is_scheduled, .. } = self.out.tasks[usize::from(number)];
        self.out.tasks[usize::from(number)] = self.judged(row, slot, plan, is_scheduled).0;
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
        if selector.others().len() >= Selector::MAX_SLOTS || !slot.is_valid() {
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
            is_scheduled: false,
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
