use std::time::Duration;

use hecs::{Entity, World};

use super::Targeting;
use crate::ability::check::preview;
use crate::ability::{
    Ability, AbilityPolicy, AbilityStatus, AbilitySystem, Cast, CastQueue, CastReport, Committer, Context,
    CustomAttribute, EffectEvent, Landing, Readiness, Stage, Ticket,
};
use crate::base::{Error, Time};
use crate::rules::AbilityId;
use crate::select::guard;
use crate::world::{CustomGate, Frame};

impl Targeting {
    /// Adds an ability, or replaces the one of that name. A refused one changes nothing.
    ///
    /// [The manual](crate::topics::abilities#keys) says what a replacement keeps.
    pub fn add_ability(&mut self, name: &str, ability: Ability) -> Result<AbilityId, Error> {
        self.abilities.registry.add(name, ability, &self.setup, &mut self.rulebook)
    }

    /// Adds a policy for [`Ability::shared_policy`], or replaces it in every ability that uses it.
    pub fn add_ability_policy(&mut self, name: &str, policy: AbilityPolicy) -> Result<(), Error> {
        self.abilities.registry.add_policy(name, policy, &self.setup, &mut self.rulebook)
    }

    /// Adds or replaces an ability policy of the game's own, for [`AbilityPolicy::custom`].
    ///
    /// It can read any component, but can neither write one nor cast.
    ///
    /// ```
    /// # use swarmlock::{hecs::Entity, prelude::*, topics::{abilities::*, profiles::View}};
    /// struct Wounded;
    ///
    /// impl CustomGate for Wounded {
    ///     fn check(&self, _source: Entity, target: Entity, view: &View<'_>) -> Verdict {
    ///         let Some(health) = view.get::<Health>(target) else { return Verdict::Deny };
    ///         if health.current < health.max { Verdict::Allow } else { Verdict::DenyBecause("unhurt") }
    ///     }
    /// }
    ///
    /// Targeting::new(Up::Y).add_custom_gate("wounded", Wounded);
    /// ```
    pub fn add_custom_gate(&mut self, name: &str, gate: impl CustomGate) {
        self.setup.custom_gates.insert(name, Box::new(gate));
    }

    /// Makes abilities find the attribute `name` in a component of the game's own. Fails for `health`.
    pub fn add_custom_attribute(&mut self, name: &str, attribute: impl CustomAttribute) -> Result<(), Error> {
        self.abilities.registry.add_attribute(name, attribute, &self.setup, &mut self.rulebook)
    }

    /// The ability with this id.
    pub fn ability(&self, id: AbilityId) -> Option<&Ability> {
        self.abilities.registry.get(id).map(|compiled| &compiled.authored)
    }

    /// The name that an ability was added under.
    pub fn ability_name(&self, id: AbilityId) -> Option<&str> {
        self.abilities.registry.get(id).map(|compiled| compiled.name.as_str())
    }

    /// The cooldown and charges of an ability, if the entity is granted it.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut Abilities` on any entity of this one's archetype.
    pub fn ability_status(&self, world: &World, entity: Entity, ability: AbilityId) -> Option<AbilityStatus> {
        preview::status(&self.cast_context(Frame::new()), world, entity, ability)
    }

    /// The outcome that [`activate`](Self::activate) would have. It changes nothing.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of the transform, the health or another component that the checks read, on any
    /// entity in the archetype of the source or the target.
    pub fn preview(&self, world: &World, cast: Cast) -> CastReport {
        self.preview_with(world, cast, Frame::new())
    }

    /// As [`preview`](Self::preview), lending this frame's data to the game's own policies and occluder.
    ///
    /// # Panics
    ///
    /// As [`preview`](Self::preview) does.
    pub fn preview_with(&self, world: &World, cast: Cast, frame: Frame<'_>) -> CastReport {
        preview::preview(&self.cast_context(frame), &self.abilities.commits.wind_ups, world, cast)
    }

