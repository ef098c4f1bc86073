//! The manual's TOML examples load.

use swarmlock::{Targeting, Up};

#[test]
fn every_toml_example_loads() {
    for page in [include_str!("../../docs/profiles.md"), include_str!("../../docs/armies.md")] {
        assert!(page.contains("```toml\n"));
        for block in page.split("```toml\n").skip(1) {
            let example = block.split_once("```").unwrap().0.trim_start_matches("version = 1\n");
            let loaded = Targeting::new(Up::Y).load_toml(&format!("version = 1\n{example}"));
            assert_eq!(loaded, Ok(()), "{example}");
        }
    }
}
