//! Finds the enemy that lies in a direction on screen from the present lock.

use glam::{Vec2, Vec3};
use hecs::Entity;

use super::component::{Player, finite_or_resting};
use super::context::{PlayerContext, PlayerInputs};
use crate::rules::DEAD_ZONE;
use crate::scoring::{Candidate, Class, Occasion, Pick, judge};
use crate::search::Volume;
use crate::space::{Axis, Real, widest_within};

pub(crate) fn preview(inputs: PlayerInputs<'_>, entity: Entity, stick: [f32; 2]) -> Option<Entity> {
    let player = inputs.finder.world.get::<&Player>(entity).ok()?;
    let from = player.lock()?;
    inputs.with_player(entity, player.slot, |context| context.flick(from, finite_or_resting(stick)))?
}

impl PlayerContext<'_> {
    pub fn flick(&self, from: Entity, stick: Vec2) -> Option<Entity> {
        let rule = Some(&self.rules.flick).filter(|rule| rule.enabled)?;
        self.next_toward(from, stick * rule.signs)
    }

    /// The highest score wins, then the nearest on screen, then the lowest key.
    pub fn next_toward(&self, from: Entity, direction: Vec2) -> Option<Entity> {
        let present = self.recognise(from).ok().filter(|_| direction.length() >= DEAD_ZONE)?;
        let present = Candidate { aim: self.aim_at(from), ..present };
        let (rule, seeker) = (&self.rules.flick, self.seeker_by(&self.rules.switching));
        let (camera, character) = (seeker.camera(), seeker.position());
        // Both axes in one unit, so that angles are as the player sees them.
        let on_screen = |point: Vec3| Some((camera.to_screen(point)? * camera.half_screen).extend(0.0));
        let (start, diagonal) =
            (on_screen(present.aim_point()).unwrap_or_default(), 2.0 * camera.half_screen.length());
        let flicked = Axis::new(direction.extend(0.0), None);
        let toward_lock = Axis::new(present.offset, seeker.plan.metric.flat);

        let rank = |candidate: Candidate<'_>, best: Option<Pick>| {
            let step = on_screen(candidate.aim_point())? - start;
            // Half are on the wrong side, which takes no angle to tell.
            if rule.cone_half_degrees <= 89.0 && step.truncate().dot(direction) < 0.0 {
                return None;
            }
            let (degrees, gap) = (flicked.degrees_to(step), step.length());
            let is_inside = gap > 0.0
                && degrees <= widest_within(rule.cone_half_degrees)
                && toward_lock.degrees_to(candidate.unit.row.position - character)
                    <= widest_within(rule.max_degrees);
            is_inside.then_some(())?;
            let placing = rule.direction_weight * (1.0 - degrees / rule.cone_half_degrees).unit_clamped()
                + rule.proximity_weight * (1.0 - gap / diagonal).unit_clamped();
            let scored = |policies: f32| {
                let score = placing + seeker.plan.total_weight * policies;
                let pick = Pick { row: candidate.row, class: Class::default(), aim: 0, score, distance: gap };
                Some(pick).filter(|pick| best.is_none_or(|best| pick.beats(&best, seeker.scene.table)))
            };
            // Sight and the world are asked only of those that could win.
            scored(1.0).filter(|_| self.finder.world.contains(self.finder.snapshot.entity(candidate.row)))?;
            let judged =
                judge::rank_aim(&seeker, &candidate, Class::UNSATURATED, Occasion::Acquiring, &Pick::NONE);
            scored(judged.ok()?.score)
        };

        let mut best = None::<Pick>;
        let [radius, _] = seeker.farthest_ranges(seeker.band.max);
        let corners = seeker.plan.metric.box_around(seeker.origin, radius + seeker.extent());
        let volume = Volume { corners, outline: None, sides: seeker.wanted, viewer: seeker.viewer };
        self.finder.snapshot.crowd.for_each_in(&volume, |row| {
            let candidate = Candidate::new(&seeker, row);
            if row != present.row && judge::admit(&seeker, &candidate, Occasion::Acquiring).is_ok() {
                for candidate in candidate.at_each_aim() {
                    best = rank(candidate, best).or(best);
                }
            }
        });
        best.map(|rank| self.finder.snapshot.entity(rank.row))
    }
}
