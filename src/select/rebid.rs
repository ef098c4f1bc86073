//! The searches of a [contest](super::contest): by scouts for bidders from squads, and by the full rules for the rest.

use bytemuck::Zeroable;
use smallvec::SmallVec;

use super::bidder::{Bidder, Lot, Source};
use super::contest::{AHEAD, Arena, BATCH};
use super::scan::Scanner;
use super::task::Task;
use crate::search::lanes::LANES;
use crate::search::ledger::Ledger;
use crate::search::scene::{Meter, Tally};
use crate::search::scout::{Country, Find, PARTY, Quest, Scout};
use crate::search::table::Duty;

impl Arena<'_> {
    /// Replaces the choice of each bidder that `searches` with a challenger that takes over from it.
    pub(super) fn search_where(
        &self,
        bidders: &mut [Bidder],
        ledger: Option<&Ledger>,
        searches: impl Fn(&mut Bidder) -> bool + Sync,
    ) -> Tally {
        self.workers.sum_stretches(bidders, BATCH, &|bidders| self.search_among(bidders, ledger, &searches))
    }

    /// The same for up to a [`BATCH`].
    #[inline(always)]
    pub(super) fn search_among(
        &self,
        bidders: &mut [Bidder],
        ledger: Option<&Ledger>,
        searches: impl Fn(&mut Bidder) -> bool,
    ) -> Tally {
        const { assert!(BATCH <= 1 << u8::BITS) };
        let (mut due, mut count) = ([0; BATCH], 0);
        for (at, bidder) in bidders.iter_mut().enumerate() {
            due[count % BATCH] = at as u8;
            count += usize::from(searches(bidder));
        }
        if count == 0 { Tally::default() } else { self.search_each(bidders, &due[..count], ledger) }
    }

    fn search_each(&self, bidders: &mut [Bidder], due: &[u8], ledger: Option<&Ledger>) -> Tally {
        let (meter, mut scout) = (Meter::default(), Scout::zeroed());
        let (crowd, country) =
            (self.stage.scene.crowd, Country { scene: &self.stage.scene, meter: &meter, ledger });
        let mut scanner = None;
        let (mut party, mut quests) = ([0; PARTY], SmallVec::<[Quest<'_>; PARTY]>::new());
        let choose = |bidder: &mut Bidder, choice| bidder.lot = Lot::of(crowd, choice, bidder.kind);
        let mut send = |bidders: &mut [Bidder], party: &[usize], quests: &[_]| {
            scout.search_together(country, quests, |at, best| {
                self.take_report(country, &mut bidders[party[at]], quests[at].floor, best)
            });
        };
        for (step, at) in due.iter().copied().map(usize::from).enumerate() {
            due.get(step + AHEAD).inspect(|later| self.prefetch(&bidders[usize::from(**later)]));
            let Bidder { source, lot, place, .. } = bidders[at];
            match source {
                Source::Task(_) if self.stage.scene.brute_force.is_some() => {
                    self.search_by_task(country, &mut bidders[at])
                }
                Source::Task(handle) => {
                    let (shift, task) = handle.of(self.shifts);
                    let scanner = scanner.get_or_insert_with(|| Scanner::new(self.stage, &meter, ledger));
                    scanner.push(shift, task, lot.choice(crowd), place, at, &mut |at, choice| {
                        choose(&mut bidders[at], choice)
                    });
                }
                Source::Squad(duty, _) => {
                    let quest = self.quest(&bidders[at], duty);
                    if quests.len() == PARTY
                        || quests.first().is_some_and(|first| !quest.can_join(first, crowd))
                    {
                        send(bidders, &party, &quests);
                        quests.clear();
                    }
                    party[quests.len()] = at;
                    quests.push(quest);
                }
            }
        }
        send(bidders, &party, &quests);
        scanner
            .iter_mut()
            .for_each(|scanner| scanner.flush(&mut |at, choice| choose(&mut bidders[at], choice)));
        meter.tally()
    }

    #[inline(always)]
    fn prefetch(&self, bidder: &Bidder) {
        self.stage.scene.crowd.index.prefetch_seekers(bidder.place / LANES as u32);
        if let Source::Task(handle) = bidder.source {
            handle.prefetch(self.shifts);
        }
    }

    #[inline(always)]
    fn quest(&self, bidder: &Bidder, duty: Duty) -> Quest<'_> {
        let (plan, lot) = (&self.stage.rulebook.profiles[duty.plan()].plan, &bidder.lot);
        let floor =
            Find::bar(lot.need.place, if lot.is_some() { lot.score + plan.switch_margin } else { -1.0 });
        Quest { plan, place: bidder.place, floor }
    }

    #[inline(always)]
    fn take_report(&self, country: Country<'_>, bidder: &mut Bidder, floor: Find, best: Option<Find>) {
        match best {
            Some(best) if best == floor => {}
            Some(best) => bidder.lot = Lot::found(country.scene.crowd, best, bidder.kind),
            None => self.search_by_task(country, bidder),
        }
    }

    pub(super) fn search_alone(&self, country: Country<'_>, bidder: &mut Bidder, scout: &mut Scout) {
        let Source::Squad(duty, _) = bidder.source else { return self.search_by_task(country, bidder) };
        let quest = self.quest(bidder, duty);
        self.take_report(country, bidder, quest.floor, scout.search(country, quest));
    }

    /// By the full rules.
    fn search_by_task(&self, Country { meter, ledger, .. }: Country<'_>, bidder: &mut Bidder) {
        let (stage, crowd) = (self.stage, self.stage.scene.crowd);
        let held = bidder.lot.choice(crowd);
        let job = match bidder.source {
            Source::Task(handle) => {
                let (shift, task) = handle.of(self.shifts);
                task.job(stage, meter, &shift.outlooks, held)
            }
            Source::Squad(..) => {
                Task::plain(&crowd.table, crowd.index.row_at(bidder.place)).job(stage, meter, &[], held)
            }
        };
        job.challenger(ledger, None).inspect(|choice| bidder.lot = Lot::of(crowd, *choice, bidder.kind));
    }
}
