use std::collections::BTreeMap;
use std::sync::Arc;

use super::area::CompiledArea;
use super::definition::{Ability, SharedCooldown};
use super::effect::{CompiledEffect, Operation, Recipient};
use super::policy::PolicyEntry;
use super::shared::SharedDefinitions;
use crate::ability::{Attribute, AttributeId, Outcome, PolicyLabel, UseLimits};
use crate::base::{Checker, Name, NameSet, Span};
use crate::rules::{Gate, TagRule, TargetRules};
use crate::world::Setup;

/// A policy's index fits in a byte.
const MAX_POLICIES: usize = 64;
const DEFAULT_TICKET_SECONDS: f64 = 60.0;

pub(crate) struct CompiledAbility {
    pub name: String,
    pub authored: Ability,
    pub gates: Vec<(Arc<PolicyLabel>, Gate)>,
    pub source: Role,
    pub target: Role,
    pub limits: UseLimits,
    pub ticket_duration: Span,
    pub requires: Vec<(Attribute, f32)>,
    pub costs: Vec<(Attribute, f32)>,
    pub effects: Vec<CompiledEffect>,
    pub area: Option<CompiledArea>,
    pub wind_up: Span,
    /// Whether it has no area, wind-up, steady rate or shared cooldown.
    pub is_simple: bool,
    /// Whether a grant that is off cooldown is ready: there are no charges, source tags, requirements or costs.
    pub needs_only_cooldown: bool,
    pub tests_sight: bool,
    pub has_custom_gate: bool,
    pub has_custom_attribute: bool,
}

pub(crate) struct Role {
    /// `None` if any will do.
    pub tags: Option<TagRule>,
    pub may_be_dead: bool,
    pub health_changes: bool,
    pub gains_tags: bool,
}

impl CompiledAbility {
    /// The result has a meaning only if `checker` has found no mistake.
    pub fn compile(
        name: &str,
        ability: Ability,
        shared: &SharedDefinitions,
        setup: &Setup,
        checker: &mut Checker,
    ) -> Self {
        let gates = compile_gates(&ability.policies, shared, setup, checker);
        let source_tags =
            tag_rule(&ability.required_tags, &ability.blocked_by_tags, "blocked_by_tags", checker);
        let (required, blocked) = (&ability.target_required_tags, &ability.target_blocked_by_tags);
        let target_tags = tag_rule(required, blocked, "target_blocked_by_tags", checker);
        let limits = compile_limits(&ability, checker);
        let ticket_duration =
            checker.positive_span("ticket_seconds", ability.ticket_seconds.unwrap_or(DEFAULT_TICKET_SECONDS));
        let requires =
            checker.inside("requires", |at| amounts(&ability.requires, Checker::finite, shared, at));
        let mut costs =
            checker.inside("cost", |at| amounts(&ability.cost, Checker::non_negative, shared, at));
        costs.retain(|(_, amount)| *amount > 0.0);
        let effects: Vec<_> = checker.inside("effects", |checker| {
            let authored = ability.effects.iter().enumerate();
            authored.filter_map(|(index, effect)| effect.compile(index, shared, checker)).collect()
        });

        let operations =
            |on| effects.iter().filter(move |effect| effect.on == on).map(|effect| effect.operation);
        let changed = |on| {
            let paid = costs.iter().filter(move |_| on == Recipient::Source).map(|cost| cost.0);
            paid.chain(operations(on).filter_map(|operation| match operation {
                Operation::Add { attribute, .. } => Some(attribute),
                Operation::Tag { .. } => None,
            }))
        };
        let role = |on, tags, may_be_dead| Role {
            tags,
            may_be_dead,
            health_changes: changed(on).any(|attribute| attribute.id == AttributeId::HEALTH),
            gains_tags: operations(on)
                .any(|operation| matches!(operation, Operation::Tag { present: true, .. })),
        };
        let has_custom_attribute = (requires.iter().map(|need| need.0))
            .chain(changed(Recipient::Source))
            .chain(changed(Recipient::Target))
            .any(|attribute| attribute.custom.is_some());
        let area = ability.area.and_then(|area| area.compile(setup.up, checker));
        let wind_up = checker.span("wind_up_seconds", ability.wind_up_seconds);
        Self {
            is_simple: area.is_none()
                && wind_up == Span::ZERO
                && !limits.is_steady
                && limits.shared_cooldown.is_none(),
            area,
            wind_up,
            name: name.to_owned(),
            needs_only_cooldown: limits.charges.is_none()
                && source_tags.is_none()
                && requires.is_empty()
                && costs.is_empty(),
            source: role(Recipient::Source, source_tags, false),
            target: role(Recipient::Target, target_tags, ability.allow_dead),
            tests_sight: gates.iter().any(|(_, gate)| matches!(gate, Gate::Sight { .. })),
            has_custom_gate: gates.iter().any(|(_, gate)| matches!(gate, Gate::Custom(_))),
            has_custom_attribute,
            authored: ability,
            gates,
            limits,
            ticket_duration,
            requires,
            costs,
            effects,
        }
    }

