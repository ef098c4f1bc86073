use glam::{UVec3, Vec3};

use super::canvas::{Canvas, Drawing, Layer};
use super::painter::Painter;
use crate::director::state::Director;
use crate::space::Up;

impl Director {
    /// Draws the present volume, and in it a cross for each free area and a diamond for each that holds a target.
    ///
    /// An area that is activated, or still counts as recent, is labelled so. It visits every area.
    pub fn draw(&self, up: Up, drawing: Drawing<'_>, canvas: &mut dyn Canvas) {
        let (layer, (min, max)) = (Layer::SpawnAreas, self.volume());
        let mut painter = Painter { canvas, drawing, up };
        if !drawing.shows(layer) || !painter.touches(min, max) {
            return;
        }
        painter.cuboid(min, max, layer);
        let size = ((max - min) / UVec3::from(self.area_counts()).as_vec3()).max_element() / 4.0;
        let is_present = |at: Vec3| at.clamp(min, max).distance(at) <= size;
        for area in (0..).map_while(|number| self.area(number)) {
            if !painter.reaches(area.position) || area.target.is_none() && !is_present(area.position) {
                continue;
            }
            if area.target.is_some() {
                painter.diamond(area.position, size, layer);
            } else {
                painter.cross(area.position, size / 2.0, layer);
            }
            if area.activated || area.recent {
                painter.text(area.position, if area.activated { "active" } else { "recent" }, layer);
            }
        }
    }
}
