//! The checks of a cast that no effect can change, so that a batch can run them ahead and in parallel.

use glam::Vec3;
use hecs::{Entity, World};

use super::gates::Gates;
use super::inputs::{CastEntity, Inputs};
use super::prefetch::PrefetchGroup;
use crate::ability::{Cast, Cause, CompiledAbility, Context, MIN_BATCHED, Trigger};
use crate::base::prefetch;
use crate::rules::{Participant, Reason, Side};
use crate::select::Selector;
use crate::world::{Pose, Reader, View};

const CHUNK: usize = 1024;

/// What a precheck found. [`validate`](super::validate) decides whether any of it is the first rejection.
#[derive(Clone, Copy)]
pub(crate) struct Precheck {
    /// The ability's index in the registry, or `u32::MAX` if it is unknown.
    pub index: u32,
    pub source: Option<Cause>,
    pub target: Option<Cause>,
    pub side: Side,
    pub slot: Option<u8>,
    /// Whether it runs code of the game's that may read anything, or may add a component.
    pub needs_world: bool,
    /// Whether its ability [is simple](CompiledAbility::is_simple), and it has no point, list or scale.
    pub is_simple: bool,
    /// False for a cast at a point, and for an area round the source.
    pub has_target: bool,
    /// The first of the library's own policies that refuses.
    pub refusal: Option<(u8, Reason)>,
    pub distance: Option<f32>,
}

impl Precheck {
    const SOURCE_GONE: Self = Self {
        index: u32::MAX,
        source: Some(Cause::Gone),
        target: None,
        side: Side::TEAMLESS,
        slot: None,
        needs_world: false,
        is_simple: true,
        has_target: true,
        refusal: None,
        distance: None,
    };
}

/// Reads the world for prechecks. It holds shared borrows only.
pub(crate) struct Prechecker<'a> {
    pub context: Context<'a>,
    pub view: View<'a>,
    pub inputs: Inputs<'a>,
}

impl<'a> Prechecker<'a> {
    pub fn single(context: Context<'a>, world: &'a World) -> Self {
        Self::new(context, world, Inputs::per_access(world))
    }