    #[inline(always)]
    pub fn check_resources(&self, mut value: impl FnMut(Attribute) -> Option<f32>) -> Result<(), Outcome> {
        for (attribute, amount) in &self.requires {
            is_enough(value(*attribute), *amount).then_some(()).ok_or(Outcome::RequirementNotMet)?;
        }
        for (attribute, amount) in &self.costs {
            is_enough(value(*attribute), *amount).then_some(()).ok_or(Outcome::CannotAfford)?;
        }
        Ok(())
    }

    pub fn target_rules(&self) -> TargetRules {
        TargetRules {
            gates: self.gates.iter().map(|(label, gate)| (label.id.clone(), *gate)).collect(),
            tags: self.target.tags.clone().unwrap_or_default(),
        }
    }
}

fn compile_gates(
    entries: &[PolicyEntry],
    shared: &SharedDefinitions,
    setup: &Setup,
    checker: &mut Checker,
) -> Vec<(Arc<PolicyLabel>, Gate)> {
    let mut gates = Vec::new();
    if entries.len() > MAX_POLICIES {
        let count = entries.len();
        checker.report("policies", format_args!("{count} policies are too many; use at most {MAX_POLICIES}"));
        return gates;
    }
    let mut ids = Vec::new();
    checker.inside("policies", |checker| {
        for (index, entry) in entries.iter().enumerate() {
            let (id, gate) = match entry {
                PolicyEntry::Shared(name) => {
                    (name.as_str(), shared.gate(name).map_err(|why| checker.report(index, why)).ok())
                }
                PolicyEntry::Own(policy) => checker.inside(index, |checker| {
                    let id = policy.id.as_deref().unwrap_or_default();
                    if id.trim().is_empty() {
                        checker.report("id", "`id` is missing; give the policy a name for its rejections");
                    }
                    (id, policy.compile(setup, checker))
                }),
            };
            if let Some(first) = ids.iter().position(|other| *other == id && !id.trim().is_empty()) {
                checker.report(
                    index,
                    format_args!("duplicate id `{id}`; policy {first} has it, so use another"),
                );
            }
            ids.push(id);
            gates.extend(gate.map(|gate| (Arc::new(PolicyLabel { index, id: id.to_owned() }), gate)));
        }
    });
    gates
}

fn tag_rule(required: &[String], blocked: &[String], key: &str, checker: &mut Checker) -> Option<TagRule> {
    let tags = TagRule { required: NameSet::of(required), forbidden: NameSet::of(blocked) };
    for tag in required.iter().filter(|tag| blocked.contains(tag)) {
        checker.report(key, format_args!("`{tag}` is both required and blocking; remove it from one list"));
    }
    (tags != TagRule::default()).then_some(tags)
}

fn compile_limits(ability: &Ability, checker: &mut Checker) -> UseLimits {
    let cooldown = checker.span("cooldown_seconds", ability.cooldown_seconds);
    let shared_cooldown = ability.shared_cooldown.as_ref().map(|SharedCooldown { group, seconds }| {
        checker.inside("shared_cooldown", |checker| {
            if group.trim().is_empty() {
                checker.report("group", "the group's name is missing; give it one");
            }
            (Name::of(group), checker.span("seconds", *seconds))
        })
    });
    if ability.recharge_seconds.is_some() && ability.charges.is_none() {
        checker.report("recharge_seconds", "there is nothing to recharge; give `charges` too");
    }
    UseLimits {
        cooldown,
        is_steady: ability.steady_rate,
        shared_cooldown,
        charges: ability.charges,
        recharge: ability.recharge_seconds.map(|seconds| checker.positive_span("recharge_seconds", seconds)),
    }
}

fn amounts(
    table: &BTreeMap<String, f32>,
    check: fn(&mut Checker, &str, f32),
    shared: &SharedDefinitions,
    checker: &mut Checker,
) -> Vec<(Attribute, f32)> {
    table.iter().for_each(|(name, amount)| check(checker, name, *amount));
    table.iter().map(|(name, amount)| (shared.attribute(name), *amount)).collect()
}

/// A missing attribute is 0, and NaN is never enough.
#[inline]
fn is_enough(value: Option<f32>, amount: f32) -> bool {
    value.unwrap_or(0.0) >= amount
}
