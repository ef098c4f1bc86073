//! The pairs of a probe and a node, at one level of a tree after another, down to the leaves.
//! A probe here is that of a search, or the square of some neighbours.

use bytemuck::{Pod, Zeroable};
use wide::{f32x4, f32x8};

use super::cost::Walk;
use crate::index::Node;
use crate::space::{LANE_NUMBERS, LANES, Simd, outward, set_bits};

/// The most probes that go together.
pub(crate) const BATCH_SIZE: usize = u32::BITS as usize;
/// The most nodes of one level that one probe may touch, once the level is long.
const MOST_NODES: usize = 12;
/// A level is long if it has more than so many for each probe.
const USUAL_NODES: usize = 4;
/// All probes start from the lowest level at which the square around them touches no more nodes than this.
const MOST_SHARED: usize = 2;
/// A power of two, so that an index needs no check.
const ROOM: usize = (BATCH_SIZE * MOST_NODES * LANES).next_power_of_two();

/// A probe's number above that of a node or a leaf.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Pair(u32);

impl Pair {
    const SHIFT: u32 = u32::BITS - BATCH_SIZE.ilog2();

    #[inline(always)]
    pub fn probe(self) -> usize {
        (self.0 >> Self::SHIFT) as usize
    }

    #[inline(always)]
    pub fn number(self) -> u32 {
        self.0 % (1 << Self::SHIFT)
    }

    /// The bits of its probe with another number.
    #[inline(always)]
    pub fn with_number(self, number: u32) -> u32 {
        self.0 - self.number() + number
    }
}

type Level = [Pair; ROOM + LANES];

/// Its pairs are in order of probe.
#[derive(Zeroable)]
pub(super) struct Frontier {
    levels: [Level; 2],
    /// Which of them is in use, and how much of it.
    level: usize,
    len: usize,
}

impl Frontier {
    /// Lists the leaves that the `probing` probes touch, all of which lie in `square`. Returns those that it drops.
    /// `children_of` is given a probe, a node and the node's number.
    #[inline(always)]
    pub fn list_leaves<S: Simd>(
        &mut self,
        walk: Walk<'_>,
        (probing, square): (u32, f32x4),
        children_of: impl Fn(usize, &Node, u32) -> u8,
    ) -> u32 {
        let ([mut pairs, mut next], nodes) = (self.levels.each_mut(), &walk.tree.nodes[..]);
        let (shared, shared_len) = shared_nodes::<S>(walk, square);
        let (mut len, mut crowded) = (0, 0);
        for probe in set_bits(probing) {
            append(pairs, len, S::of_words(shared).plus_words(S::of_word((probe as u32) << Pair::SHIFT)));
            len += shared_len;
        }
        let (long, mut is_bottom) =
            (BATCH_SIZE.max(USUAL_NODES * probing.count_ones() as usize) + MOST_NODES, false);
        self.level = 0;
        while len > 0 && !is_bottom {
            is_bottom = walk.tree.is_bottom(pairs[0].number());
            if len > long {
                len = drop_crowded(&mut pairs[..len], &mut crowded);
            }
            for pair in &pairs[..std::mem::take(&mut len)] {
                let (node, number) = (&nodes[pair.number() as usize], pair.number());
                let children = children_of(pair.probe(), node, number);
                append(next, len, listed::<S>(pair.with_number(node.first_child), children));
                len += children.count_ones() as usize;
            }
            (pairs, next, self.level) = (next, pairs, 1 - self.level);
        }
        self.len = len;
        crowded
    }

    /// From the pair `first` on, as many whole probes as have no more than `most` pairs. If even the first has more,
    /// its pairs, and true.
    #[inline(always)]
    pub fn whole_probes(&self, first: usize, most: usize) -> Option<(&[Pair], bool)> {
        let pairs = &self.levels[self.level][first..self.len];
        let probe = pairs.first()?.probe();
        let cut = pairs.get(most).map_or(BATCH_SIZE, |beyond| beyond.probe());
        let end = if cut == BATCH_SIZE {
            pairs.len()
        } else {
            pairs.partition_point(|pair| pair.probe() < cut.max(probe + 1))
        };
        Some((&pairs[..end], cut == probe))
    }
}

/// `first + lane` for each of these lanes, moved to the front, with no branch on which they are.
#[inline(always)]
pub(super) fn listed<S: Simd>(first: u32, lanes: u8) -> S {
    S::of_word(first).plus_words(S::of_words(LANE_NUMBERS[usize::from(lanes)]))
}

#[inline(always)]
pub(super) fn append<S: Simd>(level: &mut [Pair], len: usize, pairs: S) {
    level[len % ROOM..][..LANES].copy_from_slice(&bytemuck::cast::<_, [Pair; LANES]>(pairs));
}

/// Those of eight spans on the ground whose bodies, of these extents, may touch a [square](super::cost::Circle::square).
#[inline(always)]
pub(super) fn children_in<S: Simd>(
    square: f32x4,
    [[u_min, u_max], [v_min, v_max]]: [&[f32x8; 2]; 2],
    extent: &f32x8,
) -> u8 {
    let [left, back, right, front] = square.to_array();
    let across = (S::load(u_min) - S::of(right)).at_least(S::of(-left) - S::load(u_max));
    let along = (S::load(v_min) - S::of(front)).at_least(S::of(-back) - S::load(v_max));
    across.at_least(along).simd_le(outward(S::load(extent))).bits()
}

/// The nodes that all probes start from, and how many they are.
#[inline(always)]
fn shared_nodes<S: Simd>(Walk { tree, axes, .. }: Walk<'_>, square: f32x4) -> ([u32; LANES], usize) {
    let (mut nodes, mut len) = ([tree.root(); LANES], 1);
    while len > 0 && !tree.is_bottom(nodes[0]) {
        let (mut below, mut below_len) = ([0; LANES * (MOST_SHARED + 1)], 0);
        for node in nodes[..len].iter().map(|number| &tree.nodes[*number as usize]) {
            let children =
                node.children & children_in::<S>(square, [&node.aabb[0], &node.aabb[axes[0]]], &node.extent);
            below[below_len..][..LANES].copy_from_slice(&listed::<S>(node.first_child, children).words());
            below_len += children.count_ones() as usize;
        }
        if below_len > MOST_SHARED {
            break;
        }
        nodes.copy_from_slice(&below[..LANES]);
        len = below_len;
    }
    (nodes, len)
}

/// Removes the probes that have too many pairs, adds them to `crowded`, and returns how many pairs are left.
#[inline(never)]
fn drop_crowded(pairs: &mut [Pair], crowded: &mut u32) -> usize {
    for (pair, later) in pairs.iter().zip(&pairs[MOST_NODES..]) {
        *crowded |= u32::from(pair.probe() == later.probe()) << pair.probe();
    }
    let mut len = 0;
    for at in 0..pairs.len() {
        pairs[len] = pairs[at];
        len += usize::from(*crowded >> pairs[at].probe() & 1 == 0);
    }
    len
}
