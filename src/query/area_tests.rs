//! An area's volume holds all that its exact test catches, at any scale.

use hecs::World;
use rand::Rng;
use rand_pcg::Pcg32;

use super::*;
use crate::space::sin_cos_degrees;
use crate::{Pose, Profile, SeenBy, TargetQuery, Targetable, Targeting, Team, Teams, Up};

struct Dice(Pcg32);

impl Dice {
    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.0.next_u32() as usize % items.len()]
    }

    fn vector(&mut self) -> Vec3 {
        Vec3::from([(); 3].map(|()| (self.0.next_u32() >> 8) as f32 / (1 << 23) as f32 - 1.0))
    }

    fn body(&mut self, scale: f32) -> Body {
        let (size, sides) = (scale * self.pick(&[0.0, 0.25, 0.5, 0.5, 1.0, 6.0]), self.vector().abs());
        self.pick(&[Body::POINT, Body::round(size), Body::boxed(sides * size)])
    }

    fn team(&mut self) -> Team {
        Team(self.pick(&[0, 1, 2, 9, 63]))
    }
}

/// An area and a facing. Most have `toward` on their rim, where rounding decides.
fn area_toward(dice: &mut Dice, scale: f32, origin: Vec3, toward: Vec3) -> (Area, Vec3) {
    let (offset, size) = (toward - origin, scale * dice.pick(&[0.0, 0.5, 1.0, 3.0, 30.0]));
    let width = dice.pick(&[0.0, 1.0, 20.0, 90.0, 179.98, 180.0, 270.0, 359.0, 360.0]);
    let (sin, cos) = sin_cos_degrees(widest_within(width / 2.0));
    let turned = Vec3::new(offset.x * cos - offset.y * sin, offset.x * sin + offset.y * cos, offset.z);
    let anywhere = dice.vector();
    let facing =
        dice.pick(&[turned, turned, offset, anywhere, anywhere * 500.0, anywhere * 1e25, Vec3::ZERO]);
    let radius = dice.pick(&[size, offset.length(), f32::MAX]);
    let end = dice.pick(&[toward, toward, origin + offset * 3.0, origin + anywhere * scale * 20.0, origin]);
    let half_size = dice.pick(&[offset.abs(), anywhere.abs() * size]);
    let (cone, beam) = (Area::cone(radius, width), Area::segment(end, size));
    (dice.pick(&[cone, cone, beam, beam, Area::boxed(half_size)]), facing)
}

#[test]
fn an_area_finds_what_brute_force_does() {
    let mut hits = 0;
    for seed in 0..1500 {
        let mut dice = Dice(Pcg32::new(seed, 7));
        let scale = dice.pick(&[1.0, 1.0, 0.25, 3.0, 1e-3, 1e-21, 1e-24, 1e5, 1e17, 1e18, 1e19]);
        let centre = dice.vector() * scale * dice.pick(&[0.0, 0.0, 10.0, 1e6, 3e7]);
        let spread = dice.pick(&[Vec3::new(9.0, 9.0, 0.0), Vec3::splat(4.0), Vec3::X * 40.0]);
        let (is_lattice, has_bodies) = (dice.pick(&[false, true]), dice.pick(&[false, true]));
        let (mut world, mut targeting) = (World::new(), Targeting::new(dice.pick(&[Up::Y, Up::Z])));
        let profile = Profile::within(1.0).teams(dice.pick(&[Teams::Any, Teams::Enemies]));
        let profile = profile.planar(dice.pick(&[false, true])).edge_to_edge(dice.pick(&[false, true]));
        let profile = targeting.add_profile("profile", profile).unwrap();
        let mut units = Vec::new();
        for _ in 0..dice.pick(&[5, 70, 200]) {
            let offset = dice.vector() * spread;
            let position = centre + if is_lattice { offset.round() } else { offset } * scale;
            let body = if has_bodies { dice.body(scale) } else { Body::POINT };
            let seen_by = SeenBy(dice.pick(&[u64::MAX, u64::MAX, 0, 0b110, 1 << 9]));
            let pose = Pose::at(position).facing(dice.vector());
            let unit = world.spawn((pose, body, dice.team(), Targetable(true), seen_by));
            if dice.pick(&[false, true]) {
                world.insert_one(unit, crate::Turns).unwrap();
            }
            units.push((unit, position));
        }
        targeting.refresh(&world);
        let finder = targeting.finder(&world);
        let crowd = &finder.snapshot.crowd;
        // The first queries read rows, and the later ones a tree.
        for number in 0..40 {
            let ((source, origin), (_, toward)) = (dice.pick(&units), dice.pick(&units));
            let (area, facing) = area_toward(&mut dice, scale, origin, toward);
            let query = dice.pick(&[TargetQuery::by(profile, source), TargetQuery::at(profile, origin)]);
            finder.with_seeker(&query.facing(facing), |mut seeker| {
                let mut picks = Picks::new();
                area.collect(crowd, seeker, &|_| false, &mut picks);
                let mut found: Vec<_> = picks.iter().map(|pick| pick.row).collect();
                found.sort_unstable();
                seeker.band = Band { min: 0.0, max: f32::MAX };
                let is_caught = |row: &u32| {
                    let candidate = Candidate::new(&seeker, *row);
                    judge::admit(&seeker, &candidate, Occasion::Acquiring).is_ok()
                        && area.catches(&Placement::of(&seeker), candidate.unit, candidate.distance).is_some()
                };
                let caught: Vec<_> = (0..crowd.table.rows.len() as u32).filter(is_caught).collect();
                assert_eq!(found, caught, "seed {seed}, query {number}, scale {scale}: {area:?}");
                hits += found.len();
            });
        }
    }
    assert!(hits > 100_000, "{hits}");
}
