//! Profiles and abilities as an asset, which is applied again whenever it changes.

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetEvent, AssetId, AssetLoader, AssetServer, Assets, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use swarmlock::Error;

use crate::targeting::Targeting;

/// Loads [`RulesAsset`]s into [`Targeting`]. Add it after Bevy's `AssetPlugin` and the
/// [`SwarmlockPlugin`](crate::SwarmlockPlugin). Hot reloading needs Bevy's `file_watcher` feature.
#[derive(Clone, Copy, Debug, Default)]
pub struct SwarmlockAssetPlugin;

/// The text of a TOML file with `[profiles]`, `[abilities]` and `[ability_policies]`. Keep its handle to reload it.
///
/// Each time that it loads, all of it is added or replaced, or none. What a new version leaves out stays as it was.
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Eq)]
pub struct RulesAsset(pub String);

/// A [`RulesAsset`] was applied, or refused. A refusal is logged too.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RulesLoaded {
    /// Which.
    pub id: AssetId<RulesAsset>,
    /// The error has every mistake with its line.
    pub result: Result<(), Error>,
}

#[derive(Default, TypePath)]
struct RulesLoader;

impl AssetLoader for RulesLoader {
    type Asset = RulesAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<RulesAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let text = String::from_utf8(bytes)
            .map_err(|error| format!("it is not UTF-8; save it as that ({error})"))?;
        Ok(RulesAsset(text))
    }

    fn extensions(&self) -> &[&str] {
        &["rules.toml"]
    }
}

impl Plugin for SwarmlockAssetPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<RulesAsset>()
            .init_asset_loader::<RulesLoader>()
            .add_message::<RulesLoaded>()
            .add_systems(PreUpdate, apply_rules);
    }
}

fn apply_rules(
    mut events: MessageReader<AssetEvent<RulesAsset>>,
    (assets, server): (Res<Assets<RulesAsset>>, Res<AssetServer>),
    mut targeting: ResMut<Targeting>,
    mut loaded: MessageWriter<RulesLoaded>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = *event
            && let Some(RulesAsset(text)) = assets.get(id)
        {
            let result = targeting.load_toml(text);
            if let Err(error) = &result {
                let name = server.get_path(id).map_or_else(|| id.to_string(), |path| path.to_string());
                log::error!("{name} was refused, and the rules stay as they were:\n{error}");
            }
            loaded.write(RulesLoaded { id, result });
        }
    }
}
