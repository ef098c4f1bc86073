use hecs::Entity;

use super::appraise::Appraiser;
use super::explanation::{Explanation, Mistake};
use super::holding::PassedOver;
use super::inspector::Inspector;
use super::ruled_out::Check;
use super::saturation::Saturation;
use crate::query::{QuerySource, TargetQuery};
use crate::rules::{Profile, ProfileId};
use crate::scoring::Seeker;
use crate::select::Fault;

impl<'a> Inspector<'a> {
    pub fn explain_slot(&self, entity: Entity, index: usize) -> Explanation {
        let mut explanation = Explanation::default();
        let outcome = self.resume(entity, index, |slot, seeker| {
            let held = slot.target.and_then(|target| self.finder.snapshot.row_of(target));
            let appraiser = Appraiser {
                inspector: self,
                seeker,
                profile: self.profile(slot.profile),
                asker: Some(entity),
                held,
                saturation: Saturation::of(self, (entity, index), slot, seeker),
                query: None,
            };
            let ranks = appraiser.fill(&mut explanation);
            (explanation.target, explanation.can_hit) = (slot.target, slot.can_hit());
            explanation.why_not = slot.why_not();
            explanation.waiting_order = slot.order().filter(|order| slot.target != Some(*order));
            if explanation.target != explanation.best {
                let held = ranks.iter().copied().find(|rank| held == Some(rank.row));
                explanation.passed_over =
                    Some(PassedOver::of(seeker, slot, self.now, held, ranks.first().copied()));
            }
        });
        explanation.mistakes.extend(outcome.err());
        explanation.profile =
            self.slot(entity, index).ok().and_then(|(slot, _)| self.profile_name(slot.profile));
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
        explanation.profile = self.profile_name(profile);
        asker.map_or(Ok(()), |entity| self.check_placed(entity))?;
        self.finder.rulebook.plan(profile).ok_or(Mistake::Skipped(Fault::UnknownProfile))?;
        let appraise = |seeker: Seeker<'_>| {
            let (seeker, profile, query) = (&seeker, self.profile(profile), Some(query));
            Appraiser { inspector: self, seeker, profile, asker, held: None, saturation: None, query }
                .fill(explanation);
        };
        self.finder.with_seeker(query, appraise).ok_or(Mistake::BadQuery)?;
        if let Some(found) = self.finder.best(query) {
            (explanation.target, explanation.can_hit) = (Some(found.entity), found.can_hit);
        }
        let mut rejections = explanation.candidates.iter().flat_map(|line| &line.rejected_by);
        if self.finder.snapshot.entities.is_empty() && rejections.any(|why| why.check == Check::Snapshot) {
            explanation.mistakes = vec![Mistake::NotUpdated];
        }
        Ok(())
    }

    fn profile(&self, id: ProfileId) -> &'a Profile {
        &self.finder.rulebook.profiles.get(id.0).expect("its plan was found").profile
    }

    fn profile_name(&self, id: ProfileId) -> Option<String> {
        self.finder.rulebook.profiles.text_of(id.0).map(str::to_owned)
    }
}
