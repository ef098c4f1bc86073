//! The checks of a cast that no effect can change, so that a batch can run them ahead and in parallel.

use glam::Vec3;
use hecs::{QueryOne, ViewBorrow, World};

use super::Context;
use super::cast::{Block, Cast};
use super::components::AutoFire;
use super::report::{Cause, Rejection};
use super::rule::Rule;
use crate::rules::gate::{Gate, Party, RangeOverride, Reason, Refusal};
use crate::rules::relation::{Side, Team};
use crate::select::selector::Selector;
use crate::space::aim::AimPoints;
use crate::space::range::Body;
use crate::world::adapters::Reader;
use crate::world::components::{ActorPosition, Eyes, Key, Pose, SeenBy, Tags};
use crate::world::setup::Between;
use crate::world::view::View;

/// What was found ahead. [`judge`](super::judge) decides whether any of it is the first rejection.
#[derive(Clone, Copy)]
pub(super) struct Survey {
    /// The ability's place in the book.
    pub rule: Option<u32>,
    pub source: Option<Cause>,
    pub target: Option<Cause>,
    pub side: Side,
    /// The slot that fires.
    pub slot: Option<u8>,
    /// Whether it runs code of the game's that may read anything, or may add a component.
    pub needs_world: bool,
    /// The first of the library's own policies to say no.
    refusal: Option<(u8, Reason)>,
    distance: Option<f32>,
}

impl Survey {
    pub const SOURCE_GONE: Self = Self {
        rule: None,
        source: Some(Cause::Gone),
        target: None,
        side: Side::TEAMLESS,
        slot: None,
        needs_world: false,
        refusal: None,
        distance: None,
    };
}

/// Declares [`Facts`], and the query that fills it.
macro_rules! facts {
    ($($field:ident: $component:ty,)+) => {
        /// The components of a source or a target that a survey reads.
        struct Facts<'a> {
            $($field: Option<&'a $component>,)+
        }

        type FactQuery<'a> = ($(Option<&'a $component>,)+);

        impl<'a> From<FactQuery<'a>> for Facts<'a> {
            #[inline]
            fn from(($($field,)+): FactQuery<'a>) -> Self {
                Self { $($field,)+ }
            }
        }
    };
}

facts! {
    key: Key,
    team: Team,
    seen_by: SeenBy,
    actor: ActorPosition,
    body: Body,
    eyes: Eyes,
    aims: AimPoints,
    selector: Selector,
    auto_fire: AutoFire,
    tags: Tags,
}

impl<'a> Facts<'a> {
    #[inline]
    fn side(&self) -> Side {
        Side::of(self.team.copied())
    }

    #[inline(always)]
    fn is_valid(&self) -> bool {
        self.team.is_none_or(|team| team.is_valid())
            && self.body.is_none_or(Body::is_valid)
            && self.eyes.is_none_or(|eyes| eyes.0.is_finite())
            && self.aims.is_none_or(AimPoints::is_valid)
    }

    #[inline]
    fn is_seen_by(&self, side: Side) -> bool {
        self.seen_by.is_none_or(|seen_by| side.sees(seen_by.0))
    }

    #[inline(always)]
    fn party(&self, pose: Option<&Pose>) -> Party<'a> {
        Party {
            position: pose.map(|pose| pose.position),
            actor: self.actor.map(|actor| actor.0),
            facing: pose.map_or(Vec3::X, |pose| pose.facing),
            eye_offset: self.eyes.map_or(Vec3::ZERO, |eyes| eyes.0),
            aims: self.aims.map(AimPoints::as_aims).unwrap_or_default(),
            body: self.body.copied().unwrap_or(Body::POINT),
            side: self.side(),
            ranges: RangeOverride::default(),
        }
    }
}

/// Of the source and the target.
type Poses<'a> = [&'a Option<Pose>; 2];

/// Reads the world for surveys. It holds shared borrows only.
pub(super) struct Surveyor<'a> {
    context: Context<'a>,
    view: View<'a>,
    held: Option<(ViewBorrow<'a, FactQuery<'static>>, Reader<'a, Pose>)>,
}

impl<'a> Surveyor<'a> {
    /// For a few casts: it borrows for each read, and allocates nothing.
    pub fn loose(context: Context<'a>, world: &'a World) -> Self {
        Self { context, view: View::new(world, context.setup, context.frame), held: None }
    }

    /// For many casts: it borrows once.
    pub fn held(context: Context<'a>, world: &'a World) -> Self {
        Self {
            held: Some((world.view(), context.setup.adapters.pose.reader(world))),
            ..Self::loose(context, world)
        }
    }

