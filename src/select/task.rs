//! One slot's work in one update, between reading its component and writing it back.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::bidder::Bidder;
use super::report::{Fault, Loss};
use super::selector::Selector;
use super::snapshot::{Run, Snapshot};
use crate::base::clock::Time;
use crate::base::prefetch::prefetch;
use crate::rules::outlook::Outlook;
use crate::rules::plan::Plan;
use crate::rules::rulebook::Rulebook;
use crate::search::group::Job;
use crate::search::rank::{Choice, Class, Rank};
use crate::search::scene::{Meter, Scene, Tally};
use crate::search::seeker::Seeker;
use crate::search::table::NONE;

/// What the stages of an update read.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub scene: Scene<'a>,
    pub world: &'a hecs::World,
    pub snapshot: &'a Snapshot,
    pub rulebook: &'a Rulebook,
    pub moment: Moment,
}

/// The stretch of time that an update covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub before: Time,
    pub now: Time,
}

/// Whether a slot searches in this update.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Due {
    No,
    /// A challenger must beat the margin.
    Scan,
    /// The cooldown runs, so only a higher class takes over.
    ScanForClass,
    /// The best wins outright.
    Pick,
    /// It would, but the budget is spent.
    Later,
}

impl Due {
    #[inline(always)]
    pub fn is_now(self) -> bool {
        matches!(self, Self::Scan | Self::ScanForClass | Self::Pick)
    }
}

#[derive(Debug)]
pub(crate) struct Task {
    pub row: u32,
    /// [`NONE`] if the slot cannot pick.
    pub plan: u32,
    pub attacker: u32,
    /// The target that it came with and may keep, or [`NONE`].
    pub held: u32,
    pub outlook: Option<std::num::NonZeroU16>,
    pub slot: u8,
    pub only_attacker: bool,
    /// Whether its held target has had to pass the costly vetoes.
    pub is_scheduled: bool,
    pub due: Due,
    /// Why the target that it came with is gone.
    pub loss: Option<Loss>,
    pub waited: u16,
    pub decision: DecisionCell,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Decision {
    pub choice: Option<Choice>,
    pub claim: Claim,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Claim {
    #[default]
    None,
    Kept,
    Made,
}

/// A [`Decision`] that is written through a shared reference. Tasks lie in storage order but are searched in cell
/// order, so threads cannot each own a slice of them. Only one thread touches a cell within a stage.
#[derive(Debug)]
pub(crate) struct DecisionCell([AtomicU32; 4]);

impl DecisionCell {
    #[inline(always)]
    pub fn of_choice(choice: Choice, claim: Claim) -> Self {
        Self(Self::words(choice, claim).map(AtomicU32::new))
    }

    #[inline(always)]
    fn words(Choice { row, class, aim, score, distance }: Choice, claim: Claim) -> [u32; 4] {
        [
            row,
            u32::from(class.0) | u32::from(aim) << 8 | (claim as u32) << 16,
            score.to_bits(),
            distance.to_bits(),
        ]
    }

    #[inline(always)]
    pub fn set_choice(&self, choice: Choice, claim: Claim) {
        self.0.iter().zip(Self::words(choice, claim)).for_each(|(cell, word)| cell.store(word, Relaxed));
    }

    #[inline(always)]
    pub fn set(&self, decision: Decision) {
        self.set_choice(decision.choice.unwrap_or(Choice::NONE), decision.claim);
    }

    /// The choice, whose row is [`NONE`] if there is none. Hot loops are quicker without the `Option`.
    #[inline(always)]
    pub fn raw_choice(&self) -> Choice {
        let [row, small, score, distance] = std::array::from_fn(|at| self.0[at].load(Relaxed));
        let (score, distance) = (f32::from_bits(score), f32::from_bits(distance));
        Choice { row, class: Class(small as u8), aim: (small >> 8) as u8, score, distance }
    }

    #[inline(always)]
    pub fn claim(&self) -> Claim {
        [Claim::None, Claim::Kept, Claim::Made, Claim::None][(self.0[1].load(Relaxed) >> 16) as usize % 4]
    }

    #[inline(always)]
    pub fn get(&self) -> Decision {
        Decision { choice: Some(self.raw_choice()).filter(|choice| choice.row != NONE), claim: self.claim() }
    }
}

/// The tasks of one [`Run`], and what they give rise to.
#[derive(Debug, Default)]
pub(crate) struct Shift {
    /// By row, then by slot.
    pub tasks: Vec<Task>,
    pub outlooks: Vec<Outlook>,
    pub scans: Vec<super::scan::Scan>,
    pub bidders: Vec<Bidder>,
    pub faults: Vec<(u32, Fault)>,
    pub changes: Vec<Turnover>,
    /// Its place among all shifts, and how many rows its run has.
    pub number: usize,
    pub len: usize,
    pub tally: Tally,
}

/// A slot's change of target.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Turnover {
    pub row: u32,
    pub slot: u8,
    /// Why the old one was lost, unless it was outranked.
    pub loss: Option<Loss>,
    pub old: Option<hecs::Entity>,
    pub new: Option<hecs::Entity>,
}

impl Shift {
    pub fn clear(&mut self, number: usize, len: usize) {
        (self.number, self.len) = (number, len);
        self.scans.clear();
        self.tasks.clear();
        self.outlooks.clear();
        self.bidders.clear();
        self.faults.clear();
        self.changes.clear();
        self.tally = Tally::default();
    }
}

/// Finds a task among all shifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handle(u32);

impl Handle {
    const PER_SHIFT: usize = Run::MOST * Selector::MAX_SLOTS;

