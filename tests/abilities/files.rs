//! Abilities as tables.

use super::*;

#[test]
fn every_key_means_what_its_builder_does_and_is_written_back() {
    let text = r#"
        policies = [
          "foes",
          { id = "reach", kind = "Range", min = 1, max = 9, planar = true, edge_to_edge = true, positions = "actor" },
          { id = "allies", kind = "relation", teams = "friends" },
          { id = "sight", kind = "line_of_sight", channel = 2 },
          { id = "ahead", kind = "facing_cone", max_degrees = 30 },
          { id = "own", kind = "custom", name = "wounded" },
        ]
        allow_dead = true
        required_tags = ["a"]
        blocked_by_tags = ["b"]
        target_required_tags = ["c"]
        target_blocked_by_tags = ["d"]
        cooldown_seconds = 1
        charges = 2
        recharge_seconds = 3
        ticket_seconds = 4
        requires = { level = 3 }
        cost = { mana = 10 }
        effects = [
          { on = "target", attribute = "health", add = -30 },
          { on = "source", add_tag = "e" },
          { remove_tag = "f" },
        ]
    "#;
    let reach =
        AbilityPolicy::range(9.0).min(1.0).planar(true).edge_to_edge(true).positions(Positions::Actor);
    let built = bolt()
        .shared_policy("foes")
        .policy("reach", reach)
        .policy("allies", AbilityPolicy::relation(Teams::Friends))
        .policy("sight", AbilityPolicy::line_of_sight().channel(2))
        .policy("ahead", AbilityPolicy::facing_cone(30.0))
        .policy("own", AbilityPolicy::custom("wounded"))
        .allow_dead(true)
        .required_tag("a")
        .blocked_by_tag("b")
        .target_required_tag("c")
        .target_blocked_by_tag("d")
        .cooldown_seconds(1.0)
        .charges(2)
        .recharge_seconds(3.0)
        .ticket_seconds(4.0)
        .requires("level", 3.0)
        .effect(Effect::add_tag("e").on_source())
        .effect(Effect::remove_tag("f"));
    assert_eq!(toml::from_str(text), Ok(built.clone()));
    assert_eq!(toml::from_str(&toml::to_string(&built).unwrap()), Ok(built));
}

#[test]
fn a_mistake_inside_a_policy_keeps_its_line() {
    for (mistake, words) in [
        (r#"{ id = "a", kind = "rang" }"#, "did you mean `range`?"),
        (r#"{ id = "a", kind = "range", mxa = 1 }"#, "unknown field `mxa`"),
        ("7", "the name of a shared policy, or a table"),
    ] {
        let error =
            toml::from_str::<Ability>(&format!("policies = [\n\"foes\",\n{mistake},\n]")).unwrap_err();
        assert!(error.to_string().contains("line 3") && error.to_string().contains(words), "{error}");
    }
}

#[test]
fn missing_keys_are_all_reported_at_once() {
    let text = r#"
        policies = [{ kind = "range" }, { id = "a" }, { id = "b", kind = "facing_cone" }, { id = "c", kind = "custom" }]
        effects = [{ attribute = "mana" }, { add_tag = "a", remove_tag = "b" }]
    "#;
    let mut targeting = Targeting::new(Up::Z);
    let error = targeting.add_ability("bolt", toml::from_str(text).unwrap()).unwrap_err();
    let paths: Vec<_> = error.problems().iter().map(|problem| problem.path[3..].join(".")).collect();
    assert_eq!(paths, ["0.id", "0.max", "1.kind", "2.max_degrees", "3.name", "0", "1"]);

    let renamed = toml::from_str("id = \"other\"\nkind = \"relation\"").unwrap();
    assert!(targeting.add_ability_policy("foes", renamed).unwrap_err().to_string().contains("remove `id`"));
}
