//! What there is to choose from: the catalogue, and the settings of a game.

use grundy::{Budget, Error, Game, Result, Setup, catalogue};
use grundy_lang::{Builtin, Kind, Rules};
use serde_json::{Value as Json, json};

use crate::serve::protocol::Voice;

pub(super) fn library(voice: Voice, budget: &Budget) -> Result<Json> {
    let mut examples = Vec::new();
    for entry in catalogue() {
        let summary = voice.say(&entry.description);
        // A board keeps its name, which gives it its own solver and its pictures.
        let rules = if grundy_games::boards::Entry::named(entry.name).is_some() {
            entry.name.to_owned()
        } else {
            let text = Game::from_text(entry.name, &Setup::default(), budget)?.rules_text()?;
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
    let (params, axes): (Json, Json) = match (
        grundy_games::boards::Entry::named(game.name()),
        game.rules_text(),
    ) {
        (Some(board), _) => (
            board
                .params
                .iter()
                .map(|given| param(given.name, given.default, false))
                .collect(),
            board
                .axes
                .iter()
                .map(|name| axis(name, Kind::Natural))
                .collect(),
        ),
        (None, Ok(text)) => (
            game.params()
                .iter()
                .map(|(name, value)| {
                    // The form shows this until the param is set, whatever the others are set to.
                    let default = game.formula_of(name).unwrap_or_else(|| value.to_string());
                    param(name, &default, value.as_int().is_some())
                })
                .collect(),
            Rules::from_text(&text)?
                .axes()
                .iter()
                .map(|field| axis(&field.name, field.kind))
                .collect(),
        ),
        (None, Err(_)) => (json!([]), json!([])),
    };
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