    #[inline(always)]
    pub fn new(shift: usize, task: usize) -> Self {
        Self((shift * Self::PER_SHIFT + task) as u32)
    }

    #[inline(always)]
    pub fn shift(self) -> usize {
        self.0 as usize / Self::PER_SHIFT
    }

    #[inline(always)]
    pub fn task(self) -> usize {
        self.0 as usize % Self::PER_SHIFT
    }

    #[inline(always)]
    pub fn prefetch(self, shifts: &[Shift]) {
        let task = self.of(shifts).1;
        prefetch(std::slice::from_ref(&task.row), 0);
        prefetch(&task.decision.0, 0);
    }

    #[inline(always)]
    pub fn of(self, shifts: &[Shift]) -> (&Shift, &Task) {
        let shift = &shifts[self.shift()];
        (shift, &shift.tasks[self.task()])
    }
}

impl Task {
    #[inline(always)]
    pub fn plan<'a>(&self, stage: &Stage<'a>) -> &'a Plan {
        &stage.rulebook.profiles[self.plan as usize].plan
    }

    #[inline(always)]
    pub fn seeker<'a>(
        &self,
        stage: &'a Stage<'a>,
        meter: &'a Meter,
        outlook: Option<&'a Outlook>,
    ) -> Seeker<'a> {
        let unit = stage.scene.crowd.table.unit(self.row);
        let seeker = Seeker::new(&stage.scene, meter, self.plan(stage), outlook, unit, self.row);
        Seeker { attacker: self.attacker, only_attacker: self.only_attacker, ..seeker }
    }

    /// The search for whatever may take over from `held`.
    #[inline(always)]
    pub fn job<'a>(
        &self,
        stage: &'a Stage<'a>,
        meter: &'a Meter,
        outlooks: &'a [Outlook],
        held: Choice,
    ) -> Job<'a> {
        let seeker = self.seeker(stage, meter, self.outlook.map(|at| &outlooks[usize::from(at.get()) - 1]));
        Job { seeker, floor: self.floor(stage, held), held: held.row }
    }

    /// The rank that a challenger must beat.
    #[inline(always)]
    pub fn floor(&self, stage: &Stage<'_>, held: Choice) -> Rank {
        match self.due {
            _ if held.row == NONE => Rank::NOTHING,
            Due::Pick => Rank { choice: held, tiebreak: stage.scene.crowd.table.tiebreak(held.row) },
            Due::ScanForClass => Rank::bar(held.class, 2.0),
            _ => Rank::bar(held.class, held.score + self.plan(stage).switch_margin),
        }
    }
}
