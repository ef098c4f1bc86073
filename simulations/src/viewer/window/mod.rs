//! The window. A [`session`] holds all that happens, and needs no display; the rest draws it and passes input on.

mod controls;
mod field;
mod lens;
mod panels;
mod pilot;
mod session;
mod shading;
mod source;
#[cfg(test)]
mod tests;
mod timing;

use std::time::{Duration, Instant};

use eframe::egui::{self, CentralPanel, Context, SidePanel, TopBottomPanel};

use self::field::Field;
use self::session::Session;
use self::source::Source;
use super::Args;
use crate::cli::Status;
use crate::cli::output::{Failure, Progress, tell, tell_each};
use crate::explain::find_unit;

/// How often the file is looked at while nothing else happens.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);

struct Window {
    session: Session,
    field: Field,
    last_frame: Instant,
}

pub(super) fn open(args: &Args) -> Result<Status, Failure> {
    let (source, scenario) = Source::open(args.file.as_deref(), &args.overrides)?;
    tell_each("warning", scenario.warnings());
    let title = format!("swarmlock: {}", scenario.path.display());
    let mut session = Session::new(source, scenario);
    session.select(args.select.as_deref().map(|name| find_unit(&session.simulation, name)).transpose()?);
    if let Some(tick) = args.tick {
        let mut progress = Progress::new("tick", tick.into());
        while session.simulation.tick() < tick {
            session.step();
            progress.advance();
        }
        session.is_paused = true;
    }

    let viewport =
        egui::ViewportBuilder::default().with_inner_size([1440.0, 860.0]).with_min_inner_size([900.0, 500.0]);
    let window = Window { field: Field::new(), session, last_frame: Instant::now() };
    let create = |creation: &eframe::CreationContext<'_>| {
        creation.egui_ctx.set_theme(egui::Theme::Dark);
        Ok(Box::new(window) as Box<dyn eframe::App>)
    };
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    Ok(eframe::run_native(&title, options, Box::new(create)).map_or_else(
        |error| {
            tell(format_args!(
                "error: cannot open a window; without a display, use `swarmlock explain --svg` ({error})"
            ));
            Status::BadInput
        },
        |()| Status::Passed,
    ))
}

impl eframe::App for Window {
    fn update(&mut self, context: &Context, frame: &mut eframe::Frame) {
        let Self { session, field, last_frame } = self;
        session.reload_if_saved();
        session.pass_time(std::mem::replace(last_frame, Instant::now()).elapsed());
        controls::read_keys(context, session, field);

        TopBottomPanel::top("bar").show(context, |ui| panels::bar(ui, session, field));
        if let Some(notice) = &session.notice {
            TopBottomPanel::bottom("notice").show(context, |ui| panels::notice(ui, notice));
        }
        SidePanel::right("side").default_width(590.0).show(context, |ui| {
            timing::show(ui, session, frame.info().cpu_usage);
            ui.separator();
            panels::selection(ui, session, field);
        });
        CentralPanel::default().frame(egui::Frame::NONE).show(context, |ui| {
            let response = ui.allocate_response(ui.available_size(), egui::Sense::click_and_drag());
            field.frame(response.rect, session, ui.input(|input| input.stable_dt));
            controls::read_pointer(&response, session, field);
            field.paint(&ui.painter_at(response.rect), session);
        });
        let is_following = session.pilot.is_some();
        context.request_repaint_after(if is_following {
            Duration::ZERO
        } else {
            session.until_next_tick().min(WATCH_INTERVAL)
        });
    }
}
