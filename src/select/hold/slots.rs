//! Gives each slot of a chunk that is not idle its new numbers, or a task.
//!
//! [Packets](crate::scoring::packet) confirm held targets. The [judge](holding::start) takes whichever they do not, and
//! the slots that have orders or demands. A slot in which only the numbers change has no task.

use bytemuck::Zeroable;

use super::prepared::Prepared;
use crate::base::{prefetch, reserve_snugly};
use crate::index::NONE;
use crate::rules::Plan;
use crate::scoring::{Class, Confirmed, Packet, Pick, Seeker, WorkCounter, judge};
use crate::search::screen;
use crate::select::{
    ChunkTasks, Context, Fault, Kept, Selector, Slot, SlotAt, SlotId, Task, apply_slot, holding,
};
use crate::space::{GROUP, LANES, Simd, bits_of, first_bits, set_bits};

/// The slots of one plan whose targets await confirmation. Its unused lanes hold rows that exist.
#[derive(Zeroable)]
pub(super) struct Queue {
    pub plan: u32,
    pub len: u32,
    slots: [SlotId; GROUP],
    targets: [u32; GROUP],
    /// [`Class::LOCKED`], which no packet confirms, stands in for a slot that has a claim, as only a task can end that.
    classes: [u8; GROUP],
    beats: [u8; GROUP],
    has_extras: [u8; GROUP],
}

impl Queue {
    #[inline(always)]
    pub fn has_room_for(&self, plan: u32) -> bool {
        self.plan == plan && (self.len as usize) < GROUP
    }

    #[inline(always)]
    pub fn push(&mut self, (id, slot): (SlotId, &Slot), target: u32, flags: [u8; 2]) {
        let at = self.len as usize % GROUP;
        (self.slots[at], self.targets[at], self.len) = (id, target, self.len + 1);
        self.classes[at] = if slot.claiming { Class::LOCKED.0 } else { slot.class.0 };
        [self.beats[at], self.has_extras[at]] = flags;
    }
}

#[derive(Clone, Copy)]
struct Eight<'a> {
    slots: &'a [SlotId; LANES],
    targets: &'a [u32; LANES],
    classes: &'a [u8; LANES],
    used: u8,
    on_beat: u8,
    with_extras: u8,
}

pub(super) struct ChunkSlots<'a> {
    pub context: &'a Context<'a>,
    pub selectors: &'a [Selector],
    pub first_row: u32,
    pub counter: &'a WorkCounter<'a>,
    pub out: &'a mut ChunkTasks,
    pub prepared: &'a Prepared,
}

impl<'a> ChunkSlots<'a> {
    #[inline(always)]
    pub fn row(&self, id: SlotId) -> u32 {
        self.first_row + id.selector() as u32
    }

