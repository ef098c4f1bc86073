//! The targets near one squad, and each lane's two highest [hopes](crate::search::hope) among them.

use bytemuck::Zeroable;

use super::standings::Standings;
use crate::rules::relation::Sides;
use crate::search::hope::{Form, Leaders, NUMBERS, Optimist, merit, numbered};
use crate::search::index::Index;
use crate::search::lanes::{Entries, LANE_COUNTS, LANES, Roll};
use crate::search::nearby::{Nearby, Walk};
use crate::search::pack::Pack;
use crate::search::vicinity::{Lookout, Ruler, Taper};
use crate::space::simd::Simd;

/// Up to this many, a taper costs more than it saves.
const FEW_PACKS: usize = 8;
/// With more contenders than this for each lane that searches, scouts are quicker.
const PER_LANE: usize = 48;
const _: () = assert!(PER_LANE * LANES <= NUMBERS);

/// Those of all the squads of a block.
#[derive(Zeroable)]
pub(super) struct Contenders {
    packs: Roll<2048>,
    places: Roll<4096>,
}

impl Contenders {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.packs.clear();
        self.places.clear();
    }

    /// Lists the packs in a vicinity, unless they are too many.
    #[inline(always)]
    pub fn list_packs<S: Simd>(
        &mut self,
        index: &Index,
        nearby: &Nearby,
        ruler: Ruler<S>,
    ) -> Option<Entries> {
        if ruler.is_simple() {
            nearby.packs(Walk::new(index, None), |_| ruler.simple_in(ruler.space), &mut self.packs)
        } else {
            nearby.packs(Walk::new(index, None), |_| ruler, &mut self.packs)
        }
    }

    /// Lists the targets of those packs that are in the vicinity, and of the sides that `only` gives, unless they
    /// are too many.
    #[inline(always)]
    pub fn list_targets<S: Simd>(
        &mut self,
        index: &Index,
        lookout: &Lookout<'_, S>,
        standings: &Standings<S>,
        only: Option<Sides>,
    ) -> Option<Entries> {
        let (Standings { vicinity, listed: packs, searching, .. }, plan) = (standings, lookout.plan);
        let (ruler, floor) = (vicinity.ruler::<S>(lookout.space.up), S::of(vicinity.floor()));
        let rates_health = plan.sketch.health_slope != 0.0;
        let most = PER_LANE * usize::from(LANE_COUNTS[usize::from(*searching)]);
        let targets = if rates_health
            && packs.len() > FEW_PACKS
            && let Some(taper) = Taper::of(lookout, *searching, vicinity)
        {
            self.sift::<S>(
                index,
                *packs,
                only,
                #[inline(always)]
                |pack| taper.holds(pack, ruler.space) & ruler.holds(pack),
            )
        } else if ruler.is_simple() && !rates_health && only.is_none() {
            self.sift::<S>(
                index,
                *packs,
                None,
                #[inline(always)]
                |pack| ruler.simple_in(ruler.space).holds(pack),
            )
        } else {
            self.sift::<S>(
                index,
                *packs,
                only,
                #[inline(always)]
                |pack| {
                    let is_worthy = merit(plan, S::load(&pack.health)).simd_ge(floor).bits();
                    ruler.holds(pack) & if rates_health { is_worthy } else { u8::MAX }
                },
            )
        };
        targets.filter(|targets| targets.len() <= most)
    }

    #[inline(always)]
    fn sift<S: Simd>(
        &mut self,
        index: &Index,
        listed: Entries,
        only: Option<Sides>,
        is_near: impl Fn(&Pack) -> u8,
    ) -> Option<Entries> {
        let (packs, mut places) = (index.packs(), self.places.append());
        for &number in self.packs.get(listed) {
            let wanted = only.map_or(u8::MAX, |sides| index.crew(number).lanes_of(sides));
            places.push::<S>(number * LANES as u32, is_near(&packs[number as usize]) & wanted);
        }
        places.finish()
    }

    /// Leaves out, in each lane, the place that is `held`, and its `own` if that may be among them.
    #[inline(always)]
    pub fn leaders<S: Simd>(
        &self,
        index: &Index,
        listed: Entries,
        optimist: Optimist<'_, S>,
        held: S,
        own: Option<S>,
    ) -> Leaders<S> {
        use Form::{Full, Nearest, Weighted};
        let (places, space) = (self.places.get(listed), optimist.space);
        match (optimist.form, space.is_solid, own) {
            (Nearest, false, None) => {
                Self::rank(index, places, optimist.known_as(Nearest, space.flat()), held, None)
            }
            (Nearest, ..) => Self::rank(index, places, optimist.known_as(Nearest, space), held, own),
            (Weighted, false, None) => {
                Self::rank(index, places, optimist.known_as(Weighted, space.flat()), held, None)
            }
            (Weighted, ..) => Self::rank(index, places, optimist.known_as(Weighted, space), held, own),
            (Full, ..) => Self::rank(index, places, optimist.known_as(Full, space), held, own),
        }
    }

    #[inline(always)]
    fn rank<S: Simd>(
        index: &Index,
        places: &[u32],
        optimist: Optimist<'_, S>,
        held: S,
        own: Option<S>,
    ) -> Leaders<S> {
        let (mut leaders, mut number) = (Leaders::none(), S::of_word(0));
        let (packs, [u, v, height]) = (index.packs(), optimist.space.axes());
        for &place in places {
            let (pack, lane) = (&packs[place as usize / LANES], place as usize % LANES);
            let position = [
                S::of(pack.position[u].as_array()[lane]),
                S::of(pack.position[v].as_array()[lane]),
                S::of(pack.position[height].as_array()[lane]),
            ];
            let health = S::of(pack.health.as_array()[lane]);
            let hope = optimist.hope(position, health, S::of(pack.extent.as_array()[lane]));
            let mut barred = S::of_word(place).same_words(held);
            if let Some(own) = own {
                barred = barred | S::of_word(place).same_words(own);
            }
            leaders.admit(numbered(hope, number, barred));
            number = number.plus_words(S::of_word(1));
        }
        leaders
    }

    /// Turns leaders into their places.
    #[inline(always)]
    pub fn find_places(&self, listed: Entries, leaders: &mut [u32; LANES]) {
        for leader in leaders {
            *leader = self.places.wrapped(listed, *leader % NUMBERS as u32);
        }
    }
}
