//! One player's turn in an update: the lock is checked, then calls are obeyed, and then the stick is read.
//! Last, a lock whose target has died may pass on.

use glam::Vec2;
use hecs::Entity;

use super::component::{Command, Lock, LockState};
use super::context::PlayerContext;
use super::event::{LockReason, PlayerChange, PlayerEvent};
use super::report::TargetReport;
use crate::base::Time;

pub(super) struct LockUpdate<'a> {
    player: Entity,
    pub state: LockState,
    /// The aim point that the lock is kept on. Between turns the slot stores it.
    pub aim: Option<u8>,
    now: Time,
    events: &'a mut Vec<PlayerEvent>,
    /// Whether a lock has broken in this turn that the player has not released or replaced since.
    has_broken: bool,
    /// Whether that lock broke because its target died or is gone. Fog must look the same as a despawn.
    has_lost_target: bool,
}

impl<'a> LockUpdate<'a> {
    pub fn new(player: Entity, state: LockState, now: Time, events: &'a mut Vec<PlayerEvent>) -> Self {
        Self { player, state, aim: None, now, events, has_broken: false, has_lost_target: false }
    }

    pub fn play(&mut self, context: &PlayerContext<'_>, commands: &[Command], flick_stick: Vec2) {
        let was_locked = self.state.lock.is_some();
        self.state.reported.take_if(|target| context.recognise(*target).is_err());
        self.keep(context, commands).unwrap_or_else(|reason| self.end(reason));
        for command in commands {
            self.obey(context, *command).unwrap_or_else(|reason| self.refuse(*command, reason));
        }
        self.read_stick(context, flick_stick, was_locked);
        self.pass_on(context);
    }

    pub fn forfeit(&mut self, commands: &[Command]) {
        self.end(LockReason::SelectorDown);
        self.state.reported = None;
        commands.iter().for_each(|command| self.refuse(*command, LockReason::SelectorDown));
    }

    fn keep(&mut self, context: &PlayerContext<'_>, commands: &[Command]) -> Result<(), LockReason> {
        let (rule, now) = (&context.rules.lock, self.now);
        let Some(lock) = &mut self.state.lock else { return Ok(()) };
        require(rule.enabled, LockReason::Disabled)?;
        let candidate = context.recognise(lock.target)?;
        self.aim = context.kept_aim(&candidate);
        // Looked for ahead of its turn, or the lock would break just before the report took it again.
        let renewal = TargetReport::locked(lock.target);
        let is_renewed =
            commands.contains(&Command::Receive(renewal)) && check_report(context, renewal).is_ok();
        let within_grace = |holds: bool, last_held: &mut Time| {
            *last_held = if holds { now } else { *last_held };
            holds || !now.has_reached(last_held.after(rule.grace))
        };
        let in_range = is_renewed || candidate.distance <= rule.break_distance;
        require(within_grace(in_range, &mut lock.last_in_range), LockReason::OutOfRange)?;
        // The authority does not know a remote player's camera.
        let in_sight = is_renewed
            || self.state.remote
            || rule.break_sight.is_none_or(|sight| context.sees(candidate, sight));
        require(within_grace(in_sight, &mut lock.last_in_sight), LockReason::SightBlocked)
    }

    fn obey(&mut self, context: &PlayerContext<'_>, command: Command) -> Result<(), LockReason> {
        let enabled = require(context.rules.lock.enabled, LockReason::Disabled);
        match command {
            // A press that was meant to release a lock that has just broken must not take another.
            Command::Press if self.state.target().is_none() && !self.has_broken => {
                enabled?;
                self.take(context.best_to_lock().ok_or(LockReason::NoCandidate)?);
            }
            Command::Press | Command::Release => self.end(LockReason::Released),
            Command::Lock(target) => {
                enabled?;
                context.recognise(target)?;
                self.take(target);
                self.aim = None;
            }
            Command::LockPoint(target, aim) => {
                enabled?;
                if self.state.remote {
                    check_report(context, TargetReport::locked(target))?;
                }
                let candidate = context.recognise(target)?;
                require(aim.is_some_and(|aim| candidate.has_aim(aim)), LockReason::NoAimPoint)?;
                self.take(target);
                self.aim = aim;
            }
            Command::Switch(direction) => {
                let from = self.state.target().ok_or(LockReason::NotLocked)?;
                self.take(context.next_toward(from, direction.0).ok_or(LockReason::NoCandidate)?);
            }
            Command::ShakeOff(target) if self.state.target() == Some(target) => {
                self.end(LockReason::ShakenOff)
            }
            Command::ShakeOff(_) => {}
            Command::Receive(report) => self.receive(context, report)?,
        }
        Ok(())
    }