    pub fn scope(context: Context<'_>, world: &World, casts: usize, work: impl FnOnce(&Prechecker<'_>)) {
        if casts < MIN_BATCHED {
            work(&Prechecker::single(context, world));
        } else {
            Inputs::batched(world, |inputs| work(&Prechecker::new(context, world, inputs)));
        }
    }

    fn new(context: Context<'a>, world: &'a World, inputs: Inputs<'a>) -> Self {
        Self { context, view: View::new(world, context.setup, context.frame), inputs }
    }

    pub fn check(&self, cast: &Cast) -> Precheck {
        let poses = [cast.source, cast.target].map(|entity| self.view.pose(entity));
        let mut precheck = Precheck::SOURCE_GONE;
        self.check_at(cast, poses.each_ref(), &mut precheck);
        precheck
    }

    pub fn check_all(&self, casts: &[Cast], prechecks: &mut Vec<Precheck>) {
        // The old prechecks are only overwritten, which spares a pass over them.
        prechecks.resize(casts.len(), Precheck::SOURCE_GONE);
        if casts.len() < MIN_BATCHED {
            return prechecks.iter_mut().zip(casts).for_each(|(precheck, cast)| *precheck = self.check(cast));
        }
        let pose_types = &self.context.setup.adapters.pose;
        pose_types.with_reader(self.view.world, |reader| self.check_batched(reader, casts, prechecks));
    }

    fn check_batched(&self, reader: &dyn Reader<Pose>, casts: &[Cast], prechecks: &mut [Precheck]) {
        self.context.setup.threads.for_chunks(casts.len(), prechecks, CHUNK, |first, prechecks| {
            for (prechecks, first) in
                prechecks.chunks_mut(PrefetchGroup::SIZE).zip((first..).step_by(PrefetchGroup::SIZE))
            {
                let casts = &casts[first..];
                let next = PrefetchGroup::first_of(&casts[prechecks.len()..]);
                reader.prefetch(next.entities());
                self.inputs.prefetch(&next);
                let mut poses = [None; 2 * PrefetchGroup::SIZE];
                reader.gather(PrefetchGroup::first_of(&casts[..prechecks.len()]).entities(), &mut poses);
                self.check_group(casts, &poses, prechecks);
            }
        });
    }

    /// Prechecks as many of the leading casts as there are `prechecks`. `poses` are of the sources, and then the targets.
    #[inline(never)]
    fn check_group(&self, casts: &[Cast], poses: &[Option<Pose>], prechecks: &mut [Precheck]) {
        let (from, to) = poses.split_at(prechecks.len());
        for (index, ((precheck, cast), (from, to))) in
            prechecks.iter_mut().zip(casts).zip(from.iter().zip(to)).enumerate()
        {
            prefetch(casts, index + 3 * PrefetchGroup::SIZE);
            self.check_at(cast, [from, to], precheck);
        }
    }

    /// `None` if the entity does not exist.
    #[inline(always)]
    pub fn entity<'s>(&'s self, entity: Entity, pose: &'s Option<Pose>) -> Option<CastEntity<'s>> {
        if pose.is_none() && !self.view.contains(entity) {
            return None;
        }
        Some(CastEntity {
            inputs: &self.inputs,
            entity,
            team: self.inputs.teams.get(entity),
            pose,
            up: self.context.setup.up,
        })
    }

    /// It writes in place, because copying a value whose fields were just stored stalls the CPU.
    #[inline(always)]
    fn check_at(&self, cast: &Cast, [from, to]: [&Option<Pose>; 2], precheck: &mut Precheck) {
        *precheck = Precheck::SOURCE_GONE;
        let Some(source) = self.entity(cast.source, from) else { return };
        let found = self.context.registry.find(cast.ability);
        (precheck.index, precheck.side) = (found.map_or(u32::MAX, |(index, _)| index as u32), source.side());
        let compiled = found.map(|(_, compiled)| compiled);
        (precheck.slot, precheck.source) = match self.firing_slot(cast, compiled) {
            Ok(slot) => (slot, (!source.is_valid()).then_some(Cause::BadData)),
            Err(cause) => (None, Some(cause)),
        };
        if cast.extras.is_none()
            && !self.inputs.scales.has(cast.source)
            && compiled.is_none_or(|it| it.is_simple)
        {
            self.check_target(cast, compiled, precheck, source, (to, None))
        } else {
            self.check_complex(cast, compiled, precheck, source, to)
        }
    }

    /// The rest of a precheck, for a target with this pose, or for a point.
    #[inline(always)]
    fn check_target(
        &self,
        cast: &Cast,
        compiled: Option<&CompiledAbility>,
        precheck: &mut Precheck,
        source: CastEntity<'_>,
        (to, point): (&Option<Pose>, Option<Vec3>),
    ) {
        let is_seen = || !precheck.has_target || self.inputs.is_seen(cast.target, precheck.side);
        let Some(target) = self.entity(cast.target, to).filter(|_| is_seen()) else {
            precheck.target = Some(Cause::Gone);
            return;
        };
        precheck.target = precheck.target.or((!target.is_valid()).then_some(Cause::BadData));
        let (Some(compiled), None, None) = (compiled, precheck.source, precheck.target) else { return };
        precheck.needs_world = self.context.has_game_gate(compiled)
            || compiled.has_custom_attribute
            || (compiled.source.gains_tags && !self.inputs.tags.has(cast.source))
            || (compiled.target.gains_tags && !self.inputs.tags.has(cast.target));
        let gates = Gates { entries: &compiled.gates, game_code: false };
        if let Some((index, refusal)) =
            gates.first_refusal(&self.context, &self.view, (precheck.slot, point), source, target)
        {
            (precheck.refusal, precheck.distance) = (Some((index as u8, refusal.reason)), refusal.distance);
        }
    }

    #[inline(never)]
    fn check_complex(
        &self,
        cast: &Cast,
        compiled: Option<&CompiledAbility>,
        precheck: &mut Precheck,
        source: CastEntity<'_>,
        to: &Option<Pose>,
    ) {
        let is_aura = cast.target == cast.source && compiled.is_some_and(|compiled| compiled.area.is_some());
        (precheck.is_simple, precheck.has_target) = (false, cast.point().is_none() && !is_aura);
        if cast.scale().times(self.inputs.scales.get(cast.source).unwrap_or_default()).is_none() {
            precheck.source = precheck.source.or(Some(Cause::BadData));
        }
        precheck.target = cast.point().filter(|point| !point.is_finite()).map(|_| Cause::BadData);
        self.check_target(cast, compiled, precheck, source, (to, cast.point()));
        precheck.needs_world |= compiled.is_some_and(|compiled| self.context.area_needs_world(compiled));
    }

    /// The slot that the cast names, or else the first that fires its ability or picks by it.
    #[inline(always)]
    fn firing_slot(&self, cast: &Cast, compiled: Option<&CompiledAbility>) -> Result<Option<u8>, Cause> {
        let found =
            self.inputs.selectors.read(cast.source, move |selector| self.slot_of(selector, cast, compiled));
        found.unwrap_or(if cast.slot.is_some() { Err(Cause::NoSuchSlot) } else { Ok(None) })
    }

    #[inline]
    fn slot_of(
        &self,
        selector: &Selector,
        cast: &Cast,
        compiled: Option<&CompiledAbility>,
    ) -> Result<Option<u8>, Cause> {
        let Some(number) = cast.slot.or_else(|| self.default_slot(cast, compiled?, selector)) else {
            return Ok(None);
        };
        let slot = selector.slot(number.into()).ok_or(Cause::NoSuchSlot)?;
        if slot.overrides().is_none_or(|overrides| overrides.is_valid()) {
            Ok(Some(number))
        } else {
            Err(Cause::BadData)
        }
    }

    fn default_slot(&self, cast: &Cast, compiled: &CompiledAbility, selector: &Selector) -> Option<u8> {
        let first_among = |triggers: &[Trigger]| {
            let found = (0..u8::MAX).zip(selector.slots()).find(|(number, slot)| {
                triggers.iter().any(|trigger| (trigger.slot, trigger.ability) == (*number, cast.ability))
                    || self.context.ability_of(slot) == Some(&compiled.name)
            });
            found.map(|(number, _)| number)
        };
        self.inputs
            .auto_fire
            .read(cast.source, |auto_fire| first_among(&auto_fire.0))
            .unwrap_or_else(|| first_among(&[]))
    }
}