    #[inline(always)]
    fn slot_at(&self, id: SlotId) -> SlotAt<'a> {
        let selector = &self.selectors[id.selector()];
        let slot = selector.slot(id.slot().into()).expect("it was just visited");
        SlotAt { row: self.row(id), index: id.slot(), selector, slot }
    }

    /// Holds any slot by itself. `number` is its plan's, or [`NONE`].
    #[inline(never)]
    pub fn hold(&mut self, id: SlotId, number: u32, is_on_beat: bool) {
        let (context, at @ SlotAt { slot, row, .. }) = (self.context, self.slot_at(id));
        if !slot.is_valid() {
            return self.disable(id, Some(Fault::Slot));
        } else if number == NONE || !context.scene.table.rows[row as usize].is_active() {
            return self.disable(id, (number == NONE).then_some(Fault::UnknownProfile));
        }
        self.out.note_lock(at);
        let plan = context.plan(number);
        let is_scheduled = holding::is_scheduled(plan, slot, is_on_beat);
        if is_scheduled || !slot.is_idle() {
            let (mut seeker, held) = (
                Seeker::of_row(&context.scene, self.counter, plan, row),
                context.snapshot.row_or_none(slot.target),
            );
            let task = holding::start(context, &mut seeker, (at, number), held, is_scheduled);
            self.out.push(context, task, plan, at);
        }
    }

    #[cold]
    pub fn disable(&mut self, id: SlotId, fault: Option<Fault>) {
        let at = self.slot_at(id);
        self.out.note_lock(at);
        self.out.faults.extend(fault.map(|fault| (at.row, fault)));
        self.out.tasks.push(holding::disabled(at));
    }

    /// For an idle slot whose turn it is to scan.
    #[inline(always)]
    pub fn scan_idle<S: Simd>(&mut self, (id, slot): (SlotId, &Slot), number: u32) {
        let mut seeker =
            Seeker::of_row(&self.context.scene, self.counter, self.context.plan(number), self.row(id));
        seeker.apply(slot.overrides());
        if self.prepared.screens_idle && screen::finds_nobody::<S>(&self.context.snapshot.crowd, &seeker) {
            self.out.add_screened(seeker.plan, seeker.side);
        } else {
            self.add_first_search(id, number);
        }
    }

    /// [Defers](crate::select::dense) the scans of those of these `lanes` that allow it, and returns them. `scan`
    /// gives a lane's slot, its plan's number and its target.
    #[inline(always)]
    pub fn defer(&mut self, lanes: u64, scan: impl Fn(usize) -> (SlotId, u32, Pick)) -> u64 {
        let Self { context, selectors, first_row, prepared: Prepared { cadences, requests, .. }, .. } = *self;
        let Some(by_row) = requests.by_row.get(first_row as usize..first_row as usize + selectors.len())
        else {
            return 0;
        };
        let (rows, now) = (&context.scene.table.rows[first_row as usize..][..selectors.len()], context.now);
        let (mut deferred, cadences) = (lanes, &cadences[..]);
        for lane in set_bits(lanes) {
            let (id, number, held) = scan(lane);
            let (at, cadence) = (id.selector(), &cadences[number as usize]);
            let is_free = id.slot() == 0
                && selectors[at].extras.is_none()
                && now.has_reached(selectors[at].switch_ready);
            if cadence.defers && is_free && requests.admits(&rows[at]) {
                by_row[at].set(number, held);
                self.out.searches.add(cadence.teams, rows[at].side());
            } else {
                deferred ^= 1 << lane;
            }
        }
        self.out.screened += deferred.count_ones() as usize;
        deferred
    }

    #[inline(never)]
    fn add_first_search(&mut self, id: SlotId, number: u32) {
        let (at, plan) = (self.slot_at(id), self.context.plan(number));
        self.out.push(
            self.context,
            holding::start_with(self.context, plan, (at, number), Pick::NONE, true),
            plan,
            at,
        );
    }

    /// Returns whether a task that is due is sure to keep its target, and then counts its search as made.
    #[inline(always)]
    fn screen_held<S: Simd>(&mut self, task: &Task, plan: &'a Plan, at: SlotAt<'a>) -> bool {
        let mut seeker = Seeker::of_row(&self.context.scene, self.counter, plan, at.row);
        apply_slot(self.context, &mut seeker, (at.slot, at.index), at.selector.last_attacker());
        let keeps =
            screen::finds_no_better::<S>(&self.context.snapshot.crowd, task.search(seeker, task.pick()));
        if keeps {
            self.out.add_screened(seeker.plan, seeker.side);
        }
        keeps
    }

    /// Empties the queue.
    pub fn confirm<S: Simd>(&mut self, queue: &mut Queue) {
        let (len, number) = (std::mem::take(&mut queue.len) as usize, queue.plan);
        let flags @ [on_beat, _] =
            [&queue.beats, &queue.has_extras].map(|flags| bits_of(flags) & first_bits(len));
        let eyes = &self.context.scene.table.eyes;
        if !eyes.is_empty() {
            set_bits(on_beat).for_each(|at| prefetch(eyes, self.row(queue.slots[at]) as usize));
        }
        let [on_beat, with_extras] = flags.map(u64::to_le_bytes);
        S::outlined(
            #[inline(always)]
            || {
                for at in 0..len.min(GROUP).div_ceil(LANES) {
                    let used = u8::MAX >> (LANES * (at + 1)).saturating_sub(len);
                    let eight = Eight {
                        slots: &queue.slots.as_chunks().0[at],
                        targets: &queue.targets.as_chunks().0[at],
                        classes: &queue.classes.as_chunks().0[at],
                        used,
                        on_beat: on_beat[at],
                        with_extras: with_extras[at],
                    };
                    self.confirm_eight::<S>(eight, number);
                }
            },
        );
    }

    #[inline(always)]
    fn confirm_eight<S: Simd>(
        &mut self,
        eight @ Eight { slots, targets, used, on_beat, .. }: Eight<'_>,
        number: u32,
    ) {
        let (scene, plan, seekers) =
            (&self.context.scene, self.context.plan(number), slots.map(|id| self.row(id)));
        // The lanes that have more to pass.
        let mut asked =
            if plan.shortcuts.limits { used } else { on_beat * u8::from(plan.shortcuts.costly_vetoes) };
        let mut packet = Packet::new::<S>(scene, plan, &seekers, targets);
        for lane in set_bits(eight.with_extras) {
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
        let confirmed = packet.confirm::<S>(self.prepared.wanted(scene.diplomacy, plan.teams));
        let mut valid = confirmed.lanes & used;
        self.counter.count_pairs(plan, valid.count_ones());
        for lane in set_bits(valid & asked) {
            let passes =
                self.passes_limits_and_vetoes(slots[lane], plan, targets[lane], on_beat >> lane & 1 == 1);
            valid &= !(u8::from(!passes) << lane);
        }
        self.add_results::<S>(eight, (plan, number), &confirmed, valid);
        set_bits(used & !valid).for_each(|lane| self.hold(slots[lane], number, on_beat >> lane & 1 == 1));
    }

    /// Gives each `valid` lane its new numbers, or a task if it has more to do.
    #[inline(always)]
    fn add_results<S: Simd>(
        &mut self,
        Eight { slots, targets, classes, on_beat, .. }: Eight<'_>,
        (plan, number): (&'a Plan, u32),
        &Confirmed { class, score, distance, .. }: &Confirmed,
        valid: u8,
    ) {
        let same_class = S::of_words(classes.map(u32::from)).same_words(S::of_words(class)).bits();
        let unchanged =
            if self.prepared.cadences[number as usize].always_has_task { 0 } else { valid & same_class };
        let pick = |lane: usize| {
            let (row, class) = (targets[lane], Class(class[lane] as u8));
            Pick { row, class, aim: 0, score: score[lane], distance: distance[lane] }
        };
        let mut kept = unchanged & !on_beat;
        if self.prepared.cadences[number as usize].defers {
            kept |= self
                .defer((unchanged & on_beat).into(), |lane| (slots[lane % LANES], number, pick(lane % LANES)))
                as u8;
        }
        for lane in set_bits(valid & !kept).map(|lane| lane % LANES) {
            let at = self.slot_at(slots[lane]);
            let task =
                holding::start_with(self.context, plan, (at, number), pick(lane), on_beat >> lane & 1 == 1);
            let may_be_kept = self.prepared.screens_held && unchanged >> lane & 1 == 1 && task.due.is_now();
            if may_be_kept && !task.flags.writes_extras() && self.screen_held::<S>(&task, plan, at) {
                kept |= 1 << lane;
            } else {
                self.out.push(self.context, task, plan, at);
            }
        }
        if kept != 0 {
            reserve_snugly(&mut self.out.kept, self.out.tasks.capacity() / LANES);
            self.out.kept.push(Kept { slots: *slots, score, distance, lanes: kept });
        }
    }

    #[inline(never)]
    fn passes_limits_and_vetoes(&self, id: SlotId, plan: &Plan, target: u32, is_scheduled: bool) -> bool {
        let mut seeker = Seeker::of_row(&self.context.scene, self.counter, plan, self.row(id));
        seeker.apply(self.slot_at(id).slot.overrides());
        judge::check_limits_and_vetoes(&seeker, target, holding::occasion(is_scheduled, false)).is_ok()
    }
}
