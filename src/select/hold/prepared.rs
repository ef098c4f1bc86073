//! What holding works out once for an update, and shares between chunks.

use std::sync::OnceLock;

use crate::base::clock::Beat;
use crate::rules::relation::{Diplomacy, Teams, WantedTable};
use crate::search::screen;
use crate::select::context::Context;

/// How the slots of a plan scan and are held in this update.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cadence {
    pub beat: Beat,
    pub uses_packets: bool,
}

#[derive(Default)]
pub(crate) struct Prepared {
    /// By plan.
    pub cadences: Vec<Cadence>,
    /// Whether the scans of slots with no target are [screened](screen), and those of the rest.
    pub screens_idle: bool,
    pub screens_held: bool,
    wanted: [OnceLock<WantedTable>; Teams::COUNT],
}

impl Prepared {
    /// The reference judges every pair, and a budget ranks every search.
    pub fn reset(&mut self, context: &Context<'_>, is_budgeted: bool) {
        let is_reference = context.brute_force.is_some();
        self.cadences.clear();
        self.cadences.extend(context.rulebook.profiles.iter().map(|(_, entry)| Cadence {
            beat: Beat::new(entry.plan.scan_interval, context.before, context.now),
            uses_packets: entry.plan.shortcuts.has_simd_form && !entry.plan.on_demand && !is_reference,
        }));
        self.screens_idle = !is_budgeted && !is_reference;
        self.screens_held =
            self.screens_idle && context.snapshot.crowd.index.layers().any(screen::is_handful);
        self.wanted.iter_mut().for_each(|table| _ = table.take());
    }

    #[inline(always)]
    pub fn wanted(&self, diplomacy: &Diplomacy, teams: Teams) -> &WantedTable {
        self.wanted[teams as usize].get_or_init(|| WantedTable::new(diplomacy, teams))
    }
}
