//! Finds whom a cast with a list, an area or a point takes in.
//!
//! Places and teams come from the last snapshot, and health and tags from the world as it is now. So a batch equals its
//! casts one by one.

use std::collections::BTreeSet;

use glam::Vec3;
use hecs::Entity;

use super::committer::Committer;
use crate::ability::authoring::area::CompiledArea;
use crate::ability::{Cast, CompiledAbility, Mode, MutableColumns};
use crate::base::Workers;
use crate::query::nearest_first;
use crate::rules::{Side, Teams};
use crate::select::Snapshot;
use crate::space::Solid;
use crate::world::View;

pub(super) fn has_victims(cast: &Cast, compiled: &CompiledAbility, list: Option<&[Entity]>) -> bool {
    compiled.area.is_some() || cast.point().is_some() || list.is_some()
}

impl Committer<'_> {
    /// Leaves them in `victims`, each once: with a list the target and then that, and then the area's, nearest first.
    pub(super) fn find_victims<M: Mode>(
        &mut self,
        columns: &mut MutableColumns<'_, M>,
        (cast, list): (&Cast, Option<&[Entity]>),
        compiled: &CompiledAbility,
        side: Side,
    ) {
        self.state.victims.clear();
        if let Some(list) = list {
            self.state.victims.extend(Some(cast.target).filter(|target| *target != cast.source));
            self.state.victims.extend(list);
        }
        if let Some(area) = &compiled.area {
            let view = View::new(columns.world, self.context.setup, self.context.frame);
            self.add_area(&view, cast, area, side);
        }
        let mut listed = BTreeSet::new();
        self.state.victims.retain(|victim| {
            (list.is_none() || listed.insert(*victim))
                && columns.world.contains(*victim)
                && columns.health_status(*victim).unfit_for(&compiled.target).is_none()
                && columns.admits_tags(*victim, &compiled.target)
        });
    }

    fn add_area(&mut self, view: &View<'_>, cast: &Cast, area: &CompiledArea, side: Side) {
        let (mut snapshot, mut fresh) = (self.context.snapshot, None);
        // Before the first update, the world as it is stands in.
        if snapshot.entities.is_empty() {
            let fresh = fresh.insert(Snapshot::default());
            fresh.refresh(view.world, view.setup, self.context.rulebook, Workers::ALONE);
            snapshot = fresh;
        }
        let (table, hits) = (&snapshot.crowd.table, &mut self.state.hits);
        let pose_of = |entity| view.pose(entity).map(|pose| [pose.position, pose.facing]);
        let live = |entity| pose_of(entity).filter(|pose| pose.iter().all(|part| part.is_finite()));
        // Another target is where its neighbours have it, so that it is always in its own blast.
        let among_victims = || -> Option<Vec3> {
            let row =
                &table.rows[snapshot.row_of(cast.target).filter(|_| cast.target != cast.source)? as usize];
            row.is_indexed().then_some(row.position)
        };
        let aim = cast.point().or_else(among_victims).or_else(|| Some(live(cast.target)?[0]));
        let Some((shape, placement)) = aim.and_then(|aim| area.place(aim, || live(cast.source))) else {
            return;
        };
        let sides = self.context.setup.diplomacy.wanted(side, area.teams);
        let spared =
            snapshot.row_of(cast.source).filter(|_| !matches!(area.teams, Teams::Friends | Teams::Any));
        hits.clear();
        snapshot.crowd.for_each_in(&shape.volume(&placement, sides, Side::TEAMLESS), |row| {
            let unit = table.unit(row);
            let distance =
                placement.metric.distance(unit.row.position - placement.origin, &Solid::POINT, &unit.body());
            if sides.contains(unit.row.side()) && Some(row) != spared {
                hits.extend(shape.catches(&placement, unit, distance).map(|distance| (distance, row)));
            }
        });
        hits.sort_unstable_by(|a, b| nearest_first(table, *a, *b));
        self.state.victims.extend(hits.iter().map(|(_, row)| snapshot.entity(*row)));
    }
}
