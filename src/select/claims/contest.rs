//! Settles the contests of an update, by the five steps of [the manual](crate::topics::armies).
//!
//! Claims only grow within an update, so a choice that is still unsaturated is still the best. Step 3 therefore
//! runs in rounds: the choices that earlier rounds have saturated are made anew together, and only those saturated
//! within the round itself are made anew one by one. Step 4 claims nothing, so it needs no order and no first choice.
//!
//! The teams of an alliance take their turns in one contest if any of their entrants counts the claims of allies. Each
//! entrant still finds a target saturated only by the [claims that it counts](super::ledgers).

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::bidder::Bidder;
use super::entrant::{Entrant, ListId, Priority};
use super::ledgers::Ledgers;
use crate::base::{Workers, reserve_snugly};
use crate::index::NONE;
use crate::rules::{ClaimKind, Diplomacy, Side, Sides};
use crate::scoring::WorkCounter;
use crate::search::{BATCH_SIZE, Batch, Ledger, Search};
use crate::select::aiming::is_aimed;
use crate::select::{ChunkTasks, Claim, Context, InFlight, Searches, Task, TaskId};

/// Bidders to one piece of parallel work.
const BIDDERS_PER_JOB: usize = 256;
/// More rounds would leave fewer choices to be made one by one, but each too small to share out.
const MOST_ROUNDS: usize = 64;
const SMALLEST_ROUND: usize = 256;
/// How many rounds make no choices together, after one in which most of those were outbid again, as in a bunched crowd.
const ROUNDS_ALONE: usize = 15;
/// In those, a search starts from one of so many choices that were made just before it.
const RECENT_CHOICES: usize = 16;

/// What the contests of an update read.
#[derive(Clone, Copy)]
pub(crate) struct Inputs<'a> {
    pub searches: Searches<'a>,
    pub chunks: &'a [ChunkTasks],
    pub in_flight: &'a InFlight,
    pub is_budgeted: bool,
    pub workers: Workers,
}

/// One side or an alliance, and one kind of claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ContestId {
    sides: Sides,
    kind: ClaimKind,
}

/// The entrants of one chunk that have one side, and count the claims of the same sides.
#[derive(Clone, Copy)]
struct List<'a> {
    chunk: usize,
    side: Side,
    counted: Sides,
    entrants: &'a [Entrant],
}

impl ContestId {
    /// Those that have any entrant.
    fn lists(self, chunks: &[ChunkTasks]) -> impl Iterator<Item = List<'_>> {
        let ids = self.sides.iter().flat_map(move |side| {
            [false, true].map(|with_allies| ListId { side, kind: self.kind, with_allies })
        });
        let lists = ids.flat_map(move |id @ ListId { side, with_allies, .. }| {
            let counted = if with_allies { self.sides } else { Sides::only(side) };
            chunks.iter().enumerate().map(move |(chunk, tasks)| List {
                chunk,
                side,
                counted,
                entrants: tasks.entrants.of(id),
            })
        });
        lists.filter(|list| !list.entrants.is_empty())
    }
}

#[derive(Debug, Default)]
pub(crate) struct Contests {
    entered: Vec<ContestId>,
    /// The row and slot of each shot that has just expired.
    expired: Vec<(u32, u8)>,
    /// One for each contest that has run at the same time as others.
    spare: Mutex<Vec<Buffers>>,
}

#[derive(Debug, Default)]
struct Buffers {
    ledgers: Ledgers,
    /// The reloading come last.
    bidders: Vec<Bidder>,
    turns: Vec<Turn>,
    /// Copies of the bidders of one round that are outbid, and their numbers.
    outbid: Vec<Bidder>,
    outbid_numbers: Vec<usize>,
}

impl Contests {
    /// Returns how many slots have searched.
    pub fn settle(&mut self, inputs: Inputs<'_>) -> u64 {
        let (context, chunks) = (inputs.searches.context, inputs.chunks);
        self.list_entered(chunks, context.scene.diplomacy);
        if self.entered.is_empty() {
            return 0;
        }
        profiling::scope!("swarmlock::claims");
        let expired = inputs.in_flight.shots().filter(|shot| context.now.has_reached(shot.expires));
        self.expired.clear();
        self.expired.extend(
            expired.map(|shot| (context.snapshot.row_or_none(shot.shooter.entity), shot.shooter.slot)),
        );
        self.expired.sort_unstable();

        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let searches = AtomicU64::new(0);
        inputs.workers.for_each(&mut self.entered, |_, &mut id| {
            let mut buffers = spare().pop().unwrap_or_default();
            searches.fetch_add(Contest { inputs, id, expired: &self.expired }.settle(&mut buffers), Relaxed);
            spare().push(buffers);
        });
        searches.into_inner()
    }

