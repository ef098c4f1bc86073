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

#[test]
fn a_beat_falls_when_its_shifted_time_passes_a_multiple_of_the_period() {
    for (period, length) in [(7, 0), (7, 1), (7, 6), (7, 7), (266_667, 33_333), (1 << 40, 1 << 39)] {
        for before in (0..40).map(|tick| tick * (length + 1)) {
            let beat = Beat::new(Span(period), Time(before), Time(before + length));
            let edges = [beat.first, beat.first.wrapping_add(beat.count)];
            let phases = edges.into_iter().flat_map(|edge| [edge.wrapping_sub(1), edge]);
            for phase in phases.chain((0..64).map(|step| step << 58)) {
                let start = before + SLACK_MICROS + ((u128::from(phase) * u128::from(period)) >> 64) as u64;
                assert_eq!(
                    beat.falls(phase),
                    (start + length) / period > start / period,
                    "{period} {before} {phase}"
                );
            }
        }
    }
}
