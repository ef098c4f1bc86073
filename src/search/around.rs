//! Visits the targets whose bodies touch a box, for areas, splash, flicks and engagement.

use glam::Vec3;
use wide::f32x8;

use super::lanes::lanes;
use super::scene::Crowd;
use super::vicinity::Ruler;
use crate::rules::relation::Sides;

impl Crowd {
    /// Calls `visit` with at least every target of `sides` whose body touches a box.
    pub fn for_each_near(&self, min: Vec3, max: Vec3, sides: Sides, mut visit: impl FnMut(u32)) {
        self.any_near(min, max, sides, |row| {
            visit(row);
            false
        });
    }

    /// As [`for_each_near`](Self::for_each_near), up to the first that passes `test`.
    pub fn any_near(&self, min: Vec3, max: Vec3, sides: Sides, mut test: impl FnMut(u32) -> bool) -> bool {
        let ruler = Ruler::of_box(min, max);
        let mut roots = self.index.roots.iter().filter(|root| root.sides.meets(sides));
        roots.any(|root| self.any_under(root.block, &ruler, sides, &mut test))
    }

    fn any_under(
        &self,
        at: u32,
        ruler: &Ruler<f32x8>,
        sides: Sides,
        test: &mut impl FnMut(u32) -> bool,
    ) -> bool {
        let block = &self.index.blocks[at as usize];
        let near = block.holding(sides, ruler.touches(&block.boxes) & block.children);
        let children = || lanes(near).map(|child| block.first_child + child as u32);
        if !self.index.is_bottom(at) {
            return children().any(|child| self.any_under(child, ruler, sides, test));
        }
        let rows = || {
            let packs = children().map(|number| self.index.pack(number));
            packs.flat_map(|pack| lanes(ruler.holds(pack)).map(|lane| pack.rows[lane]))
        };
        rows().for_each(|row| self.table.prefetch(row));
        rows().any(test)
    }
}
