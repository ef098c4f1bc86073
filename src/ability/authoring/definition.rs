//! An ability as it is authored. [`compiled`](super::compiled) checks and compiles it.

use std::collections::BTreeMap;

use super::area::AbilityArea;
use super::effect::Effect;
use super::policy::{AbilityPolicy, PolicyEntry};
use crate::base::keys::keys;
use crate::base::setters::setters;

keys! {
    /// What may be used on whom, at what price and to what effect. One ability serves any number of entities.
    ///
    /// It is checked when it is added with [`Targeting::add_ability`](crate::Targeting::add_ability), and
    /// granted through [`Abilities`](crate::Abilities).
    ///
    /// Like that of a [`Profile`](crate::Profile), its serde form is for self-describing formats.
    ///
    /// ```
    /// # use swarmlock::prelude::*;
    /// let bolt = Ability::new().policy("reach", AbilityPolicy::range(10.0)).effect(Effect::damage(20.0));
    /// assert_eq!(Targeting::new(Up::Z).add_ability("bolt", bolt), Ok(AbilityId::of("bolt")));
    /// ```
    #[derive(Clone, Debug, Default, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    #[must_use]
    pub struct Ability {
        ..
        allow_dead: bool,
        required_tags: Vec<String>,
        blocked_by_tags: Vec<String>,
        target_required_tags: Vec<String>,
        target_blocked_by_tags: Vec<String>,
        cooldown_seconds: f64,
        charges: Option<u32>,
        recharge_seconds: Option<f64>,
        ticket_seconds: Option<f64>,
        requires: BTreeMap<String, f32>,
        cost: BTreeMap<String, f32>,
        policies: Vec<PolicyEntry>,
        effects: Vec<Effect>,
        area: Option<AbilityArea>,
        land_unseen: bool,
        wind_up_seconds: f64,
        steady_rate: bool,
        shared_cooldown: Option<SharedCooldown>,
    }
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
pub(crate) struct SharedCooldown {
    pub group: String,
    pub seconds: f64,
}

impl Ability {
    /// Free, always ready and without effect, on any living target.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a policy. They are asked in order, and a rejection names the policy by `id`.
    pub fn policy(mut self, id: impl Into<String>, policy: AbilityPolicy) -> Self {
        self.policies.push(PolicyEntry::Own(AbilityPolicy { id: Some(id.into()), ..policy }));
        self
    }

    /// Adds a policy from [`Targeting::add_ability_policy`](crate::Targeting::add_ability_policy). Its name is
    /// its id.
    pub fn shared_policy(mut self, name: impl Into<String>) -> Self {
        self.policies.push(PolicyEntry::Shared(name.into()));
        self
    }

    setters! {
        /// Accepts dead targets as well as living ones.
        allow_dead(allow_dead: bool);
        /// The wait after each activation; 0 by default.
        cooldown_seconds(cooldown_seconds: f64);
        /// Starts each cooldown when the last one ended, so that steady fire has
        /// [one rate at any shorter tick](crate::topics::abilities#timing).
        steady_rate(steady_rate: bool);
        /// A cast that passes its checks waits this long, is checked again in
        /// [`execute`](crate::Targeting::execute), and only then pays and acts.
        wind_up_seconds(wind_up_seconds: f64);
        /// Its effects on the target go to everyone in this area instead. It is paid for once.
        area(area: AbilityArea);
        /// A deferred cast lands even if fog has hidden its target since.
        land_unseen(land_unseen: bool);
        /// How many uses a grant holds; unlimited by default.
        charges(charges: u32);
        /// Spent charges come back one at a time, each after this long; never by default.
        recharge_seconds(seconds: f64);
        /// How long the [`Ticket`](crate::Ticket) of a deferred cast stays open; 60 s by default.
        ticket_seconds(seconds: f64);
    }

    /// The source must have this tag.
    pub fn required_tag(mut self, tag: impl Into<String>) -> Self {
        self.required_tags.push(tag.into());
        self
    }

    /// The source must not have this tag.
    pub fn blocked_by_tag(mut self, tag: impl Into<String>) -> Self {
        self.blocked_by_tags.push(tag.into());
        self
    }

    /// The target must have this tag.
    pub fn target_required_tag(mut self, tag: impl Into<String>) -> Self {
        self.target_required_tags.push(tag.into());
        self
    }

    /// The target must not have this tag.
    pub fn target_blocked_by_tag(mut self, tag: impl Into<String>) -> Self {
        self.target_blocked_by_tags.push(tag.into());
        self
    }

    /// Puts it in a group. Each use makes all of that group which the source is granted wait at least this long.
    pub fn shared_cooldown(self, group: impl Into<String>, seconds: f64) -> Self {
        Self { shared_cooldown: Some(SharedCooldown { group: group.into(), seconds }), ..self }
    }

    /// Sets how much of an attribute the source must have. One that it lacks counts as 0.
    pub fn requires(mut self, attribute: impl Into<String>, amount: f32) -> Self {
        self.requires.insert(attribute.into(), amount);
        self
    }

    /// Sets how much of an attribute the source pays. One that it lacks counts as 0.
    pub fn cost(mut self, attribute: impl Into<String>, amount: f32) -> Self {
        self.cost.insert(attribute.into(), amount);
        self
    }

    /// Adds an effect. They are applied in order, after the costs.
    pub fn effect(mut self, effect: Effect) -> Self {
        self.effects.push(effect);
        self
    }
}
