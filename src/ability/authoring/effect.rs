//! What an ability does: as it is authored, and compiled.

use super::shared::SharedDefinitions;
use crate::ability::attribute::Attribute;
use crate::base::error::Checker;
use crate::base::keyword::keywords;
use crate::base::name::named_id;

named_id! {
    /// Names one of an entity's [`Tags`](crate::Tags).
    TagId
}

keywords! {
    #[derive(Default)]
    pub(crate) enum Recipient as "recipient" {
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

    /// `None` only after reporting a mistake. `index` is its position in the list.
    pub(crate) fn compile(
        &self,
        index: usize,
        shared: &SharedDefinitions,
        checker: &mut Checker,
    ) -> Option<CompiledEffect> {
        let operation = match (&self.attribute, self.add, &self.add_tag, &self.remove_tag) {
            (Some(name), Some(amount), None, None) => {
                checker.inside(index, |checker| checker.finite("add", amount));
                Operation::Add(shared.attribute(name), amount)
            }
            (None, None, Some(tag), None) => Operation::Tag { tag: TagId::of(tag), present: true },
            (None, None, None, Some(tag)) => Operation::Tag { tag: TagId::of(tag), present: false },
            _ => {
                let remedy = "give `attribute` with `add`, or `add_tag`, or `remove_tag`";
                checker.report(index, format_args!("an effect must do exactly one thing; {remedy}"));
                return None;
            }
        };
        Some(CompiledEffect { on: self.on, operation })
    }
}

/// An [`Effect`] that has been checked, with its names resolved.
#[derive(Clone, Copy)]
pub(crate) struct CompiledEffect {
    pub on: Recipient,
    pub operation: Operation,
}

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Add(Attribute, f32),
    Tag { tag: TagId, present: bool },
}
