//! What a game could use instead of swarmlock, each at its best.
//!
//! A peer reads the same world, builds an index for each of the two teams, searches, and writes its picks back.
//! Each is given every advantage that the scenes allow: two dimensions, scoring that is compiled in, a
//! polynomial for angles, reused buffers, units sorted by place, no search at all when the enemy's bounding box
//! is out of range, and other threads where they help. Each comes in several variants, of which the quickest
//! is used.

mod cells;
mod expert;
mod grid;
mod index;
mod kd_tree;
mod picker;
mod r_tree;
mod rule;
#[cfg(test)]
mod tests;

use swarmlock::hecs::{Entity, World};
use swarmlock::{Selector, SightGrid};

use self::expert::Expert;
use self::grid::Grid;
use self::index::Index;
use self::kd_tree::{ArenaTree, FlatTree};
use self::picker::Picker;
use self::r_tree::RTree;
use self::rule::{LowestHealth, Nearest, Rule, Threatening, Weighted};
use swarmlock_sim::scenes::Scoring;

/// A whole targeting system, for scenes of two teams and one radius.
pub trait Peer {
    /// Picks for every unit. With terrain, it tests sight best candidate first.
    fn update(&mut self, world: &mut World, terrain: Option<&SightGrid>);

    /// How many of its last picks differ from swarmlock's by more than a near-tie.
    fn mismatches(&self, world: &World) -> usize;

    /// Its settings, in words.
    fn variant(&self) -> String;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Kiddo,
    Rstar,
    /// A scalar flat grid, with cells as large as the radius, that scores everything in range.
    Grid,
    /// A scalar grid with cells sized by density, searched outward until nothing farther could win.
    Expert,
}

impl Family {
    pub const ALL: [Self; 4] = [Self::Kiddo, Self::Rstar, Self::Grid, Self::Expert];

    /// Those that "the fastest peer" is taken from.
    pub const PEERS: [Self; 3] = [Self::Kiddo, Self::Rstar, Self::Grid];

    pub fn name(self) -> &'static str {
        match self {
            Self::Kiddo => "kiddo",
            Self::Rstar => "rstar",
            Self::Grid => "grid",
            Self::Expert => "expert",
        }
    }

    /// The ways to use it that are quickest on some scene.
    pub fn variants(self, scoring: Scoring) -> Vec<Box<dyn Peer>> {
        match scoring {
            Scoring::Nearest => self.variants_for::<Nearest>(),
            Scoring::Weighted => self.variants_for::<Weighted>(),
            Scoring::LowestHealth => self.variants_for::<LowestHealth>(),
            Scoring::Custom => self.variants_for::<Threatening>(),
        }
    }

    fn variants_for<R: Rule>(self) -> Vec<Box<dyn Peer>> {
        type Maker = fn(bool) -> Box<dyn Peer>;
        let makers: &[Maker] = match self {
            Self::Kiddo => &[peer::<ArenaTree, R>, peer::<FlatTree, R>],
            Self::Rstar => &[peer::<RTree<16>, R>, peer::<RTree<32>, R>, peer::<RTree<64>, R>],
            Self::Grid => &[peer::<Grid<false>, R>, peer::<Grid<true>, R>],
            Self::Expert => &[peer::<Expert<1>, R>, peer::<Expert<2>, R>, peer::<Expert<4>, R>],
        };
        let threading: &[bool] = if rayon::current_num_threads() > 1 { &[false, true] } else { &[false] };
        makers.iter().flat_map(|make| threading.iter().map(|parallel| make(*parallel))).collect()
    }
}

fn peer<I: Index, R: Rule>(parallel: bool) -> Box<dyn Peer> {
    Box::new(Picker::<I, R>::new(parallel))
}

/// Component: where peers write their pick.
struct Picked(Option<Entity>);

/// Gives every selector the component that peers write to.
pub fn equip(world: &mut World) {
    let selectors: Vec<_> = world.query_mut::<Entity>().with::<&Selector>().into_iter().collect();
    for selector in selectors {
        world.insert_one(selector, Picked(None)).expect("it was just found");
    }
}
