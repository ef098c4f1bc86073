use super::*;

#[test]
fn a_timer_ends_on_its_tick_however_long_it_is() {
    for (rate, seconds) in [(30, 1), (60, 600), (144, 7)] {
        let mut clock = Clock::default();
        let end = clock.now().after(Span::from_seconds(f64::from(seconds)));
        for _ in 0..rate * seconds {
            assert!(!clock.now().has_reached(end));
            clock.advance(Duration::from_secs_f64(1.0 / f64::from(rate)));
        }
        assert!(clock.now().has_reached(end));
    }
}

#[test]
fn timers_still_run_after_huge_steps() {
    let mut clock = Clock::default();
    (0..100_000).for_each(|_| clock.advance(Duration::MAX));
    assert!(!clock.now().has_reached(clock.now().after(Span::from_seconds(0.01))));
}
