//! What holding works out once for an update, and shares between chunks.

use std::sync::OnceLock;

use crate::base::Beat;
use crate::rules::{Diplomacy, Teams, WantedTable};
use crate::search::screen;
use crate::select::dense::{self, Requests};
use crate::select::holding::always_writes_extras;
use crate::select::{ChunkTasks, Context};

/// How the slots of a plan scan and are held in this update.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cadence {
    pub beat: Beat,
    pub teams: Teams,
    pub uses_packets: bool,
    /// Whether a slot that keeps its target has a task all the same.
    pub always_has_task: bool,
    /// Whether they all scan, and can ask their [neighbours](dense); and whether such scans can be deferred.
    pub is_dense: bool,
    pub defers: bool,
}

#[derive(Default)]
pub(in crate::select) struct Prepared {
    /// By plan.
    pub cadences: Vec<Cadence>,
    /// Whether the scans of slots with no target are [screened](screen), and those of the rest.
    pub screens_idle: bool,
    pub screens_held: bool,
    pub requests: Requests,
    wanted: [OnceLock<WantedTable>; Teams::COUNT],
}

impl Prepared {
    /// The reference judges every pair, and a budget ranks every search.
    pub fn reset(&mut self, context: &Context<'_>, is_budgeted: bool, last: &[ChunkTasks]) {
        let is_reference = context.brute_force.is_some();
        self.cadences.clear();
        self.cadences.extend(context.rulebook.profiles.iter().map(|(_, entry)| {
            let (plan, beat) =
                (&entry.plan, Beat::new(entry.plan.scan_interval, context.before, context.now));
            let always_has_task = plan.claims.is_some() || always_writes_extras(plan);
            let is_dense = beat.is_always() && dense::suits(plan);
            Cadence {
                beat,
                teams: plan.teams,
                uses_packets: plan.shortcuts.has_simd_form && !plan.on_demand && !is_reference,
                always_has_task,
                is_dense,
                defers: is_dense && !always_has_task && !plan.shortcuts.last_attacker,
            }
        }));
        self.screens_idle = !is_budgeted && !is_reference;
        self.screens_held =
            self.screens_idle && context.snapshot.crowd.index.layers().any(screen::is_handful);
        let scans = last
            .iter()
            .filter(|chunk| chunk.is_dense)
            .map(|chunk| (chunk.scans.len() + chunk.screened).saturating_sub(chunk.changes.len()));
        self.requests.reset(context, if self.screens_idle { scans.sum() } else { 0 });
        self.wanted.iter_mut().for_each(|table| _ = table.take());
    }

    #[inline(always)]
    pub fn wanted(&self, diplomacy: &Diplomacy, teams: Teams) -> &WantedTable {
        self.wanted[teams as usize].get_or_init(|| WantedTable::new(diplomacy, teams))
    }
}
