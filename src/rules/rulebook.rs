//! Every profile that has been added, with its compiled plan.

use super::gate::TargetRules;
use super::name_bits::NameBits;
use super::needs::Needs;
use super::plan::{Known, Plan};
use super::player_plan::PlayerPlan;
use super::profile::{Profile, ProfileId};
use super::warnings::warnings;
use crate::base::error::{Checker, Error, Problem};
use crate::base::name::Registry;
use crate::space::up::Up;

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
    pub name_bits: NameBits,
    /// The columns that any profile reads.
    pub needs: Needs,
}

impl Rulebook {
    /// Checks the profile, and only then adds it or replaces the one of that name.
    pub fn add(
        &mut self,
        name: &str,
        profile: Profile,
        up: Up,
        custom_policies: &[&str],
    ) -> Result<ProfileId, Error> {
        let mut checker = Checker::at(&["profiles", name]);
        let known = self.known(up, custom_policies);
        let mut plan = Plan::compile(&profile, known, &mut checker);
        let mut player = Box::new(PlayerPlan::compile(&profile, known, &mut checker)?);
        let warnings = warnings(name, &profile);
        let plans = [&mut plan, &mut player.switching].into_iter().chain(&mut player.pressing);
        let needs = plans.map(|plan| plan.bind(&mut self.name_bits)).sum();
        self.profiles.insert(name, Entry { profile, plan, player, warnings, needs });
        self.needs = self.profiles.iter().map(|(_, entry)| entry.needs).sum();
        Ok(ProfileId::of(name))
    }

    pub fn known<'a>(&'a self, up: Up, custom_policies: &'a [&'a str]) -> Known<'a> {
        Known { up, custom_policies, abilities: &self.abilities }
    }

    /// Records what an ability asks of its targets, and passes it on to the profiles that name it.
    pub fn set_target_rules(&mut self, ability: &str, rules: TargetRules, up: Up, custom_policies: &[&str]) {
        self.abilities.insert(ability, rules);
        let users =
            self.profiles.iter().filter(|(_, entry)| entry.profile.ability.as_deref() == Some(ability));
        let users: Vec<_> = users.map(|(name, entry)| (name.to_owned(), entry.profile.clone())).collect();
        for (name, profile) in users {
            self.add(&name, profile, up, custom_policies).expect("nothing that it names is ever removed");
        }
    }

    #[inline]
    pub fn plan(&self, id: ProfileId) -> Option<&Plan> {
        self.profiles.get(id.0).map(|entry| &entry.plan)
    }
}