    /// A preview of the source, the target and the policies alone, for a game that keeps its own stats.
    ///
    /// It needs no grant, and ignores tags, cooldown, charges, requirements and costs.
    ///
    /// # Panics
    ///
    /// As [`preview`](Self::preview) does.
    pub fn check_policies(&self, world: &World, cast: Cast) -> CastReport {
        self.check_policies_with(world, cast, Frame::new())
    }

    /// As [`check_policies`](Self::check_policies), lending this frame's data.
    ///
    /// # Panics
    ///
    /// As [`preview`](Self::preview) does.
    pub fn check_policies_with(&self, world: &World, cast: Cast, frame: Frame<'_>) -> CastReport {
        preview::check_policies(&self.cast_context(frame), world, cast)
    }

    /// Checks a cast and, only if it passes everything, commits it. For many, prefer [`submit`](Self::submit).
    pub fn activate(&mut self, world: &mut World, cast: Cast) -> CastReport {
        self.activate_with(world, cast, Frame::new())
    }

    /// As [`activate`](Self::activate), lending this frame's data.
    pub fn activate_with(&mut self, world: &mut World, cast: Cast, frame: Frame<'_>) -> CastReport {
        self.commit(world, frame, |committer, _, world| committer.activate(world, cast, None, Stage::Start))
    }

    /// As [`activate`](Self::activate), on the cast's target and on these, such as a [`chain`](Self::chain) found.
    ///
    /// [The manual](crate::topics::abilities#points-areas-and-lists) says who is checked and who is hit.
    pub fn activate_on(&mut self, world: &mut World, cast: Cast, victims: &[Entity]) -> CastReport {
        self.activate_on_with(world, cast, victims, Frame::new())
    }

    /// As [`activate_on`](Self::activate_on), lending this frame's data.
    pub fn activate_on_with(
        &mut self,
        world: &mut World,
        cast: Cast,
        victims: &[Entity],
        frame: Frame<'_>,
    ) -> CastReport {
        self.commit(world, frame, |committer, _, world| {
            committer.activate(world, cast, Some(victims), Stage::Start)
        })
    }

    /// Queues a cast with its victims, as [`activate_on`](Self::activate_on) takes them.
    pub fn submit_on(&self, cast: Cast, victims: &[Entity]) {
        self.abilities.queue.submit_listed((cast, victims.into()));
    }

    /// The cast that an entity is [winding up](Ability::wind_up_seconds), and the time that is left.
    pub fn wind_up(&self, source: Entity) -> Option<(Cast, Duration)> {
        let wind_up = self.abilities.commits.wind_ups.of(source)?;
        Some((wind_up.cast, self.clock.now().wait_until(wind_up.ends)))
    }

    /// Ends an entity's wind-up at no cost, and returns its cast. The next [`execute`](Self::execute) reports it.
    pub fn interrupt(&mut self, source: Entity) -> Option<Cast> {
        self.abilities.commits.wind_ups.interrupt(source)
    }

    /// Queues a cast, from any thread. It is checked by the next [`execute`](Self::execute), not now.
    #[inline]
    pub fn submit(&self, cast: Cast) {
        self.abilities.queue.submit(&[cast]);
    }

    /// Queues several casts. It locks the queue once, where [`submit`](Self::submit) does so for each.
    pub fn submit_all(&self, casts: &[Cast]) {
        self.abilities.queue.submit(casts);
    }

    /// Runs the queued casts and those of [`AutoFire`](crate::AutoFire) as one batch. Call it after each update.
    ///
    /// The result is that of activating them one by one: by [order](Cast::with_order), then by the source's key,
    /// the slot, the target's key, the ability's id, and last the point, the scale and the list.
    /// The reports are in that order, after those of the
    /// wind-ups that were interrupted or have ended.
    pub fn execute(&mut self, world: &mut World) -> &[CastReport] {
        self.execute_with(world, Frame::new())
    }

