//! Every profile that has been added, with its compiled plan.

use super::custom_policies::CustomPolicies;
use super::warnings::warnings;
use super::{Known, NameBits, Needs, Plan, PlayerPlan, Profile, ProfileId, TargetRules};
use crate::base::{Checker, Error, Name, Problem, Registry};
use crate::space::Up;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub profile: Profile,
    pub plan: Plan,
    pub player: Box<PlayerPlan>,
    pub warnings: Vec<Problem>,
    needs: Needs,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Rulebook {
    pub profiles: Registry<Entry>,
    abilities: Registry<TargetRules>,
    pub custom_policies: CustomPolicies,
    plans_made: u32,
    pub name_bits: NameBits,
    pub needs: Needs,
    pub has_allied_claims: bool,
}

impl Rulebook {
    /// Checks the profile, and only then adds it or replaces the one of that name.
    pub fn add(&mut self, name: &str, profile: Profile, up: Up) -> Result<ProfileId, Error> {
        let mut checker = Checker::at(&["profiles", name]);
        let known = Known { up, custom_policies: &self.custom_policies, abilities: &self.abilities };
        let mut plan = Plan::compile(&profile, known, &mut checker);
        let mut player = Box::new(PlayerPlan::compile(&profile, known, &mut checker)?);
        let (warnings, mut needs) = (warnings(name, &profile), Needs::NONE);
        let number = self.profiles.index_of(Name::of(name)).unwrap_or(self.profiles.len());
        for plan in [&mut plan, &mut player.switching].into_iter().chain(&mut player.pressing) {
            self.plans_made = self.plans_made.wrapping_add(1);
            (plan.profile, plan.serial) = (number as u32, self.plans_made);
            needs = needs.union(plan.bind(&mut self.name_bits));
        }
        self.profiles.insert(name, Entry { profile, plan, player, warnings, needs });
        self.needs = self.profiles.iter().map(|(_, entry)| entry.needs).sum();
        self.has_allied_claims =
            self.profiles.iter().any(|(_, entry)| entry.plan.claims.is_some_and(|claims| claims.with_allies));
        Ok(ProfileId::of(name))
    }

    pub fn set_target_rules(&mut self, ability: &str, rules: TargetRules, up: Up) {
        self.abilities.insert(ability, rules);
        self.compile_again(up, |profile| profile.ability.as_deref() == Some(ability));
    }

    pub fn add_custom_policy(&mut self, name: &str, depends_on_target_alone: bool, up: Up) {
        if self.custom_policies.insert(name, depends_on_target_alone) {
            self.compile_again(up, |_| true);
        }
    }

    fn compile_again(&mut self, up: Up, is_affected: impl Fn(&Profile) -> bool) {
        let affected = self.profiles.iter().filter(|(_, entry)| is_affected(&entry.profile));
        let affected: Vec<_> =
            affected.map(|(name, entry)| (name.to_owned(), entry.profile.clone())).collect();
        for (name, profile) in affected {
            self.add(&name, profile, up).expect("nothing that it names is ever removed");
        }
    }

    #[inline]
    pub fn plan(&self, id: ProfileId) -> Option<&Plan> {
        self.profiles.get(id.0).map(|entry| &entry.plan)
    }
}
