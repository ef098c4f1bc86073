//! A profile as it is authored. [`plan`](super::plan) checks and compiles it.

use super::controls::{Engagement, Flick, LockOn, Orders};
use super::{Claims, Policy, Teams};
use crate::base::keys::keys;
use crate::base::named_id;
use crate::base::setters::setters;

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

    setters! {
        /// Ignores anything nearer than this; 0 by default.
        min_range(min_range: f32);
        /// Keeps a held target out to this distance, which is at least the radius.
        keep_radius(radius: f32);
        /// A target within this distance can be hit now, and beats every one that is only within the radius.
        weapon_range(range: f32);
        /// Adds this to [the reach](crate::topics::armies#height) for each unit that the weapon is above its target, and
        /// takes it away for each below.
        range_per_height(range_per_height: f32);
        /// Ignores targets whose centre is not between these angles above the ground plane, from -90 to 90.
        pitch_degrees(lowest: f32, highest: f32) => pitch_degrees = Some([lowest, highest]);
        /// Ignores targets whose centre is farther above or below than this, as on another floor.
        max_height_difference(difference: f32);
        /// A slot cannot hit until its [heading](crate::Slot::set_heading) is within this angle of its target.
        aim_tolerance_degrees(degrees: f32);
        /// Ignores targets in another [`Region`](crate::Region), unless they are within the weapon range or ordered.
        same_region(same_region: bool);
        /// Measures distances and angles on the ground plane.
        planar(planar: bool);
        /// Measures distances between the edges of [`Body`](crate::Body) components.
        edge_to_edge(edge_to_edge: bool);
        /// The relations to pick; enemies by default.
        teams(teams: Teams);
        /// Lets the policies and target tags of this ability veto candidates. Add the ability first.
        ability(name: impl Into<String>) => ability = Some(name.into());
        /// Drops a candidate whose weighted average is 0.
        drop_zero_score(drop_zero_score: bool);
        /// A challenger must score more than the held target plus this; 0.05 by default.
        switch_margin(margin: f32);
        /// The least time between two takeovers by challengers; 0 by default.
        switch_cooldown_seconds(seconds: f64);
        /// The time between searches, spread over ticks by key; 0, each update, by default.
        scan_interval_seconds(seconds: f64);
        /// How long [`Slot::last_seen`](crate::Slot::last_seen) remembers a lost target; 0 by default.
        memory_seconds(seconds: f64);
        /// Searches only when asked to with [`Slot::request_pick`](crate::Slot::request_pick).
        on_demand(on_demand: bool);
        /// Never waits for the [search budget](crate::Targeting::set_search_budget), as suits players.
        budget_exempt(budget_exempt: bool);
        /// Prevents overkill, or caps attackers.
        claims(claims: Claims);
        /// The authority refuses a [`TargetReport`](crate::TargetReport) beyond this; 30 by default, and 0 is off.
        report_range(range: f32);
        /// Replaces the radius, as of a preset.
        with_radius(radius: f32) => radius;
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
