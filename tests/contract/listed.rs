//! Cargo finds no test or example of this package by itself.

use std::path::Path;

#[test]
fn every_test_and_example_is_in_the_manifest() {
    let (manifest, mut found) = (include_str!("../Cargo.toml"), 0);
    for folder in ["", "../examples/"] {
        for entry in
            Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap().map(Result::unwrap)
        {
            let name = entry.file_name().into_string().unwrap();
            let file = if entry.path().is_dir() { name + "/main.rs" } else { name };
            if file.ends_with(".rs") {
                assert!(manifest.contains(&format!("path = \"{folder}{file}\"")), "list {folder}{file}");
                found += 1;
            }
        }
    }
    assert!(found > 10);
}