    /// Alliances come first, since they take in their teams.
    fn list_entered(&mut self, chunks: &[ChunkTasks], diplomacy: &Diplomacy) {
        let known = chunks.iter().map(|chunk| chunk.entrants.side_count()).max().unwrap_or(0);
        self.entered.clear();
        self.entered.reserve(known * ClaimKind::EACH.len());
        for with_allies in [true, false] {
            for (side, kind) in
                Side::all().take(known).flat_map(|side| ClaimKind::EACH.map(|kind| (side, kind)))
            {
                let has_entrants =
                    |chunk: &ChunkTasks| !chunk.entrants.of(ListId { side, kind, with_allies }).is_empty();
                if chunks.iter().any(has_entrants)
                    && !self.entered.iter().any(|id| id.kind == kind && id.sides.contains(side))
                {
                    let sides = if with_allies { diplomacy.alliance(side) } else { Sides::only(side) };
                    self.entered.push(ContestId { sides, kind });
                }
            }
        }
    }
}

/// From the first to take its turn to the last.
#[derive(Clone, Copy)]
enum Precedence {
    Aimed,
    /// It is turning to the target that it claimed in the last update.
    Turning,
    FacingAway,
    Expired,
}

/// Sort key: precedence, then the bits of the distance to the first choice, then the bidder's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Turn(u64);

impl Turn {
    const NUMBER_BITS: u32 = 31;

    #[inline(always)]
    fn new(precedence: Precedence, distance: f32, number: usize) -> Self {
        // A distance is never negative, so it takes 31 bits.
        let place = (precedence as u64) << 31 | u64::from((distance + 0.0).to_bits());
        Self(place << Self::NUMBER_BITS | number as u64)
    }

    #[inline(always)]
    fn bidder(self) -> usize {
        (self.0 % (1 << Self::NUMBER_BITS)) as usize
    }

    #[inline(always)]
    fn ties_with(&self, other: &Self) -> bool {
        self.0 >> Self::NUMBER_BITS == other.0 >> Self::NUMBER_BITS
    }
}

struct Contest<'a> {
    inputs: Inputs<'a>,
    id: ContestId,
    expired: &'a [(u32, u8)],
}

impl<'a> Contest<'a> {
    fn settle(&self, buffers: &mut Buffers) -> u64 {
        self.open(buffers);
        self.choose_again(&mut buffers.bidders, &buffers.ledgers);
        self.take_turns(buffers);
        let Buffers { ledgers, bidders, .. } = buffers;
        let ready = bidders.len();
        self.add_reloading(bidders, ledgers);
        self.choose_again(&mut bidders[ready..], ledgers);
        self.search_where(bidders, None, Bidder::pile_on);
        bidders.iter().for_each(|bidder| bidder.finish(self.task(bidder)));
        bidders.iter().filter(|bidder| bidder.has_searched).count() as u64
    }

    /// Has each choose among the targets that are unsaturated now.
    fn choose_again(&self, bidders: &mut [Bidder], ledgers: &Ledgers) {
        let table = self.context().scene.table;
        self.search_where(bidders, Some(ledgers), |bidder, task| bidder.fall_back(task, ledgers, table));
    }

    #[inline(always)]
    fn context(&self) -> &'a Context<'a> {
        self.inputs.searches.context
    }