    /// As [`execute`](Self::execute), lending this frame's data.
    pub fn execute_with(&mut self, world: &mut World, frame: Frame<'_>) -> &[CastReport] {
        self.commit(world, frame, |committer, queue, world| queue.execute(committer, world));
        self.cast_reports()
    }

    /// What the last [`execute`](Self::execute) returned.
    pub fn cast_reports(&self) -> &[CastReport] {
        &self.abilities.queue.reports
    }

    /// The effects that activations, batches and landings have applied since the last update, in order, after the tags
    /// that it has ended.
    pub fn effect_events(&self) -> &[EffectEvent] {
        &self.abilities.commits.events
    }

    /// Applies the effects of a deferred cast, unless its target is no longer valid. No policy is asked again.
    pub fn land(&mut self, world: &mut World, ticket: Ticket) -> Landing {
        self.land_with(world, ticket, Frame::new())
    }

    /// As [`land`](Self::land), lending this frame's data to the game's own attributes.
    pub fn land_with(&mut self, world: &mut World, ticket: Ticket, frame: Frame<'_>) -> Landing {
        self.commit(world, frame, |committer, _, world| committer.land(world, ticket))
    }

    /// Lands every open ticket, oldest first, and returns how many hit.
    ///
    /// Straight after a batch of deferred casts, this makes a fair fight: nobody died before firing.
    pub fn land_all(&mut self, world: &mut World) -> usize {
        self.land_all_with(world, Frame::new())
    }

    /// As [`land_all`](Self::land_all), lending this frame's data to the game's own attributes.
    pub fn land_all_with(&mut self, world: &mut World, frame: Frame<'_>) -> usize {
        self.commit(world, frame, |committer, _, world| committer.land_all(world))
    }

    /// Closes a ticket without effect or refund, as for a miss. Returns whether it was open.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        self.ability_parts(Frame::new()).0.cancel(ticket)
    }

    /// The open tickets and their casts, oldest first.
    pub fn open_tickets(&self) -> impl Iterator<Item = (Ticket, Cast)> {
        self.abilities.commits.tickets.open()
    }

    pub(super) fn abilities_before_selection(&mut self, world: &mut World, frame: Frame<'_>, before: Time) {
        let (mut committer, _, readiness) = self.ability_parts(frame);
        committer.begin_tick(world, before);
        readiness.update(&committer.context, world);
    }

    /// Runs commits, marks their deaths in the snapshot so that queries no longer find those, and alerts guards.
    fn commit<T>(
        &mut self,
        world: &mut World,
        frame: Frame<'_>,
        run: impl FnOnce(&mut Committer<'_>, &mut CastQueue, &mut World) -> T,
    ) -> T {
        let earlier = self.effect_events().len();
        let (mut committer, queue, _) = self.ability_parts(frame);
        let result = run(&mut committer, queue, world);
        if !(std::mem::take(&mut self.abilities.commits.may_have_deaths) || self.may_have_wards) {
            return result;
        }
        for event in &self.abilities.commits.events[earlier..] {
            if let Some(is_killed) = event.death_change() {
                self.snapshot.set_killed(event.entity, is_killed);
            }
            if self.may_have_wards && event.is_attack() {
                guard::tell_guards(world, event.entity, event.source);
            }
        }
        result
    }

    pub(super) fn cast_context<'a>(&'a self, frame: Frame<'a>) -> Context<'a> {
        let Self { setup, rulebook, clock, abilities, snapshot, .. } = self;
        Context { setup, rulebook, registry: &abilities.registry, snapshot, now: clock.now(), frame }
    }

    fn ability_parts<'a>(
        &'a mut self,
        frame: Frame<'a>,
    ) -> (Committer<'a>, &'a mut CastQueue, &'a mut Readiness) {
        let Self { setup, rulebook, clock, in_flight, abilities, snapshot, .. } = self;
        let AbilitySystem { registry, queue, commits, readiness } = abilities;
        let context = Context { setup, rulebook, registry, snapshot, now: clock.now(), frame };
        (Committer { context, state: commits, in_flight }, queue, readiness)
    }
}
