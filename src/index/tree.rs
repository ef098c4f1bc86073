//! An eight-way bounding volume hierarchy over targets in Hilbert order.
//!
//! Eight targets make a leaf, eight leaves a bottom node, eight nodes a larger one, and so on up to the root.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::{Zeroable, cast};
use wide::{f32x4, f32x8};

use super::leaf::{Leaf, padded, words_of};
use super::node::{Node, Summary};
use super::{Entry, NONE, Table};
use crate::base::{Workers, prefetch, resize_snugly};
use crate::rules::value_columns;
use crate::space::{Kernel, LANES, Real, Simd, higher, lower, run_widest};

/// The targets under one bottom node.
const BOTTOM_SIZE: usize = LANES * LANES;
/// Bottom nodes to one piece of parallel work.
const CHUNK: usize = 16;

#[derive(Debug, Default)]
pub(crate) struct Tree {
    /// Eight for each bottom node.
    leaves: Vec<[Leaf; LANES]>,
    /// The bottom nodes come first, and the root last.
    pub nodes: Vec<Node>,
    /// By node: of all its children together.
    summaries: Vec<Summary>,
    /// For each of the table's values that it has: that of each leaf, and the lowest and highest of each node.
    leaf_values: [Vec<[f32x8; LANES]>; value_columns::COUNT],
    node_values: [Vec<[f32x8; 2]>; value_columns::COUNT],
    /// The lowest and the highest of all.
    pub health: [f32; 2],
    pub values: [[f32; 2]; value_columns::COUNT],
    /// The longest side of a typical leaf.
    pub leaf_size: f32,
}

impl Tree {
    fn resize(&mut self, targets: usize, table: &Table) {
        let bottom = targets.div_ceil(BOTTOM_SIZE);
        let above = |level: &usize| (*level > 1).then(|| level.div_ceil(LANES));
        let nodes = std::iter::successors(Some(bottom), above).sum();
        resize_snugly(&mut self.leaves, bottom, Zeroable::zeroed());
        resize_snugly(&mut self.nodes, nodes, Node::zeroed());
        resize_snugly(&mut self.summaries, nodes, Summary::zeroed());
        for (index, values) in table.values.iter().enumerate() {
            let (bottom, nodes) = if values.is_empty() { (0, 0) } else { (bottom, nodes) };
            resize_snugly(&mut self.leaf_values[index], bottom, Zeroable::zeroed());
            resize_snugly(&mut self.node_values[index], nodes, Zeroable::zeroed());
        }
    }

    /// Lends its leaves to the sort of so many `targets` that comes before a build.
    pub(super) fn scratch(&mut self, targets: usize, table: &Table) -> &mut [Entry] {
        self.resize(targets, table);
        &mut bytemuck::cast_slice_mut(&mut self.leaves)[..targets]
    }

    /// Takes the rows in order, and notes each one's `leaf * 8 + lane` if there are `places`.
    pub(super) fn build(&mut self, order: &[Entry], table: &Table, places: &[AtomicU32], workers: Workers) {
        self.resize(order.len(), table);
        let bottom = self.leaves.len();
        let leaf_values = self.leaf_values.each_mut().map(|values| &mut values[..]);
        let node_values =
            self.node_values.each_mut().map(|values| values.get_mut(..bottom).unwrap_or_default());
        let nodes = (&mut self.nodes[..bottom], &mut self.summaries[..bottom]);
        let columns = ((nodes, &mut self.leaves[..]), (leaf_values, node_values));
        workers.for_stretches(
            columns,
            CHUNK,
            |first, (((nodes, summaries), leaves), (leaf_values, node_values))| {
                let order = &order[first * BOTTOM_SIZE..];
                for (place, entry) in
                    (first as u32 * BOTTOM_SIZE as u32..).zip(order).take(nodes.len() * BOTTOM_SIZE)
                {
                    let Some(cell) = places.get(entry.item as usize) else { break };
                    cell.store(place, Relaxed);
                }
                let bottom =
                    Bottom { first, order, table, nodes, summaries, leaves, leaf_values, node_values };
                run_widest(bottom, table.rows.len());
            },
        );
        let (last, used) = (order.len().div_ceil(LANES) - 1, (order.len() - 1) % LANES + 1);
        self.leaves.as_flattened_mut()[last].rows[used..].fill(NONE);
        self.build_upper_levels();
        let root = self.root() as usize;
        self.health = [self.summaries[root].min, self.summaries[root].max].map(|words| words.as_array()[3]);
        self.values =
            self.node_values.each_ref().map(|values| values.get(root).copied().map_or([0.0; 2], span));
        self.leaf_size = self.median_leaf_size(last + 1);
    }

