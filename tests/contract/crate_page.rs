//! The page that a registry shows is an excerpt of the README, whose example is a doctest.

#[test]
fn the_crate_page_repeats_the_readme_and_has_no_relative_link() {
    let (readme, page) = (include_str!("../../README.md"), include_str!("../../docs/crate-page.md"));
    let (excerpt, _) = page.split_once("## Manual").unwrap();
    for paragraph in excerpt.split("\n\n") {
        assert!(readme.contains(paragraph), "the README lacks: {paragraph}");
    }
    assert!(!page.contains("]["));
    assert_eq!(page.matches("](").count(), page.matches("](https://").count());
}
