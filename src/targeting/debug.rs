use hecs::{Entity, World};

use super::Targeting;
use crate::ability::check::preview::preview_slot;
use crate::ability::{Abilities, Cast, CastReport};
use crate::debug::Inspector;
use crate::debug::audit::finding::Finding;
use crate::debug::audit::{AuditedPick, Auditor};
use crate::debug::canvas::{Canvas, Drawing};
use crate::debug::explanation::{AbilityPreview, Explanation};
use crate::query::TargetQuery;
use crate::world::Frame;

impl Targeting {
    /// Says why a selector's slot has the target that the last update gave it. Most selectors have only slot 0.
    ///
    /// It changes nothing. [The manual](crate::topics::debugging) has an example, and says what it costs.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a component that it reads: `Selector`, those of
    /// [`preview`](Self::preview) if the unit has a target, and the transforms of units that the snapshot lacks.
    pub fn explain(&self, world: &World, selector: Entity, slot: usize) -> Explanation {
        self.explain_with(world, selector, slot, Frame::new())
    }

    /// As [`explain`](Self::explain), lending this frame's data to the game's own policies and occluder.
    ///
    /// # Panics
    ///
    /// As [`explain`](Self::explain) does.
    pub fn explain_with(
        &self,
        world: &World,
        selector: Entity,
        slot: usize,
        frame: Frame<'_>,
    ) -> Explanation {
        let mut explanation = self.inspector(world, frame).explain_slot(selector, slot);
        self.add_findings(world, &mut explanation, Some(selector));
        let Some(target) = explanation.target else { return explanation };
        let wind_ups = &self.abilities.commits.wind_ups;
        let mut reports = preview_slot(&self.cast_context(frame), wind_ups, world, selector, slot);
        if let (true, Ok(granted)) = (reports.is_empty(), world.get::<&Abilities>(selector)) {
            let cast = |ability| Cast::new(selector, ability, target);
            reports.extend(granted.iter().map(|ability| self.preview_with(world, cast(ability), frame)));
        }
        let preview = |report: CastReport| AbilityPreview {
            ability: self.ability_name(report.cast().ability()).unwrap_or_default().to_owned(),
            // The casts of `AutoFire` are those that go last in a batch.
            automatic: report.cast().order() == u64::MAX,
            report,
        };
        explanation.abilities = reports.into_iter().map(preview).collect();
        explanation.abilities.sort_by(|a, b| a.ability.cmp(&b.ability));
        explanation
    }

    /// Says why [`best`](Self::best) finds what it does for a query, or why it finds nothing.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a component that [the query reads](TargetQuery#borrows), or of the transform of
    /// a unit that the snapshot lacks.
    pub fn explain_query(&self, world: &World, query: &TargetQuery<'_>) -> Explanation {
        let mut explanation = self.inspector(world, query.frame).explain_query(query);
        self.add_findings(world, &mut explanation, None);
        explanation
    }

    /// Lists [the likely mistakes](crate::topics::debugging#auditing-a-world) that no update reports.
    ///
    /// It visits every entity of the live world, and needs no update first.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut` of a `Key`, `Categories`, `Tags`, `Selector`, `Abilities`, `Player` or `Engaged`.
    pub fn audit(&self, world: &World) -> Vec<Finding> {
        self.auditor(world, None).audit_world()
    }

    /// Draws selectors and grid cells as the last update found them.
    ///
    /// # Panics
    ///
    /// If the game holds `&mut Selector`. Scores and rejections also read the transforms of units that the snapshot
    /// lacks.
    pub fn draw(&self, world: &World, drawing: Drawing<'_>, canvas: &mut dyn Canvas) {
        self.inspector(world, drawing.frame).draw(drawing, canvas);
    }

    fn auditor<'a>(&'a self, world: &'a World, pick: Option<AuditedPick<'a>>) -> Auditor<'a> {
        let Self { rulebook, abilities, clock, .. } = self;
        Auditor { world, rulebook, abilities: &abilities.registry, now: clock.now(), pick }
    }

    fn add_findings(&self, world: &World, explanation: &mut Explanation, selector: Option<Entity>) {
        let snapshot = self.finder(world).snapshot;
        let pick = AuditedPick { snapshot, reads_abilities: explanation.target.is_some() };
        explanation.findings = self.auditor(world, Some(pick)).audit_pick(explanation, selector);
    }

    fn inspector<'a>(&'a self, world: &'a World, frame: Frame<'a>) -> Inspector<'a> {
        let (finder, now) = (self.finder(world), self.clock.now());
        Inspector { finder, in_flight: &self.in_flight, events: self.events(), now, frame }
    }
}
