//! What an import leaves out, or may have wrong.

use std::collections::HashSet;
use std::mem::discriminant;

use super::{Options, Picture, Psi, Record};

impl Psi {
    pub(super) fn warnings(&self, options: &Options) -> Vec<String> {
        let sprite = options.picture.sprite();
        let unconverted = options.per_step_rate.is_none();
        let from_popcap = self
            .records
            .iter()
            .any(|record| !matches!(record, Record::Unknown(_)));
        let general = [
            (
                unconverted && (self.looks_per_step() || from_popcap),
                "its speeds look like pixels per step, as in HGE up to 1.61 and in PopCap's games; if it \
                 barely moves, give a per-step rate: the game's frame rate, or 50 for the old editor",
            ),
            (
                self.leftovers.is_wide() && sprite.is_none(),
                "a 136-byte file stores no frame or blend mode, so frame 0 and additive blending stand in",
            ),
            (
                self.leftovers.adds_color() && sprite.is_none_or(|sprite| sprite.blend.is_none()),
                "adding the colour to the texture's is not carried over: they are multiplied",
            ),
            (
                !self.takes_tint() && sprite.is_some_and(|sprite| sprite.tint != [1.0; 3]),
                "the sprite's tint is not used: HGE takes it only if the start colour's red is negative",
            ),
        ];
        let mut warnings: Vec<_> = general
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, text)| text.to_owned())
            .collect();

        let mut kinds = HashSet::new();
        let records = self
            .records
            .iter()
            .filter(|&record| kinds.insert(discriminant(record)));
        let lost = records.filter_map(|record| {
            Some(match record {
                Record::Additive(_) => return None,
                Record::Texture(_) if options.picture != Picture::Builtin => return None,
                Record::Texture(name) => {
                    format!("PopCap's texture {:?}", String::from_utf8_lossy(name))
                }
                Record::Position([x, y]) => format!("PopCap's position ({x}, {y})"),
                Record::ClipPolygon(_) => "PopCap's clip polygon".to_owned(),
                Record::WayPoints(_) => "PopCap's path of way points".to_owned(),
                Record::Playback { .. } => "PopCap's playback of the path".to_owned(),
                Record::Unknown(bytes) => format!("an unknown ending of {} bytes", bytes.len()),
            })
        });
        warnings.extend(lost.map(|what| format!("{what} is not carried over")));
        warnings
    }
}
