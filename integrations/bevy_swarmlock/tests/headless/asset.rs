//! Rules from a file that changes.

use std::path::Path;
use std::time::Duration;

use bevy::prelude::*;
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_asset::{AssetApp, AssetLoadFailedEvent, AssetPlugin, AssetServer, Handle};
use bevy_swarmlock::RulesLoaded;
use bevy_swarmlock::prelude::*;

use crate::game::{Game, at};

const FILE: &str = "units.rules.toml";

struct Editor {
    game: Game,
    folder: Dir,
    handle: Option<Handle<RulesAsset>>,
}

impl Editor {
    fn new() -> Self {
        let folder = Dir::default();
        let root = folder.clone();
        let source = move |app: &mut App| {
            let root = root.clone();
            let reader = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
            app.register_asset_source(AssetSourceId::Default, reader);
        };
        let game =
            Game::with((source, AssetPlugin::default(), SwarmlockPlugin::default(), SwarmlockAssetPlugin));
        Self { game, folder, handle: None }
    }

    /// Writes the file, and waits until it is applied or refused.
    fn save(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.folder.insert_asset(Path::new(FILE), bytes.to_vec());
        let server = self.game.world().resource::<AssetServer>();
        match self.handle {
            Some(_) => server.reload(FILE),
            None => self.handle = Some(server.load(FILE)),
        }
        for _ in 0..10_000 {
            self.game.update();
            if let Some(loaded) = self.game.messages::<RulesLoaded>().pop() {
                return loaded.result.map_err(|error| error.to_string());
            }
            if let Some(failure) = self.game.messages::<AssetLoadFailedEvent<RulesAsset>>().pop() {
                return Err(failure.error.to_string());
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        panic!("the file was never read");
    }
}

#[test]
fn a_changed_file_is_applied_and_a_bad_one_changes_nothing() {
    let mut editor = Editor::new();
    let (elf, orc) = (editor.game.elf("archer"), editor.game.orc(at(8.0, 0.0, 0.0)));
    editor.save(b"[profiles.archer]\nradius = 5").unwrap();
    assert_eq!(editor.game.pick(elf), None);
    editor.save(b"\xef\xbb\xbf[profiles.archer]\r\nradius = 10\r\n").unwrap();
    assert_eq!(editor.game.pick(elf), Some(orc));

    let typo = editor.save(b"[profiles.archer]\nradius = 5\n[profiles.mage]\nraduis = 5").unwrap_err();
    assert!(typo.contains("line 4") && typo.contains("raduis"), "{typo}");
    let utf16 = editor.save(b"\xff\xfe[\0").unwrap_err();
    assert!(utf16.contains("not UTF-8") && utf16.contains(FILE), "{utf16}");
    assert_eq!(editor.game.pick(elf), Some(orc));
}
