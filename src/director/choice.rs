//! The one list of rules that chooses an area, for spawning and for activation.

use super::dice::Dice;
use super::layout::Layout;
use super::learner::{LearnerTable, Learning, Regions};
use super::settings::{CentreRule, DirectorSettings};

/// The areas that may be chosen. One that has been taken is not offered again.
pub(super) trait Offer {
    type Pick;

    fn take_centre(&mut self) -> Option<Self::Pick>;

    /// Must be false once [`take_any`](Self::take_any) has found nothing in the region.
    fn may_have(&self, region: u32) -> bool;

    /// An area of the region, or of any region, each as likely as another.
    fn take_any(&mut self, region: Option<u32>, dice: &mut Dice) -> Option<Self::Pick>;
}

pub(super) struct Rules<'a> {
    centre_rule: CentreRule,
    pub central_area: u32,
    learner: Option<(&'a Learning, &'a LearnerTable, Regions)>,
}

impl<'a> Rules<'a> {
    pub fn new(settings: &'a DirectorSettings, layout: &Layout, table: Option<&'a LearnerTable>) -> Self {
        let learner = settings.learner.as_ref().zip(table);
        Self {
            centre_rule: settings.prefer_centre,
            central_area: layout.central_area(),
            learner: learner.map(|(learning, table)| (learning, table, learning.regions_of(layout))),
        }
    }

    /// The regions that an offer will be asked about.
    pub fn regions(&self) -> Option<Regions> {
        self.learner.map(|(.., regions)| regions)
    }

    /// `last` is the area that was chosen last for the same purpose, and `follows` the one that the player
    /// is expected to come from.
    pub fn choose<O: Offer>(
        &self,
        offer: &mut O,
        last: Option<u32>,
        follows: Option<u32>,
        dice: &mut Dice,
    ) -> Option<O::Pick> {
        let wants_centre = match self.centre_rule {
            CentreRule::Never => false,
            CentreRule::EveryOther => last != Some(self.central_area),
            CentreRule::WhenFree => true,
        };
        let centre = if wants_centre { offer.take_centre() } else { None };
        centre.or_else(|| self.learnt(offer, follows?, dice)).or_else(|| offer.take_any(None, dice))
    }

    fn learnt<O: Offer>(&self, offer: &mut O, follows: u32, dice: &mut Dice) -> Option<O::Pick> {
        let (_, table, regions) = self.learner.filter(|(learning, ..)| !learning.explores(dice))?;
        loop {
            let region = table.best(regions.of(follows), |region| offer.may_have(region), dice)?;
            if let Some(pick) = offer.take_any(Some(region), dice) {
                return Some(pick);
            }
        }
    }
}