    pub fn survey(&self, cast: &Cast) -> Survey {
        let poses = self.poses(cast);
        self.survey_at(cast, poses.each_ref()).0
    }

    /// Surveys up to a [`Block`] of casts. `found` gets each one's place, survey and source's key.
    #[inline]
    pub fn survey_block(&self, casts: &[Cast], mut found: impl FnMut(usize, Survey, u64)) {
        let (block, mut poses) = (Block::of(casts.iter()), [None; 2 * Block::SIZE]);
        match &self.held {
            Some((_, reader)) => reader.gather(block.everyone(), &mut poses),
            None => {
                block.everyone().iter().zip(&mut poses).for_each(|(unit, pose)| *pose = self.view.pose(*unit))
            }
        }
        for (index, cast) in casts.iter().enumerate() {
            let (survey, key) = self.survey_at(cast, [&poses[index], &poses[casts.len() + index]]);
            found(index, survey, key);
        }
    }

    /// The survey, and the source's key; the highest if it is gone.
    #[inline(always)]
    fn survey_at(&self, cast: &Cast, poses: Poses<'_>) -> (Survey, u64) {
        let mut queries = None;
        let [source, target] = self.facts(cast, &mut queries);
        let Some(source) = source else { return (Survey::SOURCE_GONE, u64::MAX) };
        (
            self.survey_pair(cast, &source, target.as_ref(), poses),
            Key::or_id(source.key.copied(), cast.source),
        )
    }

    /// The target's key; the highest if it is gone or hidden.
    pub fn target_key(&self, cast: &Cast, survey: &Survey) -> u64 {
        let mut queries = None;
        let [_, target] = self.facts(cast, &mut queries);
        let seen = target.filter(|target| target.is_seen_by(survey.side));
        seen.map_or(u64::MAX, |target| Key::or_id(target.key.copied(), cast.target))
    }

    /// Of the source and the target. A loose surveyor keeps its borrows in `queries`.
    #[inline(always)]
    fn facts<'q>(
        &'q self,
        cast: &Cast,
        queries: &'q mut Option<[QueryOne<'a, FactQuery<'static>>; 2]>,
    ) -> [Option<Facts<'q>>; 2] {
        let world = self.view.world;
        let Some((facts, _)) = &self.held else {
            let queries = queries.insert([cast.source, cast.target].map(|entity| world.query_one(entity)));
            return queries.each_mut().map(|query| query.get().ok().map(Facts::from));
        };
        // A view alone would take a handle that is yet to be given out for an entity without components.
        let [source, target] = [world.contains(cast.source), world.contains(cast.target)];
        [
            if source { facts.get(cast.source).map(Facts::from) } else { None },
            if target { facts.get(cast.target).map(Facts::from) } else { None },
        ]
    }

    fn poses(&self, cast: &Cast) -> [Option<Pose>; 2] {
        [cast.source, cast.target].map(|entity| self.view.pose(entity))
    }

    #[inline(always)]
    fn survey_pair(
        &self,
        cast: &Cast,
        source: &Facts<'_>,
        target: Option<&Facts<'_>>,
        poses: Poses<'_>,
    ) -> Survey {
        let rules = &self.context.book.rules;
        let index = rules.index_of(cast.ability.0);
        let rule = index.map(|index| &*rules[index]);
        let mut survey =
            Survey { rule: index.map(|index| index as u32), side: source.side(), ..Survey::SOURCE_GONE };
        (survey.slot, survey.source) = match self.firing_slot(cast, rule, source) {
            Ok(slot) => (slot, (!source.is_valid()).then_some(Cause::BadData)),
            Err(cause) => (None, Some(cause)),
        };
        let target = target.filter(|target| target.is_seen_by(survey.side));
        survey.target =
            target.map_or(Some(Cause::Gone), |target| (!target.is_valid()).then_some(Cause::BadData));
        let (Some(rule), Some(target), None, None) = (rule, target, survey.source, survey.target) else {
            return survey;
        };
        survey.needs_world = self.context.has_live_gate(rule)
            || rule.has_custom_attribute
            || (rule.source.gains_tags && source.tags.is_none())
            || (rule.target.gains_tags && target.tags.is_none());
        let gates = rule.gates.iter().map(|entry| &entry.1).enumerate();
        let fixed = gates.filter(|(_, gate)| !self.context.is_live(gate));
        if let Some((index, refusal)) = self.first_refusal(cast, survey.slot, [source, target], poses, fixed)
        {
            (survey.refusal, survey.distance) = (Some((index as u8, refusal.reason)), refusal.distance);
        }
        survey
    }

    /// The slot that the cast names, or else the first that fires its ability or picks by it.
    #[inline]
    fn firing_slot(&self, cast: &Cast, rule: Option<&Rule>, source: &Facts<'_>) -> Result<Option<u8>, Cause> {
        let Some(selector) = source.selector else {
            return cast.slot.map_or(Ok(None), |_| Err(Cause::NoSuchSlot));
        };
        let by_default = || {
            let triggers = source.auto_fire.map_or(&[][..], |auto_fire| &auto_fire.0);
            let name = &rule?.name;
            let mut slots = (0..u8::MAX).zip(selector.slots());
            let found = slots.find(|(number, slot)| {
                triggers.iter().any(|trigger| (trigger.slot, trigger.ability) == (*number, cast.ability))
                    || self.context.ability_of(slot) == Some(name)
            });
            found.map(|(number, _)| number)
        };
        let Some(number) = cast.slot.or_else(by_default) else { return Ok(None) };
        let slot = selector.slot(number.into()).ok_or(Cause::NoSuchSlot)?;
        if slot.outlook().is_none_or(|outlook| outlook.is_valid()) {
            Ok(Some(number))
        } else {
            Err(Cause::BadData)
        }
    }

    #[inline(always)]
    fn first_refusal<'g>(
        &self,
        cast: &Cast,
        slot: Option<u8>,
        [source, target]: [&Facts<'_>; 2],
        poses: Poses<'_>,
        gates: impl Iterator<Item = (usize, &'g Gate)>,
    ) -> Option<(usize, Refusal)> {
        let Context { setup, rulebook, .. } = self.context;
        let mut from = source.party(poses[0].as_ref());
        if let Some(slot) = slot.and_then(|slot| source.selector?.slot(slot.into()))
            && let Some(outlook) = slot.outlook()
        {
            let ranges = rulebook.plan(slot.profile).map(|plan| outlook.weapon_ranges(plan));
            from = from.armed(setup.up, outlook.mount.as_ref(), ranges.unwrap_or_default());
        }
        let to = target.party(poses[1].as_ref());
        let host = Between { view: &self.view, source: Some(cast.source), target: Some(cast.target) };
        for (index, gate) in gates {
            if let Err(refusal) = gate.check(&from, &to, &setup.diplomacy, &host) {
                return Some((index, refusal));
            }
        }
        None
    }
}

