//! Reads every target from the world in bulk, and lists the few that need more than that.
//!
//! hecs does not say which components have changed, so none can be left unread. Borrowing each type once makes
//! a target cost a few loads, where looking its components up one by one costs a search and two atomics each.

use hecs::{Entity, World};

use crate::director::data::DirectorData;
use crate::space::Body;
use crate::world::{Key, Setup, with_view};

const CHUNK: usize = 64;

/// Returns the rising indices of the targets that are gone, hurt or expired, and brings the others up to date.
pub(super) fn survey(data: &mut DirectorData, world: &World, setup: &Setup) -> Vec<usize> {
    let (now, lifespan) = (data.clock.now(), data.lifespan());
    let mut eventful = Vec::new();
    setup.adapters.pose.with_reader(world, |pose_reader| {
        setup.adapters.health.with_reader(world, |health_reader| {
            with_view::<(&Key, Option<&Body>), _>(world, |view| {
                for (number, targets) in data.targets.list.chunks_mut(CHUNK).enumerate() {
                    let mut entities = [Entity::DANGLING; CHUNK];
                    entities.iter_mut().zip(&*targets).for_each(|(entity, target)| *entity = target.entity);
                    let (mut poses, mut healths) = ([None; CHUNK], [None; CHUNK]);
                    pose_reader.gather(&entities[..targets.len()], &mut poses);
                    health_reader.gather(&entities[..targets.len()], &mut healths);
                    for (at, target) in targets.iter_mut().enumerate() {
                        let health = target.health_from(healths[at]);
                        if let Some((key, body)) = view.get(target.entity)
                            && *key == data.settings.key(target.serial)
                            && health >= target.health
                            && target.expiry(lifespan, now).is_none()
                        {
                            target.note_place(poses[at], body);
                            target.health = health;
                        } else {
                            eventful.push(number * CHUNK + at);
                        }
                    }
                }
            });
        });
    });
    eventful
}
