//! The one list of rules that chooses an area, for spawning and for activation.

use crate::director::areas::layout::Layout;
use crate::director::areas::regions::Regions;
use crate::director::learner::LearnerTable;
use crate::director::random::Random;
use crate::director::settings::learning::Learning;
use crate::director::settings::root::DirectorSettings;
use crate::director::settings::tables::CentreRule;

/// The areas that may be chosen. One that has been taken is not returned again.
pub(crate) trait Candidates {
    type Item;

    fn take_centre(&mut self) -> Option<Self::Item>;

    /// Must be false once [`take_any`](Self::take_any) has found nothing in the region.
    fn may_have(&self, region: u32) -> bool;

    /// An area of the region, or of any region, each as likely as another.
    fn take_any(&mut self, region: Option<u32>, random: &mut Random) -> Option<Self::Item>;
}

pub(crate) struct AreaChooser<'a> {
    centre_rule: CentreRule,
    pub central_area: u32,
    learner: Option<(&'a Learning, &'a LearnerTable, Regions)>,
}

impl<'a> AreaChooser<'a> {
    pub fn new(settings: &'a DirectorSettings, layout: &Layout, table: Option<&'a LearnerTable>) -> Self {
        let learner = settings.learner.as_ref().zip(table);
        let learner =
            learner.map(|(learning, table)| (learning, table, Regions::new(learning.regions, layout)));
        Self { centre_rule: settings.prefer_centre, central_area: layout.central_area(), learner }
    }

    pub fn regions(&self) -> Option<Regions> {
        self.learner.map(|(.., regions)| regions)
    }

    /// `last` is the area that was chosen last for the same purpose, and `follows` the one that the player
    /// is expected to come from.
    pub fn choose<C: Candidates>(
        &self,
        candidates: &mut C,
        last: Option<u32>,
        follows: Option<u32>,
        random: &mut Random,
    ) -> Option<C::Item> {
        let wants_centre = match self.centre_rule {
            CentreRule::Never => false,
            CentreRule::EveryOther => last != Some(self.central_area),
            CentreRule::WhenFree => true,
        };
        let centre = if wants_centre { candidates.take_centre() } else { None };
        centre
            .or_else(|| self.learnt(candidates, follows?, random))
            .or_else(|| candidates.take_any(None, random))
    }

    fn learnt<C: Candidates>(
        &self,
        candidates: &mut C,
        follows: u32,
        random: &mut Random,
    ) -> Option<C::Item> {
        let (learning, table, regions) = self.learner?;
        if random.fraction() < learning.exploration {
            return None;
        }
        loop {
            let region = table.best(regions.of(follows), |region| candidates.may_have(region), random)?;
            if let Some(item) = candidates.take_any(Some(region), random) {
                return Some(item);
            }
        }
    }
}
