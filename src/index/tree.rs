//! An eight-way bounding volume hierarchy over targets in Hilbert order.
//!
//! Eight targets make a leaf, eight leaves a bottom node, eight nodes a larger one, and so on up to the root.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use bytemuck::Zeroable;
use wide::f32x8;

use super::leaf::{Leaf, words_of};
use super::node::{Node, Summary, span};
use super::sort::Entry;
use super::table::Table;
use crate::base::buffer::resize_snugly;
use crate::base::parallel::Workers;
use crate::base::prefetch::prefetch;
use crate::rules::value_columns;
use crate::space::real::Real;
use crate::space::simd::lanes::{LANES, set_bits};
use crate::space::simd::with_widest_registers;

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
    /// Makes room for so many targets, so that building allocates nothing.
    pub(super) fn resize(&mut self, targets: usize, table: &Table) {
        let bottom = targets.div_ceil(BOTTOM_SIZE);
        let above = |level: &usize| (*level > 1).then(|| level.div_ceil(LANES));
        let nodes = std::iter::successors(Some(bottom), above).sum();
        resize_snugly(&mut self.leaves, bottom, Zeroable::zeroed());
        resize_snugly(&mut self.nodes, nodes, Node::zeroed());
        for (index, values) in table.values.iter().enumerate() {
            let (bottom, nodes) = if values.is_empty() { (0, 0) } else { (bottom, nodes) };
            resize_snugly(&mut self.leaf_values[index], bottom, Zeroable::zeroed());
            resize_snugly(&mut self.node_values[index], nodes, Zeroable::zeroed());
        }
    }

    /// Takes the rows that it was resized for, in order, and notes each one's `leaf * 8 + lane` if there are `places`.
    pub(super) fn build(&mut self, order: &[Entry], table: &Table, places: &[AtomicU32], workers: Workers) {
        let bottom = self.leaves.len();
        let leaf_values = self.leaf_values.each_mut().map(|values| &mut values[..]);
        let node_values =
            self.node_values.each_mut().map(|values| values.get_mut(..bottom).unwrap_or_default());
        let columns = ((&mut self.nodes[..bottom], &mut self.leaves[..]), (leaf_values, node_values));
        workers.for_stretches(columns, CHUNK, |first, ((nodes, leaves), (leaf_values, node_values))| {
            for (at, (node, leaves)) in nodes.iter_mut().zip(leaves).enumerate() {
                let first_place = (first + at) * BOTTOM_SIZE;
                node.reset((first + at) * LANES);
                with_widest_registers(
                    #[inline(always)]
                    || fill_bottom(node, leaves, &order[first_place..], table),
                );
                for (index, column) in
                    table.values.iter().enumerate().filter(|(_, column)| !column.is_empty())
                {
                    for child in set_bits(node.children) {
                        leaf_values[index][at][child] = leaves[child].gather(column);
                        set_span(&mut node_values[index][at], child, span(leaf_values[index][at][child]));
                    }
                }
                if !places.is_empty() {
                    for (place, entry) in (first_place as u32..).zip(&order[first_place..]).take(BOTTOM_SIZE)
                    {
                        places[entry.item as usize].store(place, Relaxed);
                    }
                }
            }
        });
        self.build_upper_levels();
        let (root, children) = (self.nodes.len() - 1, self.nodes[self.nodes.len() - 1].children);
        self.health = span_of_children(&self.nodes[root].health, children);
        let span_of_root =
            |values: &Vec<_>| values.get(root).map_or([0.0; 2], |all| span_of_children(all, children));
        self.values = self.node_values.each_ref().map(span_of_root);
        self.leaf_size = self.median_leaf_size(order.len().div_ceil(LANES));
    }

    fn build_upper_levels(&mut self) {
        let mut level = 0..self.leaves.len();
        while level.len() > 1 {
            for (offset, child) in level.clone().enumerate() {
                let (parent, lane) = (level.end + offset / LANES, offset % LANES);
                if lane == 0 {
                    self.nodes[parent].reset(child);
                }
                let (summary, children) = (self.nodes[child].summary(), self.nodes[child].children);
                self.nodes[parent].set_child(lane, &summary);
                self.nodes[child].parent = parent as u32;
                for values in self.node_values.iter_mut().filter(|values| !values.is_empty()) {
                    let span = span_of_children(&values[child], children);
                    set_span(&mut values[parent], lane, span);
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

/// Takes the first 64 of `order`, and fetches the rows of the next ones.
#[inline(always)]
fn fill_bottom(node: &mut Node, leaves: &mut [Leaf; LANES], order: &[Entry], table: &Table) {
    /// How many leaves ahead rows are fetched.
    const AHEAD: usize = 4;
    let (full, rest) = order.as_chunks::<LANES>();
    for (child, (leaf, entries)) in leaves.iter_mut().zip(full).enumerate() {
        if let Some(later) = full.get(child + AHEAD) {
            later.iter().for_each(|entry| prefetch(&table.rows, entry.item as usize));
        }
        let rows = entries.map(|entry| entry.item);
        let words = words_of(table, rows);
        *leaf = Leaf::of_words(words, rows);
        node.set_child(child, &Summary::of_leaf(leaf, words, table));
    }
    if let Some(leaf) = leaves.get_mut(full.len()).filter(|_| !rest.is_empty()) {
        let rows: [u32; LANES] = std::array::from_fn(|lane| rest.get(lane).unwrap_or(&rest[0]).item);
        *leaf = Leaf::of(table, &rows[..rest.len()]);
        node.set_child(full.len(), &Summary::of_leaf(leaf, words_of(table, rows), table));
    }
}

#[inline(always)]
fn set_span(spans: &mut [f32x8; 2], lane: usize, [low, high]: [f32; 2]) {
    (spans[0].as_mut_array()[lane], spans[1].as_mut_array()[lane]) = (low, high);
}

fn span_of_children([lows, highs]: &[f32x8; 2], children: u8) -> [f32; 2] {
    set_bits(children).fold([f32::MAX, f32::MIN], |[low, high], child| {
        [low.at_most(lows.as_array()[child]), high.at_least(highs.as_array()[child])]
    })
}
