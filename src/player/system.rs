//! Runs every player's turn before selection, and tells of the results after it.

use hecs::{Entity, World};

use super::component::{Player, SharedLock};
use super::engagement::Watch;
use super::event::{PlayerChange, PlayerEvent};
use super::lock::Turn;
use super::pilot::Arena;
use super::report::TargetReport;
use crate::base::clock::Time;
use crate::rules::relation::Team;
use crate::select::query::Finder;
use crate::select::selector::Selector;
use crate::select::slot::Demand;
use crate::world::components::Key;

#[derive(Default)]
pub(crate) struct PlayerSystem {
    /// In order of key.
    players: Vec<(u64, Entity)>,
    /// The shared locks, with the team that may read each.
    board: Vec<(Team, SharedLock)>,
    readable: Vec<SharedLock>,
    watch: Watch,
    pub events: Vec<PlayerEvent>,
    pub reports: Vec<(Entity, TargetReport)>,
}

impl PlayerSystem {
    pub fn reset(&mut self) {
        self.players.clear();

        self.clear_news();
    }

    fn clear_news(&mut self) {
        self.events.clear();
        self.reports.clear();
    }

    /// Keeps players off the squads' path, which is chosen before this update's locks are known.
    pub fn before_snapshot(world: &mut World) {
        for selector in world.query_mut::<&mut Selector>().with::<&Player>() {
            selector.steering_mut();
        }
    }

    pub fn before_selection(&mut self, arena: Arena<'_>, now: Time) {
        profiling::scope!("swarmlock::locks");
        self.clear_news();
        self.board.clear();
        let world = arena.finder.world;
        self.call_roll(arena.finder);
        for &(_, entity) in &self.players {
            let Ok(player) = world.get::<&Player>(entity) else { continue };
            let mut turn = Turn { player: entity, state: player.state, now, events: &mut self.events };
            let played = arena.pilot(entity, player.slot, |pilot| {
                turn.play(pilot, &player.commands, player.flick_stick);
                let (unit, side) = (pilot.seeker.unit, pilot.seeker.unit.row.side);
                let is_shared = pilot.rules.lock.shared && side.sees(unit.details.seen_by);
                if let (true, Some(team), Some(lock)) = (is_shared, side.team(), turn.state.lock) {
                    self.board.push((team, SharedLock { teammate: entity, target: lock.target }));
                }
            });
            played.unwrap_or_else(|| turn.forfeit(&player.commands));
            drop(player);

            let Ok(mut player) = world.get::<&mut Player>(entity) else { continue };
            player.state = turn.state;
            player.commands.clear();
            if let Ok(mut selector) = world.get::<&mut Selector>(entity) {
                steer(&mut selector, player.lock().map(|target| (player.slot, target)));
            }
        }
    }

    pub fn after_selection(&mut self, finder: Finder<'_>, now: Time) {
        profiling::scope!("swarmlock::players");
        for at in 0..self.players.len() {
            let entity = self.players[at].1;
            let mut query = finder.world.query_one::<(&mut Player, Option<&Selector>, Option<&Team>)>(entity);
            let Ok((player, selector, team)) = query.get() else { continue };
            let report = match player.lock() {
                Some(target) => TargetReport::locked(target),
                None if player.state.remote => TargetReport::soft(player.state.reported),
                None => TargetReport::soft(selector.and_then(|selector| selector.slot(player.slot)?.target)),
            };
            if std::mem::replace(&mut player.sent, report) != report {
                self.reports.push((entity, report));
            }
            self.share(entity, team.copied(), &mut player.shared);
        }
        self.watch.run(finder, now, &mut self.events);
    }

    /// Lists the players, and frees the locked slots of all others: former players, and copies of their selectors.
    fn call_roll(&mut self, Finder { world, snapshot, .. }: Finder<'_>) {
        for entity in snapshot.locked().filter(|entity| !world.satisfies::<&Player>(*entity)) {
            if let Ok(mut selector) = world.get::<&mut Selector>(entity) {
                steer(&mut selector, None);
            }
        }
        self.players.clear();
        let mut query = world.query::<(Entity, Option<&Key>)>().with::<&Player>();
        self.players.extend(query.iter().map(|(entity, key)| (Key::or_id(key.copied(), entity), entity)));
        self.players.sort_unstable_by_key(|(key, entity)| (*key, entity.id()));
    }

    /// Brings what one player knows of its teammates' locks up to date.
    fn share(&mut self, reader: Entity, team: Option<Team>, known: &mut Vec<SharedLock>) {
        let readable = self.board.iter().filter(|(of, lock)| Some(*of) == team && lock.teammate != reader);
        self.readable.clear();
        self.readable.extend(readable.map(|(_, lock)| *lock));
        if self.readable == *known {
            return;
        }
        let ended = known.iter().filter(|old| self.readable.iter().all(|new| new.teammate != old.teammate));
        let taken = self.readable.iter().filter(|new| !known.contains(new));
        let changes = ended
            .copied()
            .map(PlayerChange::TeammateUnlocked)
            .chain(taken.copied().map(PlayerChange::TeammateLocked));
        self.events.extend(changes.map(|change| PlayerEvent { selector: reader, change }));
        known.clone_from(&self.readable);
    }
}

/// Forces one slot's target, and frees the others. A slot that is freed picks afresh, even on demand.
fn steer(selector: &mut Selector, lock: Option<(usize, Entity)>) {
    for (index, slot) in selector.slots_mut().enumerate() {
        let target = lock.filter(|(locking, _)| *locking == index).map(|(_, target)| target);
        if slot.steering().lock != target {
            slot.steering_mut().lock = target;
            slot.demand(Demand::Pick);
        }
    }
}
