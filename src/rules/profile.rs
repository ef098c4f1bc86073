//! A profile as it is authored. [`plan`](super::plan) checks and compiles it.

use super::claims::Claims;
use super::controls::{Engagement, Flick, LockOn, Orders};
use super::policy::Policy;
use super::relation::Teams;
use crate::base::keys::keys;
use crate::base::name::named_id;

named_id! {
    /// Names a [`Profile`].
    ProfileId
}

keys! {
    /// How a kind of unit picks its target. One profile serves any number of selectors.
    ///
    /// It is checked when it is added with [`Targeting::add_profile`](crate::Targeting::add_profile).
    ///
    /// Its serde form leaves out defaults, so it needs a self-describing format such as TOML or JSON, not postcard.
    ///
    /// ```
    /// # use swarmlock::prelude::*;
    /// let archer = Profile::within(20.0).policy(Distance::new().weight(2.0)).policy(Hurt::new());
    /// assert_eq!(Targeting::new(Up::Z).add_profile("archer", archer), Ok(ProfileId::of("archer")));
    /// ```
    #[derive(Clone, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize))]
    #[must_use]
    pub struct Profile {
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        radius: f32,
        ..
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        min_range: f32,
        keep_radius: Option<f32>,
        weapon_range: Option<f32>,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        range_per_height: f32,
        pitch_degrees: Option<[f32; 2]>,
        max_height_difference: Option<f32>,
        aim_tolerance_degrees: Option<f32>,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        same_region: bool,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        planar: bool,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        edge_to_edge: bool,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        teams: Teams,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        allow: Vec<String>,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        forbid: Vec<String>,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        only_on_order: Vec<String>,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        tiers: Vec<Vec<String>>,
        ability: Option<String>,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        drop_zero_score: bool,
        switch_margin: Option<f32>,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        switch_cooldown_seconds: f64,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        scan_interval_seconds: f64,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        memory_seconds: f64,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        on_demand: bool,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        budget_exempt: bool,
        report_range: Option<f32>,
        claims: Option<Claims>,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        policies: Vec<Policy>,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        orders: Orders,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        lock: LockOn,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        flick: Flick,
        #[cfg_attr(feature = "serde", serde(serialize_with = "as_some"))]
        engagement: Engagement,
    }
}

/// Every key is read as an `Option`, since a preset may supply it, and RON tells `Some(value)` from `value`.
#[cfg(feature = "serde")]
fn as_some<T: serde::Serialize, S: serde::Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_some(value)
}

impl Profile {
    /// Picks the nearest enemy up to and including `radius` away, until policies are added.
    pub fn within(radius: f32) -> Self {
        Self::blank(radius)
    }

    /// Adds a policy. The score is the weighted average of their ratings.
    pub fn policy(mut self, policy: impl Into<Policy>) -> Self {
        self.policies.push(policy.into());
        self
    }

    /// Ignores anything nearer than this; 0 by default.
    pub fn min_range(self, min_range: f32) -> Self {
        Self { min_range, ..self }
    }

    /// Keeps a held target out to this distance, which is at least the radius.
    pub fn keep_radius(self, radius: f32) -> Self {
        Self { keep_radius: Some(radius), ..self }
    }

    /// A target within this distance can be hit now, and beats every one that is only within the radius.
    pub fn weapon_range(self, range: f32) -> Self {
        Self { weapon_range: Some(range), ..self }
    }

    /// Adds this to [the reach](crate::topics::armies#height) for each unit that the weapon is above its target, and
    /// takes it away for each below.
    pub fn range_per_height(self, range_per_height: f32) -> Self {
        Self { range_per_height, ..self }
    }

    /// Ignores targets whose centre is not between these angles above the ground plane, from -90 to 90.
    pub fn pitch_degrees(self, lowest: f32, highest: f32) -> Self {
        Self { pitch_degrees: Some([lowest, highest]), ..self }
    }

    /// Ignores targets whose centre is farther above or below than this, as on another floor.
    pub fn max_height_difference(self, difference: f32) -> Self {
        Self { max_height_difference: Some(difference), ..self }
    }

    /// A slot cannot hit until its [heading](crate::Slot::set_heading) is within this angle of its target.
    pub fn aim_tolerance_degrees(self, degrees: f32) -> Self {
        Self { aim_tolerance_degrees: Some(degrees), ..self }
    }

    /// Ignores targets in another [`Region`](crate::Region), unless they are within the weapon range or ordered.
    pub fn same_region(self, same_region: bool) -> Self {
        Self { same_region, ..self }
    }

