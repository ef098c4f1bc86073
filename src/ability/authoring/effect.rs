use super::shared::SharedDefinitions;
use crate::ability::Attribute;
use crate::base::keys::keys;
use crate::base::setters::setters;
use crate::base::{Checker, Name, Span, keywords, named_id};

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

keys! {
    /// One change that an [`Ability`](crate::Ability) makes, to its target unless it is [`on_source`](Self::on_source).
    ///
    /// Like that of a [`Profile`](crate::Profile), its serde form is for self-describing formats.
    #[derive(Clone, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    #[must_use]
    pub struct Effect {
        #[cfg_attr(feature = "serde", serde(default))]
        on: Recipient,
        ..
        attribute: Option<String>,
        add: Option<f32>,
        add_tag: Option<String>,
        remove_tag: Option<String>,
        for_seconds: Option<f64>,
        shield_first: bool,
    }
}

impl Effect {
    /// Adds `amount`, which may be negative, to an attribute. It does nothing to an entity that lacks it.
    ///
    /// `health` is kept between 0 and its maximum.
    pub fn add(attribute: impl Into<String>, amount: f32) -> Self {
        Self { attribute: Some(attribute.into()), add: Some(amount), ..Self::blank(Recipient::Target) }
    }

    /// Takes `amount` from health.
    pub fn damage(amount: f32) -> Self {
        Self::add("health", -amount)
    }

    /// Adds a tag, and a [`Tags`](crate::Tags) component if there is none.
    pub fn add_tag(tag: impl Into<String>) -> Self {
        Self { add_tag: Some(tag.into()), ..Self::blank(Recipient::Target) }
    }

    /// Removes a tag.
    pub fn remove_tag(tag: impl Into<String>) -> Self {
        Self { remove_tag: Some(tag.into()), ..Self::blank(Recipient::Target) }
    }

    setters! {
        /// For an added tag: an update [removes it](crate::topics::abilities#timing) after this long.
        for_seconds(seconds: f64);
        /// For damage: takes from the [`Shield`](crate::Shield), and only the rest from health.
        shield_first() => shield_first = true;
        /// Applies it to the source.
        on_source() => on = Recipient::Source;
    }

    /// `None` only after reporting a mistake. `index` is its position in the list.
    pub(crate) fn compile(
        &self,
        index: usize,
        shared: &SharedDefinitions,
        checker: &mut Checker,
    ) -> Option<CompiledEffect> {
        let is_damage = self.attribute.as_deref() == Some("health") && self.add.is_some_and(|add| add <= 0.0);
        let lasts = checker.inside(index, |checker| {
            if self.shield_first && !is_damage {
                checker
                    .report("shield_first", "only damage meets a shield; take from `health`, or remove this");
            }
            if self.for_seconds.is_some() && self.add_tag.is_none() {
                checker.report("for_seconds", "only an added tag has a time; give `add_tag`, or remove this");
            }
            self.for_seconds.map(|seconds| checker.positive_span("for_seconds", seconds))
        });
        let operation = match (&self.attribute, self.add, &self.add_tag, &self.remove_tag) {
            (Some(name), Some(amount), None, None) => {
                checker.inside(index, |checker| checker.finite("add", amount));
                Operation::Add { attribute: shared.attribute(name), amount, shield_first: self.shield_first }
            }
            (None, None, Some(tag), None) | (None, None, None, Some(tag)) => {
                Operation::Tag { tag: TagId(Name::remember(tag)), present: self.add_tag.is_some(), lasts }
            }
            _ => {
                let remedy = "give `attribute` with `add`, or `add_tag`, or `remove_tag`";
                checker.report(index, format_args!("an effect must do exactly one thing; {remedy}"));
                return None;
            }
        };
        Some(CompiledEffect { on: self.on, operation })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CompiledEffect {
    pub on: Recipient,
    pub operation: Operation,
}

#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Add { attribute: Attribute, amount: f32, shield_first: bool },
    Tag { tag: TagId, present: bool, lasts: Option<Span> },
}