    #[inline(always)]
    fn task(&self, bidder: &Bidder) -> &'a Task {
        bidder.task.of(self.inputs.chunks)
    }

    /// Makes the claims that come before any turn, and lists the bidders that are not reloading.
    fn open(&self, Buffers { ledgers, bidders, .. }: &mut Buffers) {
        let (Inputs { chunks, in_flight, .. }, context, contest) = (self.inputs, self.context(), self.id);
        let crowd = (&context.snapshot.crowd.index, context.scene.table);
        let largest = |list: List<'_>| list.entrants.iter().map(|entrant| entrant.amount).fold(0.0, f32::max);
        let readers = contest.lists(chunks).map(|list| (list.counted, largest(list)));
        ledgers.open(crowd, contest.kind, readers);
        for (row, shot) in in_flight.standing(context.snapshot, context.now) {
            if shot.kind == contest.kind {
                ledgers.claim(crowd, shot.shooter.side, row, shot.amount);
            }
        }
        bidders.clear();
        reserve_snugly(bidders, contest.lists(chunks).map(|list| list.entrants.len()).sum());
        for list in contest.lists(chunks) {
            let ledger = ledgers.number_of(list.counted);
            for entrant in list.entrants.iter().filter(|entrant| entrant.priority != Priority::Reloading) {
                let task = &chunks[list.chunk].tasks[usize::from(entrant.task)];
                if task.claim() != Claim::None {
                    ledgers.claim(crowd, list.side, task.pick().row, entrant.amount);
                }
                bidders.extend(self.bidder(list, entrant, ledger));
            }
        }
    }

    /// Lists those that search, or whose targets are saturated. The rest keep what they have, which the reference does not assume.
    fn add_reloading(&self, bidders: &mut Vec<Bidder>, ledgers: &Ledgers) {
        let (table, chunks) = (self.context().scene.table, self.inputs.chunks);
        for list in self.id.lists(chunks) {
            let ledger = ledgers.number_of(list.counted);
            for entrant in list.entrants.iter().filter(|entrant| entrant.priority == Priority::Reloading) {
                let task = &chunks[list.chunk].tasks[usize::from(entrant.task)];
                if task.due.is_now()
                    || self.context().brute_force.is_some()
                    || task.pick().is_some()
                        && ledgers.get(ledger).is_saturated(table, task.pick().row, entrant.amount)
                {
                    bidders.extend(self.bidder(list, entrant, ledger));
                }
            }
        }
    }

    #[inline(always)]
    fn bidder(&self, list: List<'_>, entrant: &Entrant, ledger: u8) -> Option<Bidder> {
        let id = TaskId::new(list.chunk, entrant.task.into());
        let task = id.of(self.inputs.chunks);
        let plan = self.context().plan(task.plan);
        let mut bidder =
            Bidder::new(entrant, (id, task), (list.side, ledger), plan, self.inputs.is_budgeted)?;
        if bidder.priority == Priority::Normal && self.expired.binary_search(&(task.row, task.slot)).is_ok() {
            bidder.priority = Priority::Expired;
        }
        Some(bidder)
    }

    fn take_turns(&self, Buffers { ledgers, bidders, turns, outbid, outbid_numbers }: &mut Buffers) {
        let (context, table) = (self.context(), self.context().scene.table);
        self.order_turns(bidders, turns);
        let round_size = (turns.len() / MOST_ROUNDS).max(SMALLEST_ROUND);
        reserve_snugly(outbid, round_size);
        reserve_snugly(outbid_numbers, round_size);
        let mut next_together = 0;
        for (number, round) in turns.chunks(round_size).enumerate() {
            // The reference takes each turn strictly alone.
            let is_together = context.brute_force.is_none() && number >= next_together;
            if is_together {
                outbid_numbers.clear();
                outbid_numbers.extend(
                    round
                        .iter()
                        .map(|turn| turn.bidder())
                        .filter(|at| bidders[*at].is_outbid(ledgers, table)),
                );
                outbid.clear();
                outbid.extend(outbid_numbers.iter().map(|at| bidders[*at]));
                self.choose_again(outbid, ledgers);
                outbid_numbers.iter().zip(&*outbid).for_each(|(at, bidder)| bidders[*at] = *bidder);
            }
            let alone = self.take_round(round, bidders, ledgers, !is_together);
            if is_together && alone * 4 > round.len() * 3 && outbid.len() * 4 > round.len() * 3 {
                next_together = number + 1 + ROUNDS_ALONE;
            }
        }
    }

    /// Returns how many have searched alone. Its own frame keeps its batch off the stack while others run.
    #[inline(never)]
    fn take_round(
        &self,
        round: &[Turn],
        bidders: &mut [Bidder],
        ledgers: &mut Ledgers,
        is_bunched: bool,
    ) -> usize {
        let (context, counter) = (self.context(), self.context().counter());
        let crowd @ (_, table) = (&context.snapshot.crowd.index, context.scene.table);
        let (batch, mut recent, mut alone) = (&mut context.batch(), [NONE; RECENT_CHOICES], 0);
        for turn in round {
            let bidder = &mut bidders[turn.bidder()];
            let id = bidder.task;
            let task = || id.of(self.inputs.chunks);
            let is_stale = context.brute_force.is_some() || bidder.is_outbid(ledgers, table);
            if is_stale && bidder.fall_back(task(), ledgers, table) {
                let guesses = if is_bunched { &recent[..] } else { &[] };
                self.search_alone(bidder, (ledgers.get(bidder.ledger), guesses), &counter, batch);
                (recent[alone % RECENT_CHOICES], alone) = (bidder.choice.row, alone + 1);
            }
            if bidder.take_turn(self.id.kind, || task().held) {
                ledgers.claim(crowd, bidder.side, bidder.choice.row, bidder.amount);
            }
        }
        alone
    }

    fn order_turns(&self, bidders: &[Bidder], turns: &mut Vec<Turn>) {
        turns.clear();
        reserve_snugly(turns, bidders.len());
        let numbered = bidders.iter().enumerate().filter(|(_, bidder)| bidder.needs_turn());
        turns.extend(
            numbered
                .map(|(number, bidder)| Turn::new(self.precedence(bidder), bidder.choice.distance, number)),
        );
        turns.sort_unstable();
        for tied in turns.chunk_by_mut(Turn::ties_with).filter(|tied| tied.len() > 1) {
            tied.sort_unstable_by_key(|turn| {
                let task = self.task(&bidders[turn.bidder()]);
                (self.context().scene.table.tiebreak(task.row), task.slot)
            });
        }
    }

    #[inline(always)]
    fn precedence(&self, bidder: &Bidder) -> Precedence {
        let faces_away = || {
            let (context, searches, task) = (self.context(), self.inputs.searches, self.task(bidder));
            let overrides = task.flags.reads_slot().then(|| searches.slot(task).1.overrides()).flatten();
            !is_aimed(&context.scene, context.plan(task.plan), overrides, [task.row, bidder.choice.row])
        };
        match bidder.priority {
            Priority::Expired => Precedence::Expired,
            _ if !(bidder.must_aim && faces_away()) => Precedence::Aimed,
            Priority::Turning => Precedence::Turning,
            _ => Precedence::FacingAway,
        }
    }

    /// The search for whatever may take over from the bidder's choice.
    #[inline(always)]
    fn search<'b>(&'b self, bidder: &Bidder, counter: &'b WorkCounter<'b>) -> Search<'b> {
        self.inputs.searches.of(self.task(bidder), counter, bidder.choice)
    }

    /// It starts from the nearest of the `guesses` that is unsaturated.
    fn search_alone<'b>(
        &'b self,
        bidder: &mut Bidder,
        (ledger, guesses): (&Ledger, &[u32]),
        counter: &'b WorkCounter<'b>,
        batch: &mut Batch<'b>,
    ) {
        let (table, mut search) = (self.context().scene.table, self.search(bidder, counter));
        let open =
            guesses.iter().filter(|row| **row != NONE && !ledger.is_saturated(table, **row, bidder.amount));
        let distance =
            |row: &&u32| table.rows[**row as usize].position.distance_squared(search.seeker.origin).to_bits();
        search.guess = open.min_by_key(distance).copied().unwrap_or(NONE);
        batch.search_each(
            (1, Some(ledger)),
            |batch, _| batch.push(&search, true),
            |_| search,
            |_, challenger| *bidder = bidder.choosing(challenger),
        );
    }

    /// Replaces the choice of each bidder that `searches` with a challenger that takes over from it.
    fn search_where(
        &self,
        bidders: &mut [Bidder],
        ledgers: Option<&Ledgers>,
        searches: impl Fn(&mut Bidder, &Task) -> bool + Sync,
    ) {
        self.inputs.workers.for_stretches(bidders, BIDDERS_PER_JOB, |_, bidders| {
            let (mut due, mut count) = ([0; BIDDERS_PER_JOB], 0);
            for (at, bidder) in bidders.iter_mut().enumerate() {
                due[count % BIDDERS_PER_JOB] = at as u16;
                count += usize::from(searches(bidder, self.task(bidder)));
            }
            let mut due = &mut due[..count];
            let ledger_of = |bidders: &[Bidder], at: &u16| bidders[usize::from(*at)].ledger;
            // The searches of a batch read one ledger.
            due.sort_unstable_by_key(|at| (ledger_of(bidders, at), *at));
            while let Some(number) = due.first().map(|at| ledger_of(bidders, at)) {
                let len = due.partition_point(|at| ledger_of(bidders, at) == number);
                self.search_each(bidders, &due[..len], ledgers.map(|ledgers| ledgers.get(number)));
                due = &mut due[len..];
            }
        });
    }

    #[inline(never)]
    fn search_each(&self, bidders: &mut [Bidder], due: &[u16], ledger: Option<&Ledger>) {
        let (searches, counter) = (self.inputs.searches, self.context().counter());
        let bidders = Cell::from_mut(bidders).as_slice_of_cells();
        let bidder = |at: usize| &bidders[usize::from(due[at])];
        let prefetch = |at: usize| searches.prefetch(self.task(&bidder(at).get()));
        self.context().batch().search_each(
            (due.len(), ledger),
            |batch, at| {
                if at % BATCH_SIZE == 0 {
                    (at..due.len().min(at + BATCH_SIZE)).for_each(prefetch);
                }
                let bidder = bidder(at).get();
                let expects_target = self.task(&bidder).had_target() || bidder.has_chosen;
                searches.add((self.task(&bidder), &counter, bidder.choice), expects_target, batch);
            },
            |at| self.search(&bidder(at).get(), &counter),
            |at, challenger| bidder(at).update(|bidder| bidder.choosing(challenger)),
        );
    }
}
