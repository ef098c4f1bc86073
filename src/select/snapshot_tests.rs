use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::rules::Team;

fn refresh(snapshot: &mut Snapshot, world: &World) {
    snapshot.refresh(world, &Setup::default(), &Rulebook::default(), Workers::ALONE);
}

/// In one of four archetypes.
fn spawn(world: &mut World, kind: u32, x: f32) -> Entity {
    let entity = world.spawn((Pose::at([x, 0.0, 0.0]), Targetable(true)));
    if kind & 1 == 1 {
        world.insert_one(entity, Team(1)).unwrap();
    }
    if kind & 2 == 2 {
        world.insert_one(entity, Key(entity.id().into())).unwrap();
    }
    entity
}

#[test]
fn deaths_in_one_archetype_move_no_row_of_another() {
    let (mut world, mut snapshot) = (World::new(), Snapshot::default());
    let first: Vec<_> = (0..20).map(|_| spawn(&mut world, 0, 0.0)).collect();
    let others: Vec<_> = (0..2000).map(|_| spawn(&mut world, 1, 0.0)).collect();
    refresh(&mut snapshot, &world);
    let rows = |snapshot: &Snapshot| others.iter().map(|other| snapshot.row_of(*other)).collect::<Vec<_>>();
    let before = rows(&snapshot);
    for entity in first {
        world.despawn(entity).unwrap();
        refresh(&mut snapshot, &world);
        assert_eq!(rows(&snapshot), before);
    }
    assert_eq!((snapshot.entities.len(), snapshot.members().count()), (2020, 2000));
}

#[test]
fn each_member_has_its_own_row_and_few_are_vacant() {
    let mut had_vacant_rows = 0;
    for seed in 0..20 {
        let (mut random, mut world, mut snapshot) =
            (Pcg32::seed_from_u64(seed), World::new(), Snapshot::default());
        let mut ever = Vec::new();
        for update in 0..30 {
            let births = if update == 0 { 1500 } else { random.random_range(0..20) };
            ever.extend((0..births).map(|_| spawn(&mut world, random.random_range(0..4), random.random())));
            for _ in 0..[10, 40, 600][random.random_range(0..5) / 2] {
                let entity = ever[random.random_range(0..ever.len())];
                match random.random_range(0..4) {
                    0 => _ = world.remove_one::<Targetable>(entity),
                    1 => _ = world.insert_one(entity, Team(1)),
                    _ => _ = world.despawn(entity),
                }
            }
            refresh(&mut snapshot, &world);
            let (rows, members) = (&snapshot.crowd.table.rows, crowd_size(&world));
            for &entity in &ever {
                let pose = world.query_one_mut::<(&Pose, &Targetable)>(entity).ok().map(|(pose, _)| *pose);
                let row =
                    snapshot.row_of(entity).map(|row| (snapshot.entity(row), rows[row as usize].position));
                assert_eq!(row, pose.map(|pose| (entity, pose.position)), "seed {seed}, update {update}");
            }
            assert_eq!(snapshot.members().count(), members);
            assert_eq!(rows.iter().filter(|row| row.is_target()).count(), members);
            assert_eq!(snapshot.crowd.index.layers().map(|layer| layer.targets).sum::<usize>(), members);
            assert!(
                rows.len() <= members + members / ROWS_PER_VACANT,
                "seed {seed}: {} rows for {members}",
                rows.len()
            );
            had_vacant_rows += usize::from(rows.len() > members);
        }
    }
    assert!(had_vacant_rows > 200, "{had_vacant_rows}");
}

#[test]
fn a_crowd_that_changes_its_archetype_takes_no_more_rows() {
    let (mut world, mut snapshot) = (World::new(), Snapshot::default());
    let crowd: Vec<_> = (0..500).map(|_| spawn(&mut world, 0, 0.0)).collect();
    refresh(&mut snapshot, &world);
    crowd.iter().for_each(|entity| world.insert_one(*entity, Team(1)).unwrap());
    refresh(&mut snapshot, &world);
    assert_eq!(snapshot.entities.len(), 500);
}

#[test]
fn a_last_archetype_that_has_dwindled_leaves_few_rows_before_a_new_one() {
    let (mut world, mut snapshot) = (World::new(), Snapshot::default());
    let crowd: Vec<_> = (0..500).map(|_| spawn(&mut world, 0, 0.0)).collect();
    for entity in &crowd[100..] {
        refresh(&mut snapshot, &world);
        world.despawn(*entity).unwrap();
    }
    spawn(&mut world, 1, 0.0);
    refresh(&mut snapshot, &world);
    assert!(snapshot.entities.len() <= 101 + 101 / ROWS_PER_VACANT, "{}", snapshot.entities.len());
}
