//! Explains a slot or a query.

use hecs::Entity;

use super::appraise::Appraiser;
use super::explanation::{Explanation, Mistake};
use super::holding::PassedOver;
use super::ruled_out::{Check, RuledOut};
use super::saturation::Saturation;
use crate::base::clock::Time;
use crate::query::finder::Finder;
use crate::query::request::{QuerySource, TargetQuery};
use crate::rules::profile::{Profile, ProfileId};
use crate::scoring::seeker::Seeker;
use crate::scoring::work::WorkCounter;
use crate::select::context::Context;
use crate::select::host::WorldHost;
use crate::select::in_flight::InFlight;
use crate::select::report::{Event, Fault};
use crate::select::selector::Selector;
use crate::select::slot::Slot;
use crate::select::task::apply_slot;
use crate::world::view::{Frame, View};

/// What explaining and drawing read.
#[derive(Clone, Copy)]
pub(crate) struct Inspector<'a> {
    pub finder: Finder<'a>,
    pub in_flight: &'a InFlight,
    pub events: &'a [Event],
    pub now: Time,
    pub frame: Frame<'a>,
}

/// A slot, set up as an update sets it up.
pub(super) struct Resumed<'a> {
    pub context: &'a Context<'a>,
    pub slot: &'a Slot,
    pub seeker: Seeker<'a>,
}

impl<'a> Inspector<'a> {
    pub fn explain_slot(&self, entity: Entity, index: usize) -> Explanation {
        let mut explanation = Explanation::default();
        let outcome = self.resume(entity, index, |Resumed { context, slot, seeker }| {
            let held = slot.target.and_then(|target| context.snapshot.row_of(target));
            let side = seeker.side;
            let saturation =
                seeker.plan.claims.map(|claims| Saturation::new(self, (entity, index), slot, side, claims));
            let appraiser = Appraiser {
                inspector: self,
                seeker: &seeker,
                profile: self.profile(slot.profile),
                asker: Some(entity),
                held,
                saturation,
                exclusion: &|_| None,
            };
            let ranks = appraiser.fill(&mut explanation);
            (explanation.target, explanation.can_hit) = (slot.target, slot.can_hit());
            if explanation.target != explanation.best {
                let held = ranks.iter().copied().find(|rank| held == Some(rank.row));
                explanation.passed_over =
                    Some(PassedOver::of(context, seeker.plan, slot, held, ranks.first().copied()));
            }
        });
        explanation.mistakes.extend(outcome.err());
        explanation.profile = self.profile_name(self.slot(entity, index).ok().map(|(slot, _)| slot.profile));
        explanation
    }

    pub fn explain_query(&self, query: &TargetQuery<'_>) -> Explanation {
        let mut explanation = Explanation::default();
        let outcome = self.appraise_query(query, &mut explanation);
        explanation.mistakes.extend(outcome.err());
        explanation
    }

    fn appraise_query(&self, query: &TargetQuery<'_>, explanation: &mut Explanation) -> Result<(), Mistake> {
        let (profile, asker) = match query.source {
            QuerySource::Point(profile, _) => (profile, None),
            QuerySource::Entity(profile, entity) => (profile, Some(entity)),
            QuerySource::Slot(entity, index) => (self.slot(entity, index)?.0.profile, Some(entity)),
        };
        explanation.profile = self.profile_name(Some(profile));
        asker.map_or(Ok(()), |entity| self.check_placed(entity))?;
        self.finder.rulebook.plan(profile).ok_or(Mistake::Skipped(Fault::UnknownProfile))?;
        let exclusion = |row| {
            self.finder.excludes(query, row).then(|| {
                if self.finder.world.contains(self.finder.snapshot.entity(row)) {
                    RuledOut::by(Check::Excluded, "the query names it")
                } else {
                    RuledOut::by(Check::Snapshot, "it was despawned since the last update")
                }
            })
        };
        let appraise = |seeker: Seeker<'_>| {
            let (profile, exclusion) = (self.profile(profile), &exclusion);
            Appraiser {
                inspector: self,
                seeker: &seeker,
                profile,
                asker,
                held: None,
                saturation: None,
                exclusion,
            }
            .fill(explanation);
        };
        self.finder.with_seeker(query, appraise).ok_or(Mistake::BadQuery)?;
        if let Some(found) = self.finder.best(query) {
            (explanation.target, explanation.can_hit) = (Some(found.entity), found.can_hit);
        }
        if self.finder.snapshot.entities.is_empty()
            && explanation
                .candidates
                .iter()
                .flat_map(|line| &line.rejected_by)
                .any(|why| why.check == Check::Snapshot)
        {
            explanation.mistakes = vec![Mistake::NotUpdated];
        }
        Ok(())
    }

    /// Calls `read` with a slot as it stands in the snapshot, or says why it cannot pick.
    pub(super) fn resume<T>(
        &self,
        entity: Entity,
        index: usize,
        read: impl FnOnce(Resumed<'_>) -> T,
    ) -> Result<T, Mistake> {
        let Finder { world, rulebook, snapshot, .. } = self.finder;
        let (slot, attacker) = self.slot(entity, index)?;
        self.check_placed(entity)?;
        let plan = rulebook.plan(slot.profile).ok_or(Mistake::Skipped(Fault::UnknownProfile))?;
        let row = snapshot.row_of(entity).ok_or(Mistake::NotUpdated)?;
        if !snapshot.crowd.table.rows[row as usize].is_active() {
            return Err(self.fault_of(row).map_or(Mistake::Dead, Mistake::Skipped));
        }

        let (host, counter) =
            (WorldHost { view: self.view(), snapshot, outsider: None }, WorkCounter::default());
        let (scene, now) = (host.scene(), self.now);
        let context = &Context { scene, world, snapshot, rulebook, before: now, now, brute_force: None };
        let mut seeker = Seeker::of_row(&scene, &counter, plan, row);
        apply_slot(context, &mut seeker, &slot, attacker);
        Ok(read(Resumed { context, slot: &slot, seeker }))
    }

    /// A copy of a sound slot, and its selector's last attacker.
    fn slot(&self, entity: Entity, index: usize) -> Result<(Slot, Option<Entity>), Mistake> {
        let unit = self.finder.world.entity(entity).map_err(|_| Mistake::NoEntity)?;
        let selector = unit.get::<&Selector>().ok_or(Mistake::NoSelector)?;
        let slot = selector.slot(index).ok_or(Mistake::NoSlot)?;
        let is_sound = slot.is_valid() && selector.slot(Selector::MAX_SLOTS).is_none();
        is_sound.then(|| (slot.clone(), selector.last_attacker())).ok_or(Mistake::Skipped(Fault::Slot))
    }

    fn check_placed(&self, entity: Entity) -> Result<(), Mistake> {
        self.finder.world.entity(entity).map_err(|_| Mistake::NoEntity)?;
        self.view().pose(entity).map(drop).ok_or(Mistake::Skipped(Fault::NoPose))
    }

    fn profile(&self, id: ProfileId) -> &'a Profile {
        &self.finder.rulebook.profiles.get(id.0).expect("its plan was found").profile
    }

    fn profile_name(&self, id: Option<ProfileId>) -> Option<String> {
        self.finder.rulebook.profiles.text_of(id?.0).map(str::to_owned)
    }

    /// What a row was set aside for.
    pub(super) fn fault_of(&self, row: u32) -> Option<Fault> {
        self.finder.snapshot.faults().find(|(at, _)| *at == row).map(|(_, fault)| *fault)
    }

    pub(super) fn view(&self) -> View<'a> {
        View::new(self.finder.world, self.finder.setup, self.frame)
    }
}
