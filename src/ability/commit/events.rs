use hecs::Entity;

use crate::ability::{AttributeId, TagId};
use crate::rules::AbilityId;

/// An effect that was applied. See [`Targeting::effect_events`](crate::Targeting::effect_events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EffectEvent {
    /// Who used the ability.
    pub source: Entity,
    /// Which.
    pub ability: AbilityId,
    /// Whom the effect was on: the target or a victim, or the source itself.
    pub entity: Entity,
    /// What it did.
    pub change: EffectChange,
}

impl EffectEvent {
    /// Whether it is damage to another than its source, who then counts as an attacker.
    #[inline]
    pub(crate) fn is_attack(&self) -> bool {
        let is_damage = match self.change {
            EffectChange::Attribute { attribute, add, .. } => attribute == AttributeId::HEALTH && add < 0.0,
            change => matches!(change, EffectChange::Shield { .. }),
        };
        is_damage && self.entity != self.source
    }

    /// Whether it has left the entity dead, if it has killed it or brought it back.
    #[inline]
    pub(crate) fn death_change(&self) -> Option<bool> {
        match self.change {
            EffectChange::Attribute { attribute, before, after, .. } if (before > 0.0) != (after > 0.0) => {
                (attribute == AttributeId::HEALTH).then_some(before > 0.0)
            }
            _ => None,
        }
    }
}

/// What an effect did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum EffectChange {
    /// It added to an attribute.
    #[non_exhaustive]
    Attribute {
        /// Which.
        attribute: AttributeId,
        /// As authored and scaled, less what a shield took. Health may have changed by less, which is overkill or overhealing.
        add: f32,
        /// The value before.
        before: f32,
        /// The value after.
        after: f32,
    },
    /// It added a tag that was not there.
    TagAdded(TagId),
    /// It removed a tag that was there.
    TagRemoved(TagId),
    /// It added a tag for a time, again, before that time was over.
    TagRefreshed(TagId),
    /// The time of a tag is over, and the update has removed it. The event names the cast that last added it.
    TagEnded(TagId),
    /// A [`Shield`](crate::Shield) took damage. What it could not take follows as a change of health.
    #[non_exhaustive]
    Shield {
        /// The amount before.
        before: f32,
        /// The amount after.
        after: f32,
    },
}
