use super::*;

#[test]
fn entities_listed_in_another_order_get_their_own_rows() {
    let mut world = World::new();
    let spawned: Vec<_> = (0..9).map(|_| world.spawn((Targetable(true),))).collect();
    world.despawn(spawned[1]).unwrap();
    world.spawn((Targetable(true), Key(1)));
    world.insert_one(spawned[4], Key(2)).unwrap();
    world.remove_one::<Targetable>(spawned[6]).unwrap();
    let (mut expected, mut rows) = ([Entity::DANGLING; 8], RowsById::default());
    list_entities(&world, &mut expected, &mut rows);
    assert!(is_in_row_order(&world, &expected));

    let (mut entities, mut rows) = (expected, RowsById::default());
    entities.swap(2, 7);
    (0..).zip(entities).for_each(|(row, entity)| rows.insert(entity, row));
    assert!(!is_in_row_order(&world, &entities));
    put_in_row_order(&world, &mut entities, &mut rows);
    assert_eq!(entities, expected);
    assert!((0..).zip(entities).all(|(row, entity)| rows.lookup().get(Some(entity)) == row));
}
