//! Generated areas, and whom the model says that they take in.

use swarmlock::glam::{DVec3, Vec3};
use swarmlock::{AbilityArea, Teams};

use super::dice::Dice;

const SPHERE: f32 = 5.0;
const BOX: [f32; 3] = [2.0, 3.0, 1.0];
const CONE: f32 = 6.5;
const BEAM: f32 = 0.6;

#[derive(Clone, Copy, Debug)]
enum Shape {
    Sphere,
    Box,
    /// This and the beam are on the ground plane. It is a right angle wide.
    Cone,
    Beam,
}

#[derive(Clone, Copy, Debug)]
pub struct AreaSpec {
    shape: Shape,
    pub teams: Teams,
}

impl AreaSpec {
    pub fn generate(dice: &mut Dice) -> Self {
        let shape = dice.pick(&[Shape::Sphere, Shape::Box, Shape::Cone, Shape::Beam]);
        Self { shape, teams: dice.pick(&[Teams::Enemies, Teams::Enemies, Teams::Friends, Teams::Any]) }
    }

    pub fn area(self) -> AbilityArea {
        let area = match self.shape {
            Shape::Sphere => AbilityArea::sphere(SPHERE),
            Shape::Box => AbilityArea::boxed(BOX),
            Shape::Cone => AbilityArea::cone(CONE, 90.0).planar(true),
            Shape::Beam => AbilityArea::beam(BEAM).planar(true),
        };
        area.teams(self.teams)
    }

    /// The distance at which a cast at `aim` takes in a body of this `radius`. `source` is a position and a facing.
    pub fn catches(self, aim: Vec3, source: Option<[Vec3; 2]>, body: Vec3, radius: f32) -> Option<f32> {
        let from_source = |point: Vec3| Some((point - source?[0]).with_z(0.0));
        match self.shape {
            Shape::Sphere => Some(body.distance(aim)).filter(|distance| *distance <= SPHERE),
            Shape::Box => (body - aim).abs().cmple(BOX.into()).all().then(|| body.distance(aim)),
            Shape::Cone => {
                let axis = from_source(aim).filter(|axis| *axis != Vec3::ZERO).unwrap_or(source?[1]);
                let offset = from_source(body)?;
                (offset.length() <= CONE && axis.dot(offset) >= axis.cross(offset).z.abs())
                    .then(|| offset.length())
            }
            Shape::Beam => {
                let [path, offset] = [from_source(aim)?, from_source(body)?].map(|vector| vector.as_dvec3());
                let (direction, reach) = (path.normalize_or(DVec3::X), f64::from(BEAM + radius));
                let along = offset.dot(direction);
                let half_chord = (reach * reach - (offset - direction * along).length_squared()).sqrt();
                (along - half_chord <= path.length() && along + half_chord >= 0.0)
                    .then(|| (along - half_chord).max(0.0) as f32)
            }
        }
    }
}
