//! The texts that `Debug` prints take bounded memory. This fills their table, so it has a process to itself.

use swarmlock::prelude::*;

#[test]
fn endless_names_stop_taking_memory_and_still_work() {
    let early = Tags::new(["early"]);
    let make_up = |numbers: std::ops::Range<u32>| {
        let flood = || {
            for name in numbers.map(|number| format!("unit {number}")) {
                assert!(Tags::new([&name]).contains(&name));
            }
        };
        allocation_counter::measure(flood).bytes_current
    };
    assert!((1..=4096 * 64).contains(&make_up(0..100_000)));
    assert_eq!(make_up(100_000..200_000), 0);
    assert_eq!(format!("{early:?}"), r#"Tags(["early"])"#);
    assert!(format!("{:?}", Tags::new(["late"])).starts_with("Tags([Name("));
}
