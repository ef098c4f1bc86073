//! One slot's work in one update, between reading its component and writing it back.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use super::report::{Event, Fault, Loss};
use super::selector::Selector;
use super::snapshot::{Run, Snapshot};
use crate::base::clock::Time;
use crate::rules::outlook::Outlook;
use crate::rules::plan::Plan;
use crate::rules::rulebook::Rulebook;
use crate::search::nearby::Job;
use crate::search::rank::{Choice, Class, Rank};
use crate::search::scene::{Meter, Scene, Tally};
use crate::search::seeker::Seeker;
use crate::search::table::NONE;

/// What the stages of an update read.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub scene: Scene<'a>,
    pub snapshot: &'a Snapshot,
    pub rulebook: &'a Rulebook,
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

/// Where a slot stands in the contest over claims.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bid {
    /// It holds a valid claim, and keeps it.
    Holder,
    Bidder,
    /// Its claim has just expired, so it goes last.
    Expired,
    /// It aims when all have claimed, and claims nothing.
    Reloading,
    /// It takes no part.
    None,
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
    pub fn new(decision: Decision) -> Self {
        Self(Self::words(decision).map(AtomicU32::new))
    }

    #[inline(always)]
    fn words(Decision { choice, claim }: Decision) -> [u32; 4] {
        choice.map_or([NONE, 0, 0, 0], |Choice { row, class, aim, score, distance }| {
            [row, u32::from_le_bytes([class.0, aim, claim as u8, 0]), score.to_bits(), distance.to_bits()]
        })
    }

    #[inline(always)]
    pub fn set(&self, decision: Decision) {
        self.0.iter().zip(Self::words(decision)).for_each(|(cell, word)| cell.store(word, Relaxed));
    }

    #[inline(always)]
    pub fn get(&self) -> Decision {
        let [row, small, score, distance] = std::array::from_fn(|at| self.0[at].load(Relaxed));
        let [class, aim, claim, _] = small.to_le_bytes();
        let (score, distance) = (f32::from_bits(score), f32::from_bits(distance));
        Decision {
            choice: (row != NONE).then_some(Choice { row, class: Class(class), aim, score, distance }),
            claim: [Claim::None, Claim::Kept, Claim::Made, Claim::None][usize::from(claim) % 4],
        }
    }
}

/// A task that takes part in a contest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entrant {
    pub handle: Handle,
    pub bid: Bid,
    /// It already piles on a saturated target, and looks for a free one only when it scans.
    pub piling: bool,
    pub amount: f32,
}

/// The tasks of one [`Run`], and what they give rise to.
#[derive(Debug, Default)]
pub(crate) struct Shift {
    /// By row, then by slot.
    pub tasks: Vec<Task>,
    pub outlooks: Vec<Outlook>,
    pub entrants: Vec<Entrant>,
    pub faults: Vec<(u32, Fault)>,
    pub events: Vec<Event>,
    pub len: usize,
    pub tally: Tally,
}

/// Finds a task among all shifts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handle(u32);

impl Handle {
    pub const NONE: Self = Self(NONE);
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
        shift: &'a Shift,
        held: Option<Choice>,
    ) -> Job<'a> {
        let seeker =
            self.seeker(stage, meter, self.outlook.map(|at| &shift.outlooks[usize::from(at.get()) - 1]));
        let floor = held.map_or(Rank::NOTHING, |choice| self.floor(stage, choice));
        Job { seeker, floor, held: held.map_or(NONE, |choice| choice.row) }
    }

    /// The rank that a challenger must beat.
    #[inline(always)]
    pub fn floor(&self, stage: &Stage<'_>, held: Choice) -> Rank {
        match self.due {
            Due::Pick => {
                Rank { choice: held, tiebreak: stage.scene.crowd.table.rows[held.row as usize].tiebreak() }
            }
            Due::ScanForClass => Rank::bar(held.class, 2.0),
            _ => Rank::bar(held.class, held.score + self.plan(stage).switch_margin),
        }
    }
}