    /// Measures distances and angles on the ground plane.
    pub fn planar(self, planar: bool) -> Self {
        Self { planar, ..self }
    }

    /// Measures distances between the edges of [`Body`](crate::Body) components.
    pub fn edge_to_edge(self, edge_to_edge: bool) -> Self {
        Self { edge_to_edge, ..self }
    }

    /// The relations to pick; enemies by default.
    pub fn teams(self, teams: Teams) -> Self {
        Self { teams, ..self }
    }

    /// Picks only targets of at least one of these [`Categories`](crate::Categories).
    pub fn allow(mut self, categories: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.allow.extend(categories.into_iter().map(Into::into));
        self
    }

    /// Never picks a target of any of these categories, even under an order.
    pub fn forbid(mut self, categories: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.forbid.extend(categories.into_iter().map(Into::into));
        self
    }

    /// Picks a target of any of these categories, such as a wall, only under an order or a lock.
    pub fn only_on_order(mut self, categories: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.only_on_order.extend(categories.into_iter().map(Into::into));
        self
    }

    /// Adds a tier of categories below those added before. A higher tier wins whatever the score or margin,
    /// and targets in no tier come last.
    pub fn tier(mut self, categories: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.tiers.push(categories.into_iter().map(Into::into).collect());
        self
    }

    /// Lets the policies and target tags of this ability veto candidates. Add the ability first.
    pub fn ability(self, name: impl Into<String>) -> Self {
        Self { ability: Some(name.into()), ..self }
    }

    /// Drops a candidate whose weighted average is 0.
    pub fn drop_zero_score(self, drop_zero_score: bool) -> Self {
        Self { drop_zero_score, ..self }
    }

    /// A challenger must score more than the held target plus this; 0.05 by default.
    pub fn switch_margin(self, margin: f32) -> Self {
        Self { switch_margin: Some(margin), ..self }
    }

    /// The least time between two takeovers by challengers; 0 by default.
    pub fn switch_cooldown_seconds(self, seconds: f64) -> Self {
        Self { switch_cooldown_seconds: seconds, ..self }
    }

    /// The time between searches, spread over ticks by key; 0, each update, by default.
    pub fn scan_interval_seconds(self, seconds: f64) -> Self {
        Self { scan_interval_seconds: seconds, ..self }
    }

    /// How long [`Slot::last_seen`](crate::Slot::last_seen) remembers a lost target; 0 by default.
    pub fn memory_seconds(self, seconds: f64) -> Self {
        Self { memory_seconds: seconds, ..self }
    }

    /// Searches only when asked to with [`Slot::request_pick`](crate::Slot::request_pick).
    pub fn on_demand(self, on_demand: bool) -> Self {
        Self { on_demand, ..self }
    }

    /// Never waits for the [search budget](crate::Targeting::set_search_budget), as suits players.
    pub fn budget_exempt(self, budget_exempt: bool) -> Self {
        Self { budget_exempt, ..self }
    }

    /// Prevents overkill, or caps attackers.
    pub fn claims(self, claims: Claims) -> Self {
        Self { claims: Some(claims), ..self }
    }

    /// Sets how orders are followed. What `orders` leaves out stays as it is.
    pub fn orders(self, orders: Orders) -> Self {
        Self { orders: orders.over(self.orders), ..self }
    }

    /// Sets how a [`Player`](crate::Player) locks on. What `lock` leaves out stays as it is, so a preset can be tuned.
    pub fn lock(self, lock: LockOn) -> Self {
        Self { lock: lock.over(self.lock), ..self }
    }

    /// Sets how a flick moves a lock. What `flick` leaves out stays as it is.
    pub fn flick(self, flick: Flick) -> Self {
        Self { flick: flick.over(self.flick), ..self }
    }

    /// Sets when a selector is [`Engaged`](crate::Engaged). What `engagement` leaves out stays as it is.
    pub fn engagement(self, engagement: Engagement) -> Self {
        Self { engagement: engagement.over(self.engagement), ..self }
    }

    /// The authority refuses a [`TargetReport`](crate::TargetReport) beyond this; 30 by default, and 0 is off.
    pub fn report_range(self, range: f32) -> Self {
        Self { report_range: Some(range), ..self }
    }

    /// Replaces the radius, as of a preset.
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The distance that was given to [`within`](Self::within).
    pub fn radius(&self) -> f32 {
        self.radius
    }

    /// The policies, in authored order.
    pub fn policies(&self) -> &[Policy] {
        &self.policies
    }

    /// The policies, to tune before adding the profile again.
    pub fn policies_mut(&mut self) -> &mut [Policy] {
        &mut self.policies
    }
}