    fn receive(&mut self, context: &PlayerContext<'_>, report: TargetReport) -> Result<(), LockReason> {
        check_report(context, report)?;
        let target = report.target().copied();
        (self.state.remote, self.state.reported) = (true, target);
        match target.filter(|_| report.is_locked()) {
            Some(target) => self.take(target),
            None => self.end(LockReason::Released),
        }
        Ok(())
    }

    fn refuse(&mut self, command: Command, reason: LockReason) {
        match command {
            Command::Press | Command::Lock(_) | Command::LockPoint(..) | Command::Switch(_) => {
                self.tell(PlayerChange::LockRefused(reason))
            }
            Command::Receive(report) => {
                report.target().inspect(|target| self.tell(PlayerChange::ReportRefused(**target, reason)));
            }
            Command::Release | Command::ShakeOff(_) => {}
        }
    }

    /// A push that began with no lock is spent, or turning the camera would move a lock as it was taken.
    fn read_stick(&mut self, context: &PlayerContext<'_>, stick: Vec2, was_locked: bool) {
        let (rule, push) = (&context.rules.flick, stick.length());
        self.state.flick_spent &= push > rule.rearm;
        if self.state.flick_spent || push < rule.activation {
            return;
        }
        let from = self.state.target().filter(|_| was_locked);
        if from.is_some() && !self.now.has_reached(self.state.flick_ready) {
            return;
        }
        self.state.flick_spent = true;
        if let Some(next) = from.and_then(|from| context.flick(from, stick)) {
            self.take(next);
            self.state.flick_ready = self.now.after(rule.cooldown);
        }
    }

    /// A remote player's lock passes on its own machine, which reports it.
    fn pass_on(&mut self, context: &PlayerContext<'_>) {
        let passes = self.has_lost_target && context.rules.lock.pass_on_death && !self.state.remote;
        if passes && let Some(next) = context.best_to_lock() {
            self.take(next);
        }
    }

    fn take(&mut self, target: Entity) {
        match self.state.target() {
            Some(from) if from == target => return,
            Some(from) => self.tell(PlayerChange::LockMoved { from, to: target }),
            None => self.tell(PlayerChange::Locked(target)),
        }
        (self.has_broken, self.has_lost_target, self.aim) = (false, false, None);
        self.state.lock = Some(Lock { target, last_in_range: self.now, last_in_sight: self.now });
    }

    fn end(&mut self, reason: LockReason) {
        self.has_broken = reason != LockReason::Released;
        self.has_lost_target = matches!(reason, LockReason::Died | LockReason::Gone);
        self.aim = None;
        if let Some(lock) = self.state.lock.take() {
            self.tell(PlayerChange::Unlocked(lock.target, reason));
        }
    }

    fn tell(&mut self, change: PlayerChange) {
        self.events.push(PlayerEvent { selector: self.player, change });
    }
}

fn check_report(context: &PlayerContext<'_>, report: TargetReport) -> Result<(), LockReason> {
    let Some(&target) = report.target() else { return Ok(()) };
    require(context.rules.lock.enabled || !report.is_locked(), LockReason::Disabled)?;
    require(context.recognise(target)?.distance <= context.rules.report_range, LockReason::OutOfRange)
}

fn require(passes: bool, otherwise: LockReason) -> Result<(), LockReason> {
    passes.then_some(()).ok_or(otherwise)
}