    fn build_upper_levels(&mut self) {
        let mut level = 0..self.leaves.len();
        while level.len() > 1 {
            for (parent, first) in (level.end..).zip(level.clone().step_by(LANES)) {
                let count = LANES.min(level.end - first);
                let children: [_; LANES] = std::array::from_fn(|lane| first + lane.min(count - 1));
                let summaries = children.map(|child| self.summaries[child]);
                self.nodes[parent] = Node::new::<f32x8>(first, count, &summaries);
                self.summaries[parent] = Summary::union(|lane| summaries[lane]);
                self.nodes[first..][..count].iter_mut().for_each(|child| child.parent = parent as u32);
                for values in self.node_values.iter_mut().filter(|values| !values.is_empty()) {
                    values[parent] = spans(|lane| values[children[lane]]);
                }
            }
            level = level.end..level.end + level.len().div_ceil(LANES);
        }
    }

    fn median_leaf_size(&self, leaves: usize) -> f32 {
        const SAMPLE: usize = 15;
        let mut sizes: [f32; SAMPLE] = std::array::from_fn(|draw| {
            let leaf = draw * leaves / SAMPLE;
            let [min, max] = self.nodes[leaf / LANES].corners(leaf % LANES);
            (max - min).max_element()
        });
        *sizes.select_nth_unstable_by(SAMPLE / 2, f32::total_cmp).1
    }

    #[inline(always)]
    pub fn root(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    /// Whether the node's children are leaves.
    #[inline(always)]
    pub fn is_bottom(&self, node: u32) -> bool {
        (node as usize) < self.leaves.len()
    }

    #[inline(always)]
    pub fn leaves(&self) -> &[Leaf] {
        self.leaves.as_flattened()
    }

    #[inline(always)]
    pub fn leaf_values(&self, leaf: u32, index: usize) -> &f32x8 {
        &self.leaf_values[index].as_flattened()[leaf as usize]
    }

    /// The lowest and the highest below each child.
    #[inline(always)]
    pub fn node_values(&self, node: u32, index: usize) -> &[f32x8; 2] {
        &self.node_values[index][node as usize]
    }
}

/// Some bottom nodes, from the `first` on, and their leaves. `order` starts with their targets.
struct Bottom<'a> {
    first: usize,
    order: &'a [Entry],
    table: &'a Table,
    nodes: &'a mut [Node],
    summaries: &'a mut [Summary],
    leaves: &'a mut [[Leaf; LANES]],
    leaf_values: [&'a mut [[f32x8; LANES]]; value_columns::COUNT],
    node_values: [&'a mut [[f32x8; 2]]; value_columns::COUNT],
}

impl Kernel for Bottom<'_> {
    type Output = ();

    /// The last node fills its unused leaves with its last.
    #[inline(always)]
    fn run<S: Simd>(self) {
        /// How many leaves ahead rows are fetched.
        const AHEAD: usize = 4;
        let (Self { table, order, .. }, mut children) = (&self, [Summary::zeroed(); LANES]);
        let (table, (full, last)) = (*table, (order.as_chunks::<LANES>().0, (order.len() - 1) / LANES));
        let padded = padded(&order[last * LANES..]);
        for (at, leaves) in self.leaves.iter_mut().enumerate() {
            for (number, (leaf, summary)) in (at * LANES..).zip(leaves.iter_mut().zip(&mut children)) {
                if let Some(later) = full.get(number + AHEAD) {
                    later.iter().for_each(|entry| prefetch(&table.rows, entry.item as usize));
                }
                let rows = full.get(number).unwrap_or(&padded).map(|entry| entry.item);
                let words = words_of(|lane| &table.rows[rows[lane] as usize]);
                *leaf = Leaf::of_words::<S>(words, rows);
                *summary = Summary::of_leaf(words, &leaf.rows, table);
            }
            let count = LANES.min(last + 1 - at * LANES);
            self.nodes[at] = Node::new::<S>((self.first + at) * LANES, count, &children);
            self.summaries[at] = Summary::union(|lane| children[lane]);
        }
        let values = self.leaf_values.into_iter().zip(self.node_values).zip(&table.values);
        for ((of_leaves, of_nodes), column) in values {
            for ((of_leaves, of_node), leaves) in of_leaves.iter_mut().zip(of_nodes).zip(&*self.leaves) {
                for (values, leaf) in of_leaves.iter_mut().zip(leaves) {
                    *values = leaf.gather(column);
                }
                *of_node = spans(|lane| [of_leaves[lane]; 2]);
            }
        }
    }
}

/// The lowest of the first column, and the highest of the second.
#[inline(always)]
fn span([lows, highs]: [f32x8; 2]) -> [f32; 2] {
    [lows.lowest(), -(-highs).lowest()]
}

#[inline(always)]
fn spans(of_child: impl Fn(usize) -> [f32x8; 2]) -> [f32x8; 2] {
    let (mut lows, mut highs) = ([f32x4::ZERO; LANES], [f32x4::ZERO; LANES]);
    for lane in 0..LANES {
        let [a, b, c, d] = cast(of_child(lane));
        (lows[lane], highs[lane]) = (lower(a, b), higher(c, d));
    }
    let ([a, b, c, d], [e, f, g, h]) = (f32x8::transposed(lows), f32x8::transposed(highs));
    [a.at_most(b).at_most(c.at_most(d)), e.at_least(f).at_least(g.at_least(h))]
}
