//! Draws one unit's surroundings as SVG.

use swarmlock::glam::{DVec2, Vec2};
use swarmlock::hecs::Entity;
use swarmlock::{Drawing, Explanation, Layer};

use super::picture::{BACKGROUND, Color, Figure, LabelSpace, Sketch, cell_color, for_each_figure};
use crate::input::Plain;
use crate::{Simulation, Terrain};

/// In pixels.
const SIDE: f32 = 800.0;
const TEXT_HEIGHT: f32 = 12.0;
const NAME_COLOR: Color = [200, 205, 210];
/// In a crowd, only the first of the table are named.
const MOST_NAMES: usize = 40;

struct Sheet {
    centre: Vec2,
    /// From the centre to a side, in the world.
    reach: f32,
    elements: Vec<String>,
    labels: LabelSpace,
}

pub(super) fn draw(
    simulation: &Simulation,
    unit: Entity,
    explanation: &Explanation,
    heading: &str,
) -> String {
    let hidden = [Layer::IndexCells, Layer::SightCells, Layer::SpawnAreas];
    let drawing =
        hidden.into_iter().fold(Drawing::selector(unit), |drawing, layer| drawing.layer(layer, false));
    let (sketch, up) = (Sketch::of(simulation, drawing), simulation.targeting().up());
    let mut figures = Vec::new();
    for_each_figure(simulation, |figure| figures.push(figure));
    figures.sort_unstable_by_key(|figure| figure.entity);
    let own = figures.iter().find(|figure| figure.entity == unit);
    let centre = own.or(figures.first()).map_or(Vec2::ZERO, |figure| figure.place);
    let places = || explanation.candidates.iter().filter_map(|line| Some((up.ground(line.position?), line)));
    let reach = reach(centre, &sketch, places().map(|(place, _)| place));
    let mut sheet = Sheet { centre, reach, elements: Vec::new(), labels: LabelSpace::default() };

    simulation.terrain().into_iter().for_each(|terrain| sheet.terrain(terrain));
    figures.iter().for_each(|figure| sheet.figure(figure, figure.entity == unit));
    sketch.lines.iter().for_each(|(from, to, layer)| sheet.line(*from, *to, *layer));
    let target = explanation.target.and_then(|target| explanation.candidate(target));
    let caption = format!("{heading}; target: {}", Plain(target.map_or("none", |line| &line.name)));
    sheet.text(Vec2::new(SIDE / 2.0, 1.5 * TEXT_HEIGHT), &caption, NAME_COLOR);
    sketch.labels.iter().for_each(|(at, text, layer)| sheet.label(*at, -1.0, text, layer.color()));
    own.zip(simulation.name(unit)).inspect(|(own, name)| sheet.label(own.place, 1.0, name, NAME_COLOR));
    places().take(MOST_NAMES).for_each(|(place, line)| sheet.label(place, 1.0, &line.name, NAME_COLOR));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{SIDE}\" height=\"{SIDE}\" viewBox=\"0 0 {SIDE} {SIDE}\" \
         font-family=\"monospace\" font-size=\"{TEXT_HEIGHT}\" text-anchor=\"middle\" stroke=\"none\">\n\
         <title>{}</title>\n<rect width=\"{SIDE}\" height=\"{SIDE}\" fill=\"{}\"/>\n{}\n</svg>\n",
        escaped(&caption),
        hex(BACKGROUND),
        sheet.elements.join("\n"),
    )
}

/// Takes in the ranges and the listed entities, unless one of the two dwarfs the other.
fn reach(centre: Vec2, sketch: &Sketch, places: impl Iterator<Item = Vec2>) -> f32 {
    let away = |place: Vec2| (place - centre).abs().max_element();
    let rims = sketch.lines.iter().filter(|line| line.2 == Layer::Ranges).map(|line| away(line.0));
    let (range, farthest) = (rims.fold(0.0, f32::max), places.map(away).fold(0.0, f32::max));
    let reach = if range > 0.0 && farthest > 0.0 {
        farthest.clamp(range.min(8.0 * farthest), 2.0 * range)
    } else {
        range.max(farthest)
    };
    if reach > 0.0 { reach.min(1e37) * 1.15 } else { 1.0 }
}

impl Sheet {
    fn pixel(&self, place: Vec2) -> Vec2 {
        let share = (place.as_dvec2() - self.centre.as_dvec2()) / f64::from(self.reach);
        // Far outside the sheet, a number only has to stay one that viewers can read.
        ((share + 1.0) * f64::from(SIDE / 2.0)).clamp(DVec2::splat(-1e6), DVec2::splat(1e6)).as_vec2()
    }

