use super::*;
use crate::director::random::Random;

#[test]
fn scans_and_the_grid_both_equal_brute_force() {
    for seed in 0..200 {
        let mut random = Random::new(seed);
        let scale = [1e-3, 1.0, 1e5][seed as usize % 3];
        let mut sphere = |spread: f32, largest: f32| Sphere {
            centre: random.in_cube() * spread * scale,
            radius: random.fraction() * largest * scale,
        };
        let mut all: Vec<_> = (0..seed % 40).map(|_| sphere(6.0, 2.0)).collect();
        let corners = [Vec3::splat(-4.0 * scale), Vec3::splat(4.0 * scale)];
        let mut occupancy = Occupancy::new(corners, all.clone().into_iter(), seed as usize % 24, scale);
        for test in 0..60 {
            let new = sphere(4.0, 1.0);
            let fits = all.iter().all(|other| !new.overlaps(*other));
            assert_eq!(occupancy.test(new), fits, "seed {seed}, test {test}");
            if fits {
                occupancy.add(new);
                all.push(new);
            }
        }
    }
}
