//! Explaining and drawing picks.

use hecs::{Entity, World};

use super::Targeting;
use crate::ability::cast::Cast;
use crate::ability::components::Abilities;
use crate::ability::report::CastReport;
use crate::debug::Inspector;
use crate::debug::canvas::{Canvas, Drawing};
use crate::debug::explanation::{AbilityPreview, Explanation};
use crate::query::request::TargetQuery;
use crate::world::view::Frame;

impl Targeting {
    /// Says why a selector's slot has the target that the last update gave it. Most selectors have only slot 0.
    ///
    /// It changes nothing, and updates pay nothing for it. Each call visits every entity once.
    ///
    /// ```
    /// # use swarmlock::{hecs::World, *};
    /// let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
    /// let archer = targeting.add_profile("archer", Profile::within(20.0))?;
    /// let elf = world.spawn((Pose::at([0.0, 0.0, 0.0]), Team(1), Selector::new(archer)));
    /// let orc = world.spawn((Pose::at([25.0, 0.0, 0.0]), Team(2), Targetable::default()));
    /// targeting.update(&mut world, std::time::Duration::from_millis(50));
    ///
    /// let explanation = targeting.explain(&world, elf, 0);
    /// println!("{explanation}");
    /// assert_eq!(explanation.candidate(orc).unwrap().rejected_by.as_ref().unwrap().check, Check::Range);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn explain(&self, world: &World, selector: Entity, slot: usize) -> Explanation {
        self.explain_with(world, selector, slot, Frame::new())
    }

    /// As [`explain`](Self::explain), lending this frame's data to the game's own policies and occluder.
    pub fn explain_with(
        &self,
        world: &World,
        selector: Entity,
        slot: usize,
        frame: Frame<'_>,
    ) -> Explanation {
        let mut explanation = self.inspector(world, frame).explain_slot(selector, slot);
        let Some(target) = explanation.target else { return explanation };
        let mut reports = self.preview_slot(world, selector, slot, frame);
        if let (true, Ok(granted)) = (reports.is_empty(), world.get::<&Abilities>(selector)) {
            let cast = |ability| Cast::new(selector, ability, target);
            reports.extend(granted.iter().map(|ability| self.preview_with(world, cast(ability), frame)));
        }
        let name = |report: &CastReport| self.ability_name(report.cast().ability()).unwrap_or_default();
        explanation.abilities =
            reports.into_iter().map(|report| AbilityPreview::new(name(&report), report)).collect();
        explanation.abilities.sort_by(|a, b| a.ability.cmp(&b.ability));
        explanation
    }

    /// Says why [`best`](Self::best) finds what it does for a query.
    pub fn explain_query(&self, world: &World, query: &TargetQuery<'_>) -> Explanation {
        self.inspector(world, query.frame).explain_query(query)
    }

    /// Draws selectors and grid cells as the last update found them.
    pub fn draw(&self, world: &World, drawing: Drawing<'_>, canvas: &mut dyn Canvas) {
        self.inspector(world, drawing.frame).draw(drawing, canvas);
    }

    fn inspector<'a>(&'a self, world: &'a World, frame: Frame<'a>) -> Inspector<'a> {
        Inspector {
            finder: self.finder(world),
            in_flight: &self.in_flight,
            events: self.events(),
            now: self.clock.now(),
            frame,
        }
    }
}
