//! The checks of a cast that no effect can change, so that a batch can run them ahead and in parallel.

use hecs::{Entity, World};

use super::Context;
use super::access::WORTH_HOLDING;
use super::block::Block;
use super::book::AbilityBook;
use super::cast::Cast;
use super::components::Trigger;
use super::facts::{Facts, Subject};
use super::report::Cause;
use super::rule::Rule;
use super::vetoes::Gates;
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::rules::gate::{Participant, Reason};
use crate::rules::relation::Side;
use crate::select::selector::Selector;
use crate::world::components::Pose;
use crate::world::view::View;

/// The casts that one thread surveys at a time.
const CHUNK: usize = 1024;

/// What was found ahead. [`judge`](super::judge) decides whether any of it is the first rejection.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// The ability's place in the book, or `u32::MAX` if it has none.
    rule: u32,
    pub source: Option<Cause>,
    pub target: Option<Cause>,
    pub side: Side,
    /// The slot that fires.
    pub slot: Option<u8>,
    /// Whether it runs code of the game's that may read anything, or may add a component.
    pub needs_world: bool,
    /// The first of the library's own policies to say no.
    pub refusal: Option<(u8, Reason)>,
    pub distance: Option<f32>,
}

impl Survey {
    const SOURCE_GONE: Self = Self {
        rule: u32::MAX,
        source: Some(Cause::Gone),
        target: None,
        side: Side::TEAMLESS,
        slot: None,
        needs_world: false,
        refusal: None,
        distance: None,
    };

    #[inline(always)]
    pub fn rule<'a>(&self, book: &'a AbilityBook) -> Option<&'a Rule> {
        let index = self.rule as usize;
        (index < book.rules.len()).then(|| &*book.rules[index])
    }
}

/// Reads the world for surveys. It holds shared borrows only.
pub(super) struct Surveyor<'a> {
    pub context: Context<'a>,
    pub view: View<'a>,
    pub facts: Facts<'a>,
}

impl<'a> Surveyor<'a> {
    /// For one cast.
    pub fn loose(context: Context<'a>, world: &'a World) -> Self {
        Self::new(context, world, 1)
    }

    pub fn new(context: Context<'a>, world: &'a World, casts: usize) -> Self {
        let view = View::new(world, context.setup, context.frame);
        Self { context, view, facts: Facts::new(world, casts >= WORTH_HOLDING) }
    }

    pub fn survey(&self, cast: &Cast) -> Survey {
        let poses = [cast.source, cast.target].map(|entity| self.view.pose(entity));
        self.survey_at(cast, poses.each_ref())
    }

    /// Leaves one survey for each cast.
    pub fn survey_all(&self, casts: &[Cast], surveys: &mut Vec<Survey>) {
        // The old surveys are only overwritten, which spares a pass over them.
        surveys.resize(casts.len(), Survey::SOURCE_GONE);
        if casts.len() < WORTH_HOLDING {
            return surveys.iter_mut().zip(casts).for_each(|(survey, cast)| *survey = self.survey(cast));
        }
        let reader = self.context.setup.adapters.pose.reader(self.view.world);
        Workers::for_items(casts.len()).for_chunks(surveys, CHUNK, |first, surveys| {
            for (surveys, first) in surveys.chunks_mut(Block::SIZE).zip((first..).step_by(Block::SIZE)) {
                let casts = &casts[first..];
                let next = Block::first_of(&casts[surveys.len()..]);
                reader.prefetch(next.everyone());
                self.facts.prefetch(&next);
                let mut poses = [None; 2 * Block::SIZE];
                reader.gather(Block::first_of(&casts[..surveys.len()]).everyone(), &mut poses);
                self.survey_block(casts, &poses, surveys);
            }
        });
    }

