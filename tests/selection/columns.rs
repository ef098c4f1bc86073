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

/// Uses names in every way that a profile can.
fn profile_of_names(dice: &mut Dice, names: &[String]) -> Profile {
    let some = |dice: &mut Dice| -> Vec<&str> {
        (0..=names.len() / 3).map(|_| names[dice.below(names.len())].as_str()).collect()
    };
    let mut profile = Profile::within(9.0).policy(Distance::new());
    let allowed = if dice.one_in(2) { some(dice) } else { Vec::new() };
    let forbidden = some(dice).into_iter().step_by(2).filter(|name| !allowed.contains(name));
    profile = profile.forbid(forbidden).allow(allowed);
    for _ in 0..dice.below(4) {
        profile = profile.tier(some(dice));
    }
    if dice.one_in(2) {
        let rated = some(dice).into_iter().map(|name| (name, dice.unit()));
        profile = profile.policy(CategoryTable::new(rated));
    }
    if dice.one_in(2) {
        profile = profile.policy(Condition::category(some(dice)).optional());
    }
    profile
}

#[test]
fn categories_decide_as_they_do_in_a_world() {
    let mut picked = 0;
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        // Only 30 names get a bit.
        let names: Vec<_> = (0..[4, 30, 200][seed as usize % 3]).map(|at| format!("kind {at}")).collect();
        let profile = profile_of_names(&mut dice, &names);
        let mut search = ColumnSearch::new(Up::Z, &profile).unwrap();
        // The second crowd has no categories, and must not inherit those of the first.
        for (count, has_categories) in [(200, true), (200, false), (if seed < 6 { 2500 } else { 30 }, true)] {
            let positions: Vec<[f32; 3]> =
                (0..count).map(|_| (dice.vector() * (count as f32).sqrt()).into()).collect();
            let most = if has_categories { 3 } else { 0 };
            let categories: Vec<_> = (0..count)
                .map(|_| Categories::new((0..dice.below(most + 1)).map(|_| dice.pick(&names))))
                .collect();

            let (mut world, mut targeting) = (World::new(), Targeting::new(Up::Z));
            let id = targeting.add_profile("names", profile.clone()).unwrap();
            for (position, categories) in positions.iter().zip(&categories) {
                world.spawn((Pose::at(*position), categories.clone(), Targetable(true), Selector::new(id)));
            }
            targeting.update(&mut world, std::time::Duration::ZERO);
            let expected: Vec<_> = (world.query_mut::<&Selector>().into_iter())
                .map(|selector| selector.target().map(|target| target.id() as usize).zip(selector.score()))
                .collect();

            let columns = Columns::new(&positions);
            let columns = if has_categories { columns.categories(&categories) } else { columns };
            let picks = search.pick_all(&columns).unwrap();
            let picks: Vec<_> = picks.iter().map(|pick| pick.map(|pick| (pick.row, pick.score))).collect();
            assert_eq!(picks, expected, "seed {seed}, {count} rows");
            picked += picks.iter().flatten().count();
        }
    }
    assert!(picked > 5000, "{picked}");
}

#[test]
fn a_tier_outranks_nearness_and_a_forbidden_row_is_never_picked() {
    let positions = [0.0, 1.0, 2.0, 3.0].map(|x| [x, 0.0, 0.0]);
    let categories = ["tank", "air", "wall", "tank"].map(|name| Categories::new([name]));
    let columns = Columns::new(&positions).categories(&categories);
    let first_pick = |profile| ColumnSearch::new(Up::Z, &profile).unwrap().pick_all(&columns).unwrap()[0];
    assert_eq!(first_pick(Profile::within(5.0).forbid(["air"])).unwrap().row, 2);
    assert_eq!(first_pick(Profile::within(5.0).tier(["tank"])).unwrap().row, 3);

    let mut search = ColumnSearch::new(Up::Z, &Profile::within(5.0)).unwrap();
    let error = search.pick_all(&columns.categories(&categories[1..])).unwrap_err();
    assert_eq!(error.problems()[0].path, ["columns", "categories"]);
}
