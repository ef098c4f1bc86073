//! Categories and tags that a profile names and no entity has.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};

use super::Auditor;
use super::finding::Finding;
use crate::ability::Operation;
use crate::base::{Name, NameSet};
use crate::rules::{AbilityId, Kind, NameKind, NameMask, Policy, Profile};
use crate::select::Snapshot;
use crate::world::{Categories, Tags};

#[derive(Default)]
struct Named<'a> {
    categories: BTreeSet<&'a String>,
    tags: BTreeSet<&'a String>,
}

impl<'a> Named<'a> {
    fn add_policies(&mut self, policies: &'a [Policy]) {
        for policy in policies {
            let is_of_tags = matches!(policy.kind, Kind::AllTags | Kind::AnyTag);
            let names = if is_of_tags { &mut self.tags } else { &mut self.categories };
            names.extend(policy.names());
            self.categories.extend(policy.table.iter().flat_map(|table| table.keys()));
            self.add_policies(policy.parts());
        }
    }
}

impl Auditor<'_> {
    pub(super) fn unused_names(&self, is_audited: impl Fn(&str) -> bool) -> Vec<Finding> {
        let mut profiles: Vec<_> =
            self.rulebook.profiles.iter().filter(|(name, _)| is_audited(name)).collect();
        profiles.sort_unstable_by_key(|(name, _)| *name);
        let present = LazyCell::new(|| self.names_in_world());
        let exists = |kind, name: &str| match self.pick {
            None => present[kind as usize].contains(&Name::of(name)),
            Some(pick) => self.is_in_snapshot(pick.snapshot, kind, name),
        };
        let mut findings = Vec::new();
        for (profile, entry) in profiles {
            let named = self.named_by(&entry.profile);
            let categories = named.categories.iter().filter(|name| !exists(NameKind::Category, name));
            let tags = named.tags.iter().filter(|name| !exists(NameKind::Tag, name) && !self.is_added(name));
            for (kind, name) in
                categories.map(|name| ("category", name)).chain(tags.map(|name| ("tag", name)))
            {
                let message = format!(
                    "profile `{profile}` names the {kind} `{name}`, which no entity has; check its spelling"
                );
                findings.push(Finding::new(Vec::new(), message));
            }
        }
        findings
    }

    fn named_by<'a>(&'a self, profile: &'a Profile) -> Named<'a> {
        let mut named = Named::default();
        named.categories.extend(
            profile.tiers.iter().chain([&profile.allow, &profile.forbid, &profile.only_on_order]).flatten(),
        );
        for policies in [profile.policies(), profile.lock.policies(), profile.flick.policies()] {
            named.add_policies(policies);
        }
        if let Some(name) = &profile.ability
            && let Some(ability) = self.abilities.get(AbilityId::of(name)).map(|compiled| &compiled.authored)
        {
            named.tags.extend(ability.target_required_tags.iter().chain(&ability.target_blocked_by_tags));
        }
        named
    }

    /// By [`NameKind`].
    fn names_in_world(&self) -> [HashSet<Name>; 2] {
        let (mut categories, mut tags) = (self.world.query::<&Categories>(), self.world.query::<&Tags>());
        [
            categories.iter().flat_map(|names| names.0.as_slice()).copied().collect(),
            tags.iter().flat_map(|names| names.0.as_slice()).copied().collect(),
        ]
    }

    /// A name that no plan reads is not in the snapshot, and is taken to exist. An empty snapshot proves nothing.
    fn is_in_snapshot(&self, snapshot: &Snapshot, kind: NameKind, name: &str) -> bool {
        let (mut mask, table) = (NameMask::new(kind, NameSet::of([name])), &snapshot.crowd.table);
        table.rows.is_empty()
            || !self.rulebook.needs.covers(mask.bind(&mut self.rulebook.name_bits.clone()))
            || snapshot.members().any(|(row, _)| table.unit(row).has_any(&mask))
    }

    /// Such a tag comes and goes.
    fn is_added(&self, name: &str) -> bool {
        let mut effects = self.abilities.iter().flat_map(|ability| &ability.effects);
        effects.any(|effect| matches!(effect.operation, Operation::Tag { tag, present: true, .. } if tag.0 == Name::of(name)))
    }
}
