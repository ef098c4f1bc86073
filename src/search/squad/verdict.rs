//! The [exact](crate::search::exact) verdict on one target in each lane of a squad.

use super::{Squad, Squads};
use crate::search::exact::{self, Pairs, Scores};
use crate::search::index::Index;
use crate::search::lanes::{LANE_COUNTS, LANES, lanes};
use crate::search::pack::Scattered;
use crate::search::scene::Meter;
use crate::space::simd::Simd;

struct Duels<'a> {
    index: &'a Index,
    squad: Squad<'a>,
    targets: Scattered<'a>,
}

impl<S: Simd> Pairs<S> for Duels<'_> {
    #[inline(always)]
    fn offset(&self, axis: usize) -> S {
        self.targets.position::<S>(axis) - S::load(&self.squad.pack.position[axis])
    }

    #[inline(always)]
    fn extents(&self) -> [S; 2] {
        [S::load(&self.squad.pack.extent), self.targets.extent()]
    }

    #[inline(always)]
    fn facing(&self) -> [S; 3] {
        S::load_axes(self.index.facings_of(self.squad.number))
    }

    #[inline(always)]
    fn health(&self) -> S {
        self.targets.health()
    }
}

impl Squads<'_> {
    /// Judges the targets at `places` in the lanes that are `asked`, by all but the costly vetoes.
    #[inline(always)]
    pub(super) fn score<S: Simd>(&self, squad: Squad<'_>, places: S, asked: u8, meter: &Meter) -> Scores<S> {
        let (index, drill) = (&self.scene.crowd.index, squad.drill);
        let places = S::mask(asked).select(places, squad.places());
        let known = match drill.layer {
            Some([first, end]) if !index.oddities.fog => {
                // The highest bit of a difference is its sign.
                let before_first = places.plus_words(S::of_word(first.wrapping_neg())).bits();
                asked & places.plus_words(S::of_word(end.wrapping_neg())).bits() & !before_first
            }
            _ => self.recognised(squad, places.words(), asked),
        };
        meter.count_pairs(LANE_COUNTS[usize::from(known)].into());
        let duels = Duels { index, squad, targets: Scattered::at(index.packs(), places) };
        exact::score(drill.plan, drill.space, S::load(&drill.radius), &duels, known)
    }

    /// Those of the lanes that are `asked` that have another unit at `places`, a target that they want and see.
    #[inline(never)]
    fn recognised(&self, squad: Squad<'_>, places: [u32; LANES], asked: u8) -> u8 {
        let index = &self.scene.crowd.index;
        let is_recognised = |lane: usize| {
            let (place, side) = (places[lane], squad.crew.badges[lane].side);
            index.is_target(place)
                & (place != squad.place(lane))
                & self
                    .scene
                    .diplomacy
                    .wanted(side, squad.drill.plan.teams)
                    .contains(index.badge_at(place).side)
                && self.scene.shows(place, side)
        };
        lanes(asked).fold(0, |all, lane| all | u8::from(is_recognised(lane)) << lane)
    }

    /// Those of the lanes that are `asked` whose target at `places` is in sight.
    #[inline(always)]
    pub(super) fn seen(&self, squad: Squad<'_>, places: &[u32; LANES], asked: u8, meter: &Meter) -> u8 {
        let plan = squad.drill.plan;
        if !plan.shortcuts.costly_vetoes {
            return asked;
        }
        let is_seen = |lane: usize| self.scene.is_in_sight(plan, squad.place(lane), places[lane], meter);
        lanes(asked).fold(0, |seen, lane| seen | u8::from(is_seen(lane)) << lane)
    }
}