impl Survey {
    /// The first policy to say no. Those that run the game's code are asked now, up to the survey's refusal.
    #[inline(always)]
    pub fn rejection(
        &self,
        context: &Context<'_>,
        world: &World,
        cast: &Cast,
        rule: &Rule,
    ) -> Option<Rejection> {
        let live =
            context.has_live_gate(rule).then(|| self.live_refusal(context, world, cast, rule)).flatten();
        let (index, refusal) = live.or_else(|| {
            let (index, reason) = self.refusal?;
            Some((index.into(), Refusal { distance: self.distance, ..reason.into() }))
        })?;
        Some(Rejection::new(&rule.gates[index].0, refusal))
    }

    #[inline(never)]
    fn live_refusal(
        &self,
        context: &Context<'_>,
        world: &World,
        cast: &Cast,
        rule: &Rule,
    ) -> Option<(usize, Refusal)> {
        let asked = self.refusal.map_or(rule.gates.len(), |(index, _)| index.into());
        let gates = rule.gates[..asked].iter().map(|entry| &entry.1).enumerate();
        let live = gates.filter(|(_, gate)| context.is_live(gate));
        let surveyor = Surveyor::loose(*context, world);
        let (poses, mut queries) = (surveyor.poses(cast), None);
        let [source, target] = surveyor.facts(cast, &mut queries);
        surveyor.first_refusal(cast, self.slot, [&source?, &target?], poses.each_ref(), live)
    }
}

impl Context<'_> {
    /// Whether a gate runs the game's code, which may read what an effect has changed.
    #[inline]
    fn is_live(&self, gate: &Gate) -> bool {
        matches!(gate, Gate::Custom(_)) || (matches!(gate, Gate::Sight { .. }) && self.has_occluder())
    }

    #[inline]
    fn has_live_gate(&self, rule: &Rule) -> bool {
        rule.has_custom_gate || (rule.tests_sight && self.has_occluder())
    }

    #[inline]
    fn has_occluder(&self) -> bool {
        self.frame.occluder.is_some() || self.setup.occluder.is_some()
    }
}
