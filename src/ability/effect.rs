//! What an ability does: as it is authored, compiled, and told to the game.

use hecs::Entity;

use super::attribute::{Attribute, AttributeId};
use super::book::AbilityBook;
use crate::base::error::Checker;
use crate::base::keyword::keywords;
use crate::base::name::named_id;
use crate::rules::gate::AbilityId;

named_id! {
    /// Names one of an entity's [`Tags`](crate::Tags).
    TagId
}

keywords! {
    #[derive(Default)]
    pub(super) enum Recipient as "recipient" {
        #[default]
        Target = "target",
        Source = "source",
    }
}

/// One change that an [`Ability`](crate::Ability) makes, to its target unless it is [`on_source`](Self::on_source).
///
/// Like that of a [`Profile`](crate::Profile), its serde form is for self-describing formats.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[must_use]
pub struct Effect {
    #[cfg_attr(feature = "serde", serde(default))]
    on: Recipient,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    attribute: Option<String>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    add: Option<f32>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    add_tag: Option<String>,
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    remove_tag: Option<String>,
}

impl Effect {
    const BLANK: Self =
        Self { on: Recipient::Target, attribute: None, add: None, add_tag: None, remove_tag: None };

    /// Adds `amount`, which may be negative, to an attribute. It does nothing to an entity that lacks it.
    ///
    /// `health` is kept between 0 and its maximum.
    pub fn add(attribute: impl Into<String>, amount: f32) -> Self {
        Self { attribute: Some(attribute.into()), add: Some(amount), ..Self::BLANK }
    }

    /// Takes `amount` from health.
    pub fn damage(amount: f32) -> Self {
        Self::add("health", -amount)
    }

    /// Adds a tag, and a [`Tags`](crate::Tags) component if there is none.
    pub fn add_tag(tag: impl Into<String>) -> Self {
        Self { add_tag: Some(tag.into()), ..Self::BLANK }
    }

    /// Removes a tag.
    pub fn remove_tag(tag: impl Into<String>) -> Self {
        Self { remove_tag: Some(tag.into()), ..Self::BLANK }
    }

    /// Applies it to the source.
    pub fn on_source(self) -> Self {
        Self { on: Recipient::Source, ..self }
    }

    /// `None` only after reporting a mistake. `index` is its place in the list.
    pub(super) fn compile(&self, index: usize, book: &AbilityBook, checker: &mut Checker) -> Option<Action> {
        let deed = match (&self.attribute, self.add, &self.add_tag, &self.remove_tag) {
            (Some(name), Some(amount), None, None) => {
                checker.inside(index, |checker| checker.finite("add", amount));
                Deed::Add(book.attribute(name), amount)
            }
            (None, None, Some(tag), None) => Deed::Tag { tag: TagId::of(tag), present: true },
            (None, None, None, Some(tag)) => Deed::Tag { tag: TagId::of(tag), present: false },
            _ => {
                let remedy = "give `attribute` with `add`, or `add_tag`, or `remove_tag`";
                checker.report(index, format_args!("an effect must do exactly one thing; {remedy}"));
                return None;
            }
        };
        Some(Action { on: self.on, deed })
    }
}

/// An [`Effect`], checked.
#[derive(Clone, Copy)]
pub(super) struct Action {
    pub on: Recipient,
    pub deed: Deed,
}

#[derive(Clone, Copy)]
pub(super) enum Deed {
    Add(Attribute, f32),
    Tag { tag: TagId, present: bool },
}

/// An effect that was applied. See [`Targeting::effect_events`](crate::Targeting::effect_events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EffectEvent {
    /// Who used the ability.
    pub source: Entity,
    /// Which.
    pub ability: AbilityId,
    /// Whom the effect was on: the target, or the source itself.
    pub entity: Entity,
    /// What it did.
    pub change: EffectChange,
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
        /// As authored. Health may have changed by less, which is overkill or overhealing.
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
}
