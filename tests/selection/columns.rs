//! The search over plain arrays agrees with the search over a world.

use swarmlock::hecs::World;
use swarmlock::*;

use crate::random::Dice;

#[test]
fn columns_pick_what_selectors_would() {
    let profile =
        Profile::within(9.0).edge_to_edge(true).policy(Distance::new().weight(2.0)).policy(ViewAngle::new());
    let profile = profile.policy(Hurt::new()).policy(Value::new()).policy(LineOfSight::new());
    let mut grid = SightGrid::new(20, 20, 1.0, [0.0, 0.0]).unwrap();
    (0..20).for_each(|row| _ = grid.set_blocked(3, row, true));
    let mut search = ColumnSearch::new(Up::Z, &profile).unwrap();
    let mut dice = Dice::new(1);
    // One search serves crowds of changing size, so its last picks are stale or out of bounds.
    for count in [300, 280, 5000, 0, 17] {
        let mut positions: Vec<[f32; 3]> =
            (0..count).map(|_| (dice.vector() * (count as f32).sqrt()).into()).collect();
        positions.iter_mut().take(1).for_each(|position| position[0] = f32::NAN);
        let facings: Vec<[f32; 3]> = (0..count).map(|_| dice.vector().into()).collect();
        let teams: Vec<_> = (0..count).map(|_| Team(dice.below(3) as u8)).collect();
        let health: Vec<_> = (0..count).map(|_| dice.unit() - 0.1).collect();
        let radii: Vec<_> = (0..count).map(|_| dice.unit()).collect();
        let values: Vec<_> = (0..count).map(|_| [dice.unit(); 4]).collect();

        let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
        let id = targeting.add_profile("mixed", profile.clone()).unwrap();
        targeting.set_sight_grid(grid.clone());
        for at in 0..count {
            let (pose, health) = (Pose::at(positions[at]).facing(facings[at]), Health::new(health[at], 1.0));
            let extras = (Body::round(radii[at]), Values(values[at]));
            world.spawn((pose, health, teams[at], extras.0, extras.1, Targetable(true), Selector::new(id)));
        }
        targeting.update(&mut world, std::time::Duration::ZERO);
        let expected: Vec<_> = (world.query_mut::<&Selector>().into_iter())
            .map(|selector| selector.target().map(|target| target.id() as usize).zip(selector.score()))
            .collect();

        let columns = Columns::new(&positions).facings(&facings).teams(&teams).health(&health);
        let picks = search.pick_all(&columns.radii(&radii).values(&values).sight_grid(&grid)).unwrap();
        assert_eq!(
            picks.iter().map(|pick| pick.map(|pick| (pick.row, pick.score))).collect::<Vec<_>>(),
            expected
        );
        assert!(picks.iter().flatten().count() >= count / 2);
        assert_eq!(search.skipped().collect::<Vec<_>>(), [0][..count.min(1)]);
    }
}

#[test]
fn masks_and_keys_decide_who_picks_whom() {
    let positions = [[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0], [-2.0, 0.0, 0.0]];
    let columns = Columns::new(&positions).keys(&[0, 1, 9, 8]).targetable(&[true, false, true, true]);
    let mut search = ColumnSearch::new(Up::Y, &Profile::within(5.0)).unwrap();
    let picks = search.pick_all(&columns.selectors(&[true, false, false, false])).unwrap();
    assert_eq!(
        picks.iter().map(|pick| pick.map(|pick| pick.row)).collect::<Vec<_>>(),
        [Some(3), None, None, None]
    );
}

#[test]
fn ragged_columns_and_claims_are_refused() {
    let mut search = ColumnSearch::new(Up::Z, &Profile::within(5.0)).unwrap();
    let error = search.pick_all(&Columns::new(&[[0.0; 3]; 2]).teams(&[Team(0)])).unwrap_err();
    assert_eq!(error.to_string(), "columns.teams: it has 1 rows; give it 2, like the positions");
    let error = ColumnSearch::new(Up::Z, &Profile::within(5.0).claims(Claims::slots(1))).unwrap_err();
    assert_eq!(error.problems()[0].path, ["profile", "claims"]);
}
