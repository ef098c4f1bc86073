use super::*;

#[test]
fn every_key_keeps_its_own_buffer_until_the_table_is_cleared() {
    let mut table = OnceTable::default();
    for round in 0..2 {
        assert!((0..1000).all(|key| table.get([key, 0, 0]).is_none()));
        (0..1000).for_each(|key| _ = table.open([key, 0, 0], 1, || key + round));
        assert!((0..1000).all(|key| table.get([key, 0, 0]) == Some(&[key + round])));
        table.clear();
    }
}
