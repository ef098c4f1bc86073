//! Every ability, shared policy and custom attribute that has been added.

use std::sync::Arc;

use super::compiled::CompiledAbility;
use super::definition::Ability;
use super::policy::{AbilityPolicy, PolicyEntry};
use super::shared::SharedDefinitions;
use crate::ability::{AttributeId, CustomAttribute};
use crate::base::{Checker, Error, Registry, Span};
use crate::rules::{AbilityId, Rulebook};
use crate::world::Setup;

/// A clone shares the compiled abilities. Whatever is refused changes nothing.
#[derive(Clone, Default)]
pub(crate) struct AbilityRegistry {
    abilities: Registry<Arc<CompiledAbility>>,
    pub shared: SharedDefinitions,
    pub has_steady_rate: bool,
}

impl AbilityRegistry {
    pub fn add(
        &mut self,
        name: &str,
        ability: Ability,
        setup: &Setup,
        rulebook: &mut Rulebook,
    ) -> Result<AbilityId, Error> {
        let mut checker = Checker::at(&["abilities", name]);
        let compiled = CompiledAbility::compile(name, ability, &self.shared, setup, &mut checker);
        checker.finish()?;
        rulebook.set_target_rules(name, compiled.target_rules(), setup.up);
        self.abilities.insert(name, Arc::new(compiled));
        self.has_steady_rate = self.abilities.iter().any(|(_, compiled)| compiled.limits.is_steady);
        Ok(AbilityId::of(name))
    }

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
        } else if policy.id.as_deref().is_some_and(|id| id != name) {
            checker.report("id", format_args!("a shared policy's id is its name, `{name}`; remove `id`"));
        }
        let gate = policy.compile(setup, &mut checker);
        checker.finish()?;
        self.shared.policies.insert(name, gate.expect("no mistake was reported"));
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
        self.shared.attributes.insert(name, Arc::new(attribute));
        self.recompile(|_| true, setup, rulebook);
        Ok(())
    }

    fn recompile(&mut self, affected: impl Fn(&Ability) -> bool, setup: &Setup, rulebook: &mut Rulebook) {
        for (name, compiled) in
            self.abilities.clone().iter().filter(|(_, compiled)| affected(&compiled.authored))
        {
            self.add(name, compiled.authored.clone(), setup, rulebook)
                .expect("nothing that it names is removed");
        }
    }

    pub fn is_empty(&self) -> bool {
        self.abilities.len() == 0
    }

    /// The longest that its own use, or that of another in its group, makes an ability wait.
    pub fn longest_cooldown(&self, ability: &CompiledAbility) -> Span {
        let Some((own, _)) = ability.limits.shared_cooldown else { return ability.limits.cooldown };
        let shared = self.iter().filter_map(|other| other.limits.shared_cooldown);
        shared
            .filter(|(group, _)| *group == own)
            .fold(ability.limits.cooldown, |most, (_, span)| most.max(span))
    }

    pub fn iter(&self) -> impl Iterator<Item = &CompiledAbility> {
        self.abilities.iter().map(|(_, compiled)| &**compiled)
    }

    #[inline(always)]
    pub fn get(&self, id: AbilityId) -> Option<&CompiledAbility> {
        self.find(id).map(|(_, compiled)| compiled)
    }

    /// An ability and its index.
    #[inline(always)]
    pub fn find(&self, id: AbilityId) -> Option<(usize, &CompiledAbility)> {
        self.abilities.index_of(id.0).map(|index| (index, &*self.abilities[index]))
    }

    #[inline(always)]
    pub fn at(&self, index: usize) -> Option<&CompiledAbility> {
        (index < self.abilities.len()).then(|| &*self.abilities[index])
    }
}