    fn shows(&self, place: Vec2, margin: f32) -> bool {
        (place - self.centre).abs().max_element() <= self.reach + margin
    }

    fn rectangle(&mut self, low: Vec2, high: Vec2, color: Color) {
        let (at, size) = (self.pixel(low), self.pixel(high) - self.pixel(low));
        self.elements.push(format!(
            r#"<rect x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}" fill="{}" shape-rendering="crispEdges"/>"#,
            at.x, at.y, size.x, size.y, hex(color),
        ));
    }

    /// One rectangle for each run of like cells in a row.
    fn terrain(&mut self, terrain: &Terrain) {
        let size = terrain.cell_size();
        for (cells, row) in terrain.cells().chunks(terrain.columns()).zip(0_u16..) {
            let mut column = 0;
            for run in cells.chunk_by(PartialEq::eq) {
                let low = terrain.origin() + Vec2::new(column as f32, row.into()) * size;
                let high = low + Vec2::new(run.len() as f32, 1.0) * size;
                if self.shows(self.centre.max(low).min(high), 0.0) {
                    self.rectangle(low, high, cell_color(run[0]));
                }
                column += run.len();
            }
        }
    }

    fn figure(&mut self, figure: &Figure, is_own: bool) {
        if !self.shows(figure.place, figure.radius + figure.half_size.max_element()) {
            return;
        }
        if figure.turn.is_some() && figure.half_size != Vec2::ZERO {
            let points = figure
                .corners()
                .map(|corner| self.pixel(corner))
                .map(|at| format!("{:.1},{:.1}", at.x, at.y));
            let (points, fill) = (points.join(" "), hex(figure.color));
            return self.elements.push(format!(r#"<polygon points="{points}" fill="{fill}"/>"#));
        }
        if figure.half_size != Vec2::ZERO {
            return self.rectangle(
                figure.place - figure.half_size,
                figure.place + figure.half_size,
                figure.color,
            );
        }
        let (at, radius) =
            (self.pixel(figure.place), (figure.radius / self.reach * SIDE / 2.0).clamp(2.0, 1e6));
        let (fill, rim) =
            (hex(figure.color), if is_own { r#" stroke="white" stroke-width="2""# } else { "" });
        self.elements.push(format!(
            r#"<circle cx="{:.1}" cy="{:.1}" r="{radius:.1}" fill="{fill}"{rim}/>"#,
            at.x, at.y
        ));
    }

    fn line(&mut self, from: Vec2, to: Vec2, layer: Layer) {
        let (from, to, stroke) = (self.pixel(from), self.pixel(to), hex(layer.color()));
        self.elements.push(format!(
            r#"<line class="{layer}" x1="{:.1}" y1="{:.1}" x2="{:.1}" y2="{:.1}" stroke="{stroke}" stroke-width="1.5"/>"#,
            from.x, from.y, to.x, to.y,
        ));
    }

    /// `side` is -1 for above the place, and 1 for below.
    fn label(&mut self, place: Vec2, side: f32, text: &str, color: Color) {
        let (at, text) = (self.pixel(place) + Vec2::Y * side * 1.4 * TEXT_HEIGHT, Plain(text).to_string());
        if self.shows(place, 0.0) && self.labels.take(at, &text, TEXT_HEIGHT) {
            self.text(at, &text, color);
        }
    }

    fn text(&mut self, centre: Vec2, text: &str, color: Color) {
        let size = LabelSpace::size_of(text, TEXT_HEIGHT);
        let corner = centre - size / 2.0;
        self.elements.push(format!(
            r#"<rect x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}" fill="{}" fill-opacity="0.8"/>"#,
            corner.x,
            corner.y,
            size.x,
            size.y,
            hex(BACKGROUND),
        ));
        let (x, y) = (centre.x, centre.y + TEXT_HEIGHT / 3.0);
        self.elements.push(format!(
            r#"<text x="{x:.1}" y="{y:.1}" fill="{}">{}</text>"#,
            hex(color),
            escaped(text)
        ));
    }
}

fn hex([red, green, blue]: Color) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// For text that is already [`Plain`], and so has no control characters.
fn escaped(text: &str) -> String {
    let markup = [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&apos;")];
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    markup.into_iter().fold(text, |text, (sign, entity)| text.replace(sign, entity))
}
