//! Every ability, shared policy and custom attribute that has been added.

use std::sync::Arc;

use super::attribute::{AnyAttribute, Attribute, AttributeId, CustomAttribute, SharedAttribute};
use super::authored::Ability;
use super::policy::{AbilityPolicy, PolicyEntry};
use super::rule::Rule;
use crate::base::error::{Checker, Error, unknown_name};
use crate::base::name::{Name, Registry};
use crate::rules::gate::{AbilityId, Gate};
use crate::rules::rulebook::Rulebook;
use crate::world::setup::Setup;

/// A clone shares the compiled abilities. Whatever is refused changes nothing.
#[derive(Clone, Default)]
pub(crate) struct AbilityBook {
    pub(super) rules: Registry<Arc<Rule>>,
    policies: Registry<Gate>,
    attributes: Registry<SharedAttribute>,
}

impl AbilityBook {
    /// Adds or replaces an ability, and tells `rulebook` what it asks of its targets.
    pub fn add(
        &mut self,
        name: &str,
        ability: Ability,
        setup: &Setup,
        rulebook: &mut Rulebook,
    ) -> Result<AbilityId, Error> {
        let mut checker = Checker::at(&["abilities", name]);
        let rule = Rule::compile(name, ability, self, setup, &mut checker);
        checker.finish()?;
        let customs: Vec<_> = setup.custom_policies.names().collect();
        rulebook.set_target_rules(name, rule.target_rules(), setup.up, &customs);
        self.rules.insert(name, Arc::new(rule));
        Ok(AbilityId::of(name))
    }

    /// Adds or replaces a shared policy, for the abilities that use it too.
    pub fn add_policy(
        &mut self,
        name: &str,
        policy: AbilityPolicy,
        setup: &Setup,
        rulebook: &mut Rulebook,
    ) -> Result<(), Error> {
        let mut checker = Checker::at(&["ability_policies", name]);
        if name.trim().is_empty() {
            checker.report("id", "a shared policy's id is its name, which is missing; give it one");
        } else if policy.id().is_some_and(|id| id != name) {
            checker.report("id", format_args!("a shared policy's id is its name, `{name}`; remove `id`"));
        }
        let gate = policy.compile(setup, &mut checker);
        checker.finish()?;
        self.policies.insert(name, gate.expect("no mistake was reported"));
        let entry = PolicyEntry::Shared(name.to_owned());
        self.recompile(|ability| ability.policies.contains(&entry), setup, rulebook);
        Ok(())
    }

    pub fn add_attribute(
        &mut self,
        name: &str,
        attribute: impl CustomAttribute,
        setup: &Setup,
        rulebook: &mut Rulebook,
    ) -> Result<(), Error> {
        if AttributeId::of(name) == AttributeId::HEALTH {
            let message = "selection must see health too; register its type with `write_health` instead";
            return Err(Error::at(&["attributes", name], message));
        }
        self.attributes.insert(name, Arc::new(attribute));
        self.recompile(|_| true, setup, rulebook);
        Ok(())
    }

    fn recompile(&mut self, affected: impl Fn(&Ability) -> bool, setup: &Setup, rulebook: &mut Rulebook) {
        for (name, rule) in self.rules.clone().iter().filter(|(_, rule)| affected(&rule.authored)) {
            self.add(name, rule.authored.clone(), setup, rulebook).expect("nothing that it names is removed");
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rules.len() == 0
    }

    pub fn authored(&self, id: AbilityId) -> Option<&Ability> {
        self.rule(id).map(|rule| &rule.authored)
    }

    pub fn name(&self, id: AbilityId) -> Option<&str> {
        self.rules.text_of(id.0)
    }

    #[inline]
    pub(super) fn rule(&self, id: AbilityId) -> Option<&Rule> {
        self.rules.get(id.0).map(|rule| &**rule)
    }

    /// The shared policy of this name, or why there is none.
    pub(super) fn shared_gate(&self, name: &str) -> Result<Gate, String> {
        self.policies.get(Name::of(name)).copied().ok_or_else(|| match name.trim() {
            "" => "the policy's name is missing; name a shared policy, or give a table".to_owned(),
            _ => unknown_name("shared policy", name, self.policies.names()),
        })
    }

    pub(super) fn attribute(&self, name: &str) -> Attribute {
        let id = AttributeId::of(name);
        Attribute { id, custom: self.attributes.index_of(id.0).map(|index| index as u32) }
    }

    pub(super) fn custom_attribute(&self, index: u32) -> &dyn AnyAttribute {
        &*self.attributes[index as usize]
    }
}
