//! The reader of Moving AI maps.

use swarmlock_sim::{Cell, Terrain};

use crate::{corner_map_text, map_text};

#[test]
fn a_map_reads_the_same_however_it_was_saved() {
    let clean = map_text(&[".GS@", "OTW."]);
    let terrain = Terrain::from_text(&clean, "m").unwrap();
    use Cell::{Ground, Swamp, Trees, Wall, Water};
    assert_eq!((terrain.columns(), terrain.rows()), (4, 2));
    assert_eq!(terrain.cells(), [Ground, Ground, Swamp, Wall, Wall, Trees, Water, Ground]);
    assert!(!Water.is_walkable() && !Water.blocks_sight() && Swamp.is_walkable() && Trees.blocks_sight());
    let forms = [
        format!("\u{feff}{clean}\n \n"),
        clean.replace('\n', " \r\n"),
        clean.trim_end().to_owned(),
        clean.replace('\n', "\r"),
        clean.to_uppercase(),
        clean.to_lowercase(),
        clean.replace("height 2\nwidth 4", "width\t4\n\nheight  2"),
    ];
    forms.iter().for_each(|form| assert_eq!(Terrain::from_text(form, "m").as_ref(), Ok(&terrain)));
}

#[test]
fn a_broken_map_is_refused_at_its_line() {
    let clean = map_text(&["...", "...", "..."]);
    let broken = [
        (map_text(&["...", "..", "..."]), "m:6: this row has 2 cells, but the map is 3 wide"),
        (map_text(&["...", "...", ".#."]), "m:7: column 2: unknown cell '#'"),
        (clean.replace("height 3", "height 4"), "m:7: the map ends after 3 of 4 rows"),
        (clean.replace("height 3", "height 2"), "m:7: the map has over 2 rows"),
        (clean.replace("width 3", "width 4000000000"), "m:3: `4000000000` is not allowed"),
        (clean.replace("width 3", "height 3"), "m:3: `height 3` does not belong here"),
        (clean.replace("octile", "hex"), "m:1: `type hex` does not belong here"),
        (String::new(), "m:1: the header is incomplete"),
    ];
    for (text, message) in broken {
        let found = Terrain::from_text(&text, "m").unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
}

#[test]
fn a_map_with_heights_has_a_cell_fewer_each_way_however_it_was_saved() {
    let clean = corner_map_text(&["234", "225", "220"], &["Gs?", "tW?", "???"]);
    let terrain = Terrain::from_text(&clean, "m").unwrap();
    assert_eq!((terrain.columns(), terrain.rows()), (2, 2));
    assert_eq!(terrain.cells(), [Cell::Ground, Cell::Swamp, Cell::Trees, Cell::Water]);
    for form in
        [format!("\u{feff}{clean}\n"), clean.replace('\n', " \r\n"), clean.replace("octile-c", "Octile-C")]
    {
        assert_eq!(Terrain::from_text(&form, "m").as_ref(), Ok(&terrain));
    }
    assert_ne!(Terrain::from_text(&clean.to_uppercase(), "m"), Ok(terrain), "a small letter is a ramp");
}

#[test]
fn a_broken_map_with_heights_is_refused_at_its_line() {
    let clean = corner_map_text(&["22", "23"], &["GG", "GG"]);
    let broken = [
        (clean.replace("23", "2x"), "m:6: column 2: 'x' is not a height"),
        (clean.replace("23", "234"), "m:6: this row has 3 corners, but the map is 2 wide"),
        (clean.replacen("GG", "#G", 1), "m:7: column 1: unknown cell '#'"),
        (clean.replace("height 2", "height 3"), "m:7: column 1: 'G' is not a height; the first 3 rows"),
        (
            clean.replacen("GG\n", "", 1),
            "m:7: the map ends after 3 of 4 rows (2 of heights, then 2 of cells)",
        ),
        (format!("{clean}GG"), "m:9: the map has over 4 rows"),
        (corner_map_text(&["22"], &["GG"]), "m:4: `width` and `height` count corners"),
        (format!("type octile\n{clean}"), "m:2: `type octile-corner` does not belong here"),
    ];
    for (text, message) in broken {
        let found = Terrain::from_text(&text, "m").unwrap_err().to_string();
        assert!(found.starts_with(message), "{found}");
    }
}
