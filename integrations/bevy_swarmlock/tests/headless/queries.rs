//! The system parameter.

use bevy::prelude::*;
use bevy_swarmlock::prelude::*;
use bevy_swarmlock::{Found, Key, Outcome};

use crate::game::{Game, at};

/// An elf, and orcs at 5, 8 and 30 ahead of it.
fn line() -> (Game, Entity, [Entity; 3]) {
    let mut game = Game::new();
    let (elf, orcs) = (game.elf("near"), [5.0, 8.0, 30.0].map(|ahead| game.orc(at(0.0, 0.0, -ahead))));
    game.update();
    (game, elf, orcs)
}

#[test]
fn searches_find_bevys_entities() {
    let (mut game, elf, [first, second, third]) = line();
    // It leaves the components free to be written.
    game.run(move |queries: TargetQueries, _: Query<(&mut Transform, &mut Health, &mut Selector)>| {
        let entities = |found: Vec<Found>| found.iter().map(|it| it.entity).collect::<Vec<_>>();
        let (by_elf, at_origin) =
            (TargetQuery::by("near", elf), TargetQuery::at("near", Vec3::ZERO).team(Team(1)));
        assert_eq!(queries.best(by_elf.excluding(&[first])).unwrap().entity, second);
        assert_eq!(queries.best(TargetQuery::by_slot(elf, 0)).unwrap().aim_point, Vec3::NEG_Z * 5.0);
        assert_eq!(entities(queries.best_n(by_elf.radius(40.0), 9)), [first, second, third]);
        assert_eq!(entities(queries.chain(by_elf, 9, 4.0)), [first, second]);
        assert_eq!(entities(queries.in_area(at_origin, Area::cone(9.0, 10.0))), [first, second]);
        assert_eq!(queries.in_area(at_origin.facing(Dir3::Z), Area::cone(9.0, 10.0)), []);
        assert_eq!(
            [second, third].map(|orc| queries.evaluate(by_elf, orc).map(|it| it.distance)),
            [Some(8.0), None]
        );
    });
}

#[test]
fn an_entity_that_it_does_not_know_finds_nothing() {
    let (mut game, _, [first, ..]) = line();
    for stranger in [game.spawn(()), Entity::PLACEHOLDER] {
        game.run(move |queries: TargetQueries| {
            assert_eq!(queries.best(TargetQuery::by("near", stranger)), None);
            assert_eq!(queries.slot(stranger, 0), None);
            assert_eq!(
                queries.preview(&Cast::new(stranger, "bolt", first)).outcome(),
                Outcome::InvalidSource
            );
            assert_eq!(queries.explain(stranger, 0).mistakes().len(), 1);
        });
    }
}

#[test]
fn an_explanation_names_bevys_entities() {
    let (mut game, elf, [first, second, _]) = line();
    game.entity(first).insert(Name::new("Grunt"));
    let explanation = game.run(move |queries: TargetQueries<WithWorld>| queries.explain(elf, 0));
    assert_eq!(explanation.target(), Some(first));
    assert!(explanation.scores().map(|(entity, _)| entity).eq([first, second]));
    let table = explanation.to_string();
    assert!(table.contains("Grunt") && table.contains(&second.to_string()), "{table}");
}

#[test]
fn an_audit_names_bevys_entities() {
    let (mut game, _, [first, second, _]) = line();
    for orc in [first, second] {
        game.entity(orc).insert(Key(77));
    }
    game.update();
    let findings = game.run(|queries: TargetQueries| queries.audit());
    assert!(findings.iter().any(|finding| finding.entities == [first, second]), "{findings:?}");
}