    /// Surveys as many of the leading casts as there are `surveys`. `poses` are of the sources, and then the targets.
    #[inline(never)]
    fn survey_block(&self, casts: &[Cast], poses: &[Option<Pose>], surveys: &mut [Survey]) {
        let (from, to) = poses.split_at(surveys.len());
        for (index, ((survey, cast), (from, to))) in
            surveys.iter_mut().zip(casts).zip(from.iter().zip(to)).enumerate()
        {
            prefetch(casts, index + 3 * Block::SIZE);
            *survey = self.survey_at(cast, [from, to]);
        }
    }

    /// `None` if the entity does not exist.
    #[inline(always)]
    pub fn subject<'s>(&'s self, entity: Entity, pose: &'s Option<Pose>) -> Option<Subject<'s>> {
        if pose.is_none() && !self.view.contains(entity) {
            return None;
        }
        Some(Subject { facts: &self.facts, entity, team: self.facts.teams.get(entity), pose })
    }

    #[inline(always)]
    fn survey_at(&self, cast: &Cast, [from, to]: [&Option<Pose>; 2]) -> Survey {
        let Some(source) = self.subject(cast.source, from) else { return Survey::SOURCE_GONE };
        let book = self.context.book;
        let rule = book.rules.index_of(cast.ability.0).map_or(u32::MAX, |index| index as u32);
        let mut survey = Survey { rule, side: source.side(), ..Survey::SOURCE_GONE };
        let rule = survey.rule(book);
        (survey.slot, survey.source) = match self.firing_slot(cast, rule) {
            Ok(slot) => (slot, (!source.is_valid()).then_some(Cause::BadData)),
            Err(cause) => (None, Some(cause)),
        };
        let Some(target) =
            self.subject(cast.target, to).filter(|_| self.facts.is_seen(cast.target, survey.side))
        else {
            return Survey { target: Some(Cause::Gone), ..survey };
        };
        survey.target = (!target.is_valid()).then_some(Cause::BadData);
        let (Some(rule), None, None) = (rule, survey.source, survey.target) else { return survey };
        survey.needs_world = self.context.has_live_gate(rule)
            || rule.has_custom_attribute
            || (rule.source.gains_tags && !self.facts.tags.has(cast.source))
            || (rule.target.gains_tags && !self.facts.tags.has(cast.target));
        let gates = Gates { entries: &rule.gates, live: false };
        if let Some((index, refusal)) = self.first_refusal(survey.slot, source, target, gates) {
            (survey.refusal, survey.distance) = (Some((index as u8, refusal.reason)), refusal.distance);
        }
        survey
    }

    /// The slot that the cast names, or else the first that fires its ability or picks by it.
    #[inline(always)]
    fn firing_slot(&self, cast: &Cast, rule: Option<&Rule>) -> Result<Option<u8>, Cause> {
        let found =
            self.facts.selectors.read(cast.source, move |selector| self.slot_of(selector, cast, rule));
        found.unwrap_or(if cast.slot.is_some() { Err(Cause::NoSuchSlot) } else { Ok(None) })
    }

    #[inline]
    fn slot_of(&self, selector: &Selector, cast: &Cast, rule: Option<&Rule>) -> Result<Option<u8>, Cause> {
        let Some(number) = cast.slot.or_else(|| self.default_slot(cast, rule?, selector)) else {
            return Ok(None);
        };
        let slot = selector.slot(number.into()).ok_or(Cause::NoSuchSlot)?;
        if slot.outlook().is_none_or(|outlook| outlook.is_valid()) {
            Ok(Some(number))
        } else {
            Err(Cause::BadData)
        }
    }

    fn default_slot(&self, cast: &Cast, rule: &Rule, selector: &Selector) -> Option<u8> {
        let first_among = |triggers: &[Trigger]| {
            let found = (0..u8::MAX).zip(selector.slots()).find(|(number, slot)| {
                triggers.iter().any(|trigger| (trigger.slot, trigger.ability) == (*number, cast.ability))
                    || self.context.ability_of(slot) == Some(&rule.name)
            });
            found.map(|(number, _)| number)
        };
        self.facts
            .auto_fire
            .read(cast.source, |auto_fire| first_among(&auto_fire.0))
            .unwrap_or_else(|| first_among(&[]))
    }
}
