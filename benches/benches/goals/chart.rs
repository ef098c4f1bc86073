//! Agents per millisecond against the size of the crowd, as an SVG.

use std::error::Error;

use plotters::prelude::*;
use swarmlock_benches::contest::PROFILES;
use swarmlock_benches::race::{Runner, race};
use swarmlock_benches::report::{BUILD, Cell, save};
use swarmlock_benches::timing::Effort;
use swarmlock_sim::scenes::{Scene, Shape};

use crate::scaling::sized_name;
use crate::sheet::{Sheet, Timing, threads_text};

const THREADS: [usize; 2] = [2, 1];
/// Blue and orange, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];

struct Line {
    label: String,
    colour: RGBColor,
    is_dashed: bool,
    /// Units, and agents per millisecond.
    points: Vec<(f64, f64)>,
}

pub fn draw(sheet: &mut Sheet, units: usize) -> Result<(), Box<dyn Error>> {
    let sizes = [1, 3, 10, 30, 100, 300, 1000].map(|percent| units * percent / 100);
    let mut lines = Vec::new();
    for (scoring, colour) in PROFILES.into_iter().zip(COLOURS) {
        let mut pair = THREADS.map(|threads| {
            let label = format!("{}, {}", scoring.name(), threads_text(threads));
            Line { label, colour, is_dashed: threads == 1, points: Vec::new() }
        });
        for size in sizes {
            let mut runners =
                THREADS.map(|threads| Runner::new(Scene::new(Shape::Melee, scoring, size), threads));
            let laps = race(runners.each_mut(), Effort::at_most((10 * units / size).clamp(5, 101), 3));
            for ((line, laps), threads) in pair.iter_mut().zip(&laps).zip(THREADS) {
                let rate = size as f64 / laps.samples.median();
                line.points.push((size as f64, rate));
                let (name, threads) = (sized_name((Shape::Melee, scoring), size), threads_text(threads));
                let name = format!("{name}, {threads}: {} agents/ms", (rate as usize).text());
                sheet.record(name, Timing::median(laps), None, None);
            }
        }
        lines.extend(pair);
    }
    Ok(save("agents-per-ms.svg", &render(&lines, &sizes.map(|size| size as f64))?)?)
}

fn render(lines: &[Line], sizes: &[f64]) -> Result<String, Box<dyn Error>> {
    let highest = lines.iter().flat_map(|line| &line.points).map(|point| point.1).fold(0.0, f64::max);
    let across = (0.8 * sizes[0]..1.25 * sizes[sizes.len() - 1]).log_scale();
    let whole = |number: &f64| (number.round() as usize).text();
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (760, 440)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .caption(format!("The whole update of a melee ({BUILD})"), ("sans-serif", 22))
            .margin(16)
            .margin_right(32)
            .x_label_area_size(48)
            .y_label_area_size(76)
            // The headroom is for the legend.
            .build_cartesian_2d(across, 0.0..1.45 * highest)?;
        chart
            .configure_mesh()
            .x_desc("units")
            .y_desc("agents per millisecond")
            .x_labels(5)
            .x_label_formatter(&whole)
            .y_label_formatter(&whole)
            .label_style(("sans-serif", 16))
            .bold_line_style(BLACK.mix(0.12))
            .max_light_lines(0)
            .draw()?;
        for line in lines {
            let (points, stroke) = (line.points.iter().copied(), line.colour.stroke_width(2));
            let gap = if line.is_dashed { 5 } else { 0 };
            chart.draw_series(points.clone().map(|point| Circle::new(point, 3, line.colour.filled())))?;
            let series = if line.is_dashed {
                chart.draw_series(DashedLineSeries::new(points, 7, gap, stroke))?
            } else {
                chart.draw_series(LineSeries::new(points, stroke))?
            };
            series.label(&line.label).legend(move |at| {
                let dash = |from, to| PathElement::new([(from, 0), (to, 0)], stroke);
                EmptyElement::at(at) + dash(0, 10 - gap / 2) + dash(10 + gap / 2, 20)
            });
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .label_font(("sans-serif", 16))
            .background_style(WHITE)
            .draw()?;
        page.present()?;
    }
    Ok(svg)
}
