use hecs::{Entity, World};

use super::committer::{Committer, Undo};
use super::events::{EffectChange, EffectEvent};
use super::timed_tags::TimedTag;
use crate::ability::{
    Cast, CompiledAbility, Mode, MutableColumn, MutableColumns, Operation, Recipient, TagId,
};
use crate::base::Span;
use crate::world::{CastScale, Tags};

#[derive(Clone, Copy)]
pub(super) struct Effects<'a> {
    pub cast: &'a Cast,
    pub compiled: &'a CompiledAbility,
    pub scale: Option<CastScale>,
    pub on_source: bool,
}

impl Committer<'_> {
    /// On the cast's target and its source, in authored order. It must be the last step of a commit that can panic.
    #[inline(always)]
    pub(super) fn apply_to_target<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        effects: Effects<'_>,
    ) {
        let Cast { source, target, .. } = *effects.cast;
        if self.apply(columns, effects, Some(target)) {
            columns.selectors.write(target, |selector| selector.set_last_attacker(Some(source)));
        }
    }

    /// As [`apply_to_target`](Self::apply_to_target), on each of the [victims](super::victims) and then on the source.
    pub(super) fn apply_to_victims<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        effects: Effects<'_>,
    ) {
        let first = self.state.events.len();
        for at in 0..self.state.victims.len() {
            self.apply(columns, Effects { on_source: false, ..effects }, Some(self.state.victims[at]));
        }
        self.apply(columns, effects, None);
        for attack in self.state.events[first..].iter().filter(|event| event.is_attack()) {
            columns
                .selectors
                .write(attack.entity, |selector| selector.set_last_attacker(Some(attack.source)));
        }
    }

    /// Returns whether that was an attack on the target.
    #[inline(always)]
    fn apply<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        Effects { cast, compiled, scale, on_source }: Effects<'_>,
        target: Option<Entity>,
    ) -> bool {
        let mut hurt = false;
        for effect in &compiled.effects {
            let entity = match (effect.on, target) {
                (Recipient::Target, Some(target)) => target,
                (Recipient::Source, _) if on_source => cast.source,
                _ => continue,
            };
            let change = match effect.operation {
                Operation::Add { attribute, amount, shield_first } => {
                    let mut add = scale.map_or(amount, |scale| scale.of_amount(amount));
                    let note = |old| self.journal::<M>(Undo::Value(old));
                    if shield_first && let Some([before, after]) = columns.damage_shield(entity, -add, note) {
                        hurt |= self.tell::<M>(cast, entity, EffectChange::Shield { before, after });
                        add += before;
                        if add >= 0.0 {
                            continue;
                        }
                    }
                    let Some([before, after]) = self.add(columns, entity, attribute, add) else { continue };
                    EffectChange::Attribute { attribute: attribute.id, add, before, after }
                }
                Operation::Tag { tag, present, lasts } => {
                    let Some(change) = self.set_tag(columns, cast, (entity, tag), present, lasts) else {
                        continue;
                    };
                    change
                }
            };
            hurt |= self.tell::<M>(cast, entity, change);
        }
        hurt
    }

    /// Adds an event, and returns whether that is an attack.
    #[inline(always)]
    fn tell<M: Mode>(&mut self, cast: &Cast, entity: Entity, change: EffectChange) -> bool {
        let event = EffectEvent { source: cast.source, ability: cast.ability, entity, change };
        self.state.events.push(event);
        self.state.may_have_deaths |= event.death_change().is_some();
        if M::RUNS_GAME_CODE {
            self.state.journalled_events += 1;
        }
        event.is_attack()
    }

    #[inline(never)]
    fn set_tag<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        &Cast { source, ability, .. }: &Cast,
        (entity, tag): (Entity, TagId),
        present: bool,
        lasts: Option<Span>,
    ) -> Option<EffectChange> {
        let has_changed = columns.set_tag(entity, tag, present);
        if has_changed {
            self.journal::<M>(Undo::Tag { entity, tag, present: !present });
        }
        let timer = self.state.timed_tags.take(entity, tag);
        self.journal::<M>(Undo::Timer { entity, tag, timer });
        // The timer of a tag that the game has removed counts for nothing.
        let running = timer.filter(|_| !has_changed).map(|(_, timed)| timed.ends);
        if let Some(ends) =
            lasts.map(|span| self.context.now.after(span)).filter(|_| has_changed || running.is_some())
        {
            let ends = running.map_or(ends, |running| running.max(ends));
            self.state.timed_tags.add(TimedTag { entity, tag, ends, source, ability });
        }
        match (has_changed, present) {
            (true, true) => Some(EffectChange::TagAdded(tag)),
            (true, false) => Some(EffectChange::TagRemoved(tag)),
            (false, _) => running.and(lasts).map(|_| EffectChange::TagRefreshed(tag)),
        }
    }

    pub(super) fn end_timed_tags(&mut self, world: &mut World) {
        for TimedTag { entity, tag, source, ability, .. } in self.state.timed_tags.ending_by(self.context.now)
        {
            self.state.timed_tags.take(entity, tag);
            if let Ok(tags) = world.query_one_mut::<&mut Tags>(entity)
                && tags.0.contains(tag.0)
            {
                tags.0.remove(tag.0);
                let change = EffectChange::TagEnded(tag);
                self.state.events.push(EffectEvent { source, ability, entity, change });
            }
        }
    }
}
