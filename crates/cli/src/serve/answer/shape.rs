//! What there is to choose from: the catalogue, and the settings of a game.

use grundy::{Budget, Error, Game, Result, Setup, catalogue};
use grundy_lang::{Builtin, Kind, Type};
use serde_json::{Value as Json, json};

use crate::serve::protocol::Voice;

pub(super) fn library(voice: Voice, budget: &Budget) -> Result<Json> {
    let mut examples = Vec::new();
    for entry in catalogue() {
        let summary = voice.say(&entry.description);
        // A board keeps its name, which gives it its own solver and its pictures.
        let game = Game::from_text(entry.name, &Setup::default(), budget)?;
        let rules = if game.has_own_solver() {
            entry.name.to_owned()
        } else {
            let text = game.rules_text()?;
            text.replacen(&entry.description.english(), &summary, 1)
        };
        examples.push(json!({ "name": entry.name, "summary": summary, "rules": rules }));
    }
    let function = |builtin: &Builtin| json!({ "name": builtin.name(), "usage": builtin.usage() });
    Ok(
        json!({ "examples": examples, "functions": Builtin::ALL.iter().map(function).collect::<Json>() }),
    )
}

pub(super) fn shape(game: &Game, voice: Voice) -> Result<Json> {
    let param = |name: &str, value: &str, integer| json!({ "name": name, "value": value, "integer": integer });
    let axis = |name: &str, kind: Kind| {
        let kind = match kind {
            Kind::Natural => "number",
            Kind::String => "string",
            _ => "list",
        };
        json!({ "name": name, "kind": kind })
    };
    let params: Json = game
        .param_info()
        .iter()
        .map(|info| param(&info.name, &info.value, info.ty == Some(Type::Int)))
        .collect();
    let axes: Json = game
        .axis_kinds()
        .iter()
        .map(|(name, kind)| axis(name, *kind))
        .collect();
    let notices = game.notices().iter().cloned().map(Error::warning);
    let warnings: Vec<_> = game
        .warnings()
        .iter()
        .cloned()
        .chain(notices)
        .map(|error| voice.warning(&error))
        .collect();
    Ok(json!({ "params": params, "axes": axes, "misere": game.is_misere(), "warnings": warnings }))
}
