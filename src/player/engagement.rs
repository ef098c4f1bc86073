//! Whether a hostile is near. Each selector asks the index, and stops at the first one.

use hecs::Entity;

use super::event::{PlayerChange, PlayerEvent};
use crate::base::Time;
use crate::index::Tiebreak;
use crate::query::Finder;
use crate::rules::{Sides, Teams};
use crate::search::Volume;
use crate::select::Selector;
use crate::space::Outline;
use crate::world::with_view;

/// Component: whether a selector is in a fight, by the first of its slots whose profile has an
/// [`Engagement`](crate::Engagement). Selectors without this component are not watched, and cost nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Engaged {
    /// When a hostile was last near, while it is engaged.
    pub(crate) last_contact: Option<Time>,
}

impl Engaged {
    /// Not engaged yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether it is engaged, as the last update left it.
    pub fn is_engaged(&self) -> bool {
        self.last_contact.is_some()
    }
}

#[derive(Default)]
pub(super) struct Engagements {
    watched: Vec<Watched>,
    changes: Vec<(Tiebreak, PlayerEvent)>,
}

struct Watched {
    entity: Entity,
    row: u32,
    /// Its profile's place in the rulebook.
    profile: Option<usize>,
    state: Engaged,
}

impl Engagements {
    const CHUNK: usize = 256;

    pub fn run(&mut self, finder: Finder<'_>, now: Time, events: &mut Vec<PlayerEvent>) {
        let Finder { world, rulebook, snapshot, .. } = finder;
        let mut query = world.query::<(Entity, &Selector, &mut Engaged)>();
        self.watched.clear();
        self.watched.extend(query.iter().map(|(entity, selector, state)| {
            let mut profiles = selector.slots().filter_map(|slot| rulebook.profiles.index_of(slot.profile.0));
            let profile = profiles.find(|at| rulebook.profiles[*at].player.engagement.is_some());
            Watched { entity, row: snapshot.row_or_none(entity), profile, state: *state }
        }));
        drop(query);
        if self.watched.is_empty() {
            return;
        }
        let threads = &finder.setup.threads;
        threads.for_chunks(snapshot.entities.len(), &mut self.watched, Self::CHUNK, |_, watched| {
            watched.iter_mut().for_each(|unit| unit.state.last_contact = unit.last_contact(finder, now));
        });

        with_view::<&mut Engaged, _>(world, |mut states| {
            for unit in &self.watched {
                let state = states.get_mut(unit.entity).expect("the query above found it");
                if std::mem::replace(state, unit.state).is_engaged() != state.is_engaged() {
                    let change =
                        if state.is_engaged() { PlayerChange::Engaged } else { PlayerChange::Disengaged };
                    let event = PlayerEvent { selector: unit.entity, change };
                    self.changes.push((snapshot.crowd.table.tiebreak(unit.row), event));
                }
            }
        });
        self.changes.sort_unstable_by_key(|(tiebreak, _)| *tiebreak);
        events.extend(self.changes.drain(..).map(|(_, event)| event));
    }
}

impl Watched {
    fn last_contact(&self, finder: Finder<'_>, now: Time) -> Option<Time> {
        let (entry, crowd) = (&finder.rulebook.profiles[self.profile?], &finder.snapshot.crowd);
        let (rule, metric) = (entry.player.engagement?, entry.plan.metric);
        let unit = Some(crowd.table.unit(self.row)).filter(|unit| unit.row.is_active())?;
        let wanted = |teams| finder.setup.diplomacy.wanted(unit.row.side(), teams);
        let sides =
            wanted(Teams::Hostile).union(if rule.neutrals { wanted(Teams::Neutral) } else { Sides::NONE });
        let radius = if self.state.is_engaged() { rule.exit_radius } else { rule.radius };
        let engages = |row: u32| {
            let other = crowd.table.unit(row);
            sides.contains(other.row.side())
                && metric.distance(other.row.position - unit.row.position, &unit.body(), &other.body())
                    <= radius
                && row != self.row
                && other.row.is_target()
                && other.is_seen_by(unit.row.side())
        };

        let reach = radius + if metric.edge_to_edge { unit.row.extent } else { 0.0 };
        let volume = Volume {
            corners: metric.box_around(unit.row.position, reach),
            outline: Some(Outline::ball(metric, unit.row.position, reach)),
            sides,
            viewer: unit.row.side(),
        };
        if crowd.any_in(&volume, engages) {
            Some(now)
        } else {
            self.state.last_contact.filter(|last| !now.has_reached(last.after(rule.linger)))
        }
    }
}
