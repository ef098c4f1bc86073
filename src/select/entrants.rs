//! Lists an update's bidders by [contest](super::contest), neighbours together.

use std::ops::Range;

use wide::f32x8;

use super::bidder::{Bidder, Source};
use super::in_flight::InFlight;
use super::task::{Shift, Stage, Task};
use crate::rules::claims::{Bid, ClaimKind, Claims};
use crate::rules::relation::Side;
use crate::search::lanes::{LANES, lanes};
use crate::search::pack::Badge;
use crate::search::settled::Offers;
use crate::search::table::{Duty, resize_snugly};

/// One team's contest over one kind of claim.
#[derive(Clone, Debug)]
pub(super) struct Contest {
    pub side: Side,
    pub kind: ClaimKind,
    /// The most slots that any profile in it gives a target.
    pub most_slots: f32,
    /// Whether all came from squads and hold no claim.
    pub is_all_fresh: bool,
    pub bidders: Range<usize>,
}

const KINDS: usize = 3;

#[inline(always)]
fn contest_number(side: Side, kind: ClaimKind) -> usize {
    side.index() * KINDS + kind as usize
}

#[derive(Debug, Default)]
pub(super) struct Entrants {
    pub bidders: Vec<Bidder>,
    /// By number; `None` for those that nobody enters.
    pub contests: Vec<Option<Contest>>,
    /// For each bidder with a task: its contest's number above its place, and where its shift has it.
    roll: Vec<(u64, u32, u32)>,
    /// The place and slot of each shot that has just expired.
    expired: Vec<(u32, u8)>,
}

impl Entrants {
    pub fn enrol(&mut self, stage: &Stage<'_>, shifts: &[Shift], offers: &[Offers]) {
        let crowd = stage.scene.crowd;
        self.contests.clear();
        self.contests.resize(Side::COUNT * KINDS, None);
        let mut count = |side, kind, amount: f32, bidders: usize| {
            let contest = self.contests[contest_number(side, kind)].get_or_insert(Contest {
                side,
                kind,
                most_slots: 0.0,
                is_all_fresh: true,
                bidders: 0..0,
            });
            (contest.most_slots, contest.bidders.end) =
                (contest.most_slots.max(amount), contest.bidders.end + bidders);
        };
        self.roll.clear();
        for (shift, number) in shifts.iter().zip(0..) {
            for (bidder, at) in shift.bidders.iter().zip(0..) {
                let side = crowd.table.rows[bidder.task(shifts).map_or(0, |task| task.row) as usize].side;
                count(side, bidder.kind, bidder.amount, 1);
                self.roll.push((
                    (contest_number(side, bidder.kind) as u64) << 32 | u64::from(bidder.place),
                    number,
                    at,
                ));
            }
        }
        for_each_alike(stage, offers, |_, side, claims, alike| {
            count(side, claims.kind, claims.amount, alike.count_ones() as usize)
        });

        let mut total = 0;
        for contest in self.contests.iter_mut().flatten() {
            (total, contest.bidders) = (total + contest.bidders.end, total..total);
        }
        resize_snugly(&mut self.bidders, total, Bidder::BLANK);
        let Self { bidders, contests, roll, .. } = self;

        roll.sort_unstable_by_key(|(order, ..)| *order);
        for &mut (order, shift, at) in roll {
            let contest = contests[(order >> 32) as usize].as_mut().expect("it was counted");
            bidders[contest.bidders.end] = shifts[shift as usize].bidders[at as usize];
            (contest.bidders.end, contest.is_all_fresh) = (contest.bidders.end + 1, false);
        }
        for_each_alike(stage, offers, |pack, side, claims, alike| {
            let (offers, crew) = (&offers[pack as usize], crowd.index.crew(pack));
            let contest = contests[contest_number(side, claims.kind)].as_mut().expect("it was counted");
            let first = contest.bidders.end;
            contest.bidders.end += alike.count_ones() as usize;
            for (lane, bidder) in lanes(alike).zip(&mut bidders[first..]) {
                let (place, duty) = (pack * LANES as u32 + lane as u32, crew.badges[lane].duty);
                *bidder = Bidder::of_offer(crowd, place, duty, claims, offers);
                contest.is_all_fresh &= duty.bid() != Bid::Holder;
            }
        });
    }

    /// Sends those whose shot has just expired to the back.
    pub fn heed_expired_shots(&mut self, stage: &Stage<'_>, shifts: &[Shift], in_flight: &InFlight) {
        let place_of = |entity| stage.scene.crowd.index.place_of(stage.row_of(Some(entity)));
        let expired = in_flight.shots().filter(|shot| stage.moment.now.has_reached(shot.expires));
        self.expired.clear();
        self.expired.extend(expired.map(|shot| (place_of(shot.shooter.entity), shot.shooter.slot)));
        self.expired.sort_unstable();
        for bidder in self.bidders.iter_mut().take_while(|_| !self.expired.is_empty()) {
            let first = self.expired.partition_point(|(place, _)| *place < bidder.place);
            let mut own = self.expired[first..].iter().take_while(|(place, _)| *place == bidder.place);
            if bidder.bid == Bid::Bidder && own.any(|(_, slot)| *slot == bidder.slot(shifts)) {
                bidder.bid = Bid::Expired;
            }
        }
    }
}

/// Visits, for each pack, each set of lanes with an offer that share a side and a plan.
#[inline(always)]
fn for_each_alike(stage: &Stage<'_>, offers: &[Offers], mut visit: impl FnMut(u32, Side, Claims, u8)) {
    for (offers, (crew, pack)) in offers.iter().zip(stage.scene.crowd.index.crews().iter().zip(0..)) {
        let mut left = offers.lanes;
        while let Some(badge) = lanes(left).next().map(|first| crew.badges[first]) {
            let alike = left
                & crew.lanes_like::<f32x8>(badge, Badge::SIDE)
                & crew.lanes_like::<f32x8>(badge, Badge::of_duty(Duty::PLAN));
            let claims = stage.rulebook.profiles[badge.duty.plan()].plan.claims;
            visit(pack, badge.side, claims.expect("only claimants get offers"), alike);
            left &= !alike;
        }
    }
}

impl Bidder {
    #[inline(always)]
    pub(super) fn task<'a>(&self, shifts: &'a [Shift]) -> Option<&'a Task> {
        match self.source {
            Source::Task(handle) => Some(handle.of(shifts).1),
            Source::Squad(..) => None,
        }
    }

    pub(super) fn slot(&self, shifts: &[Shift]) -> u8 {
        self.task(shifts).map_or(0, |task| task.slot)
    }
}
