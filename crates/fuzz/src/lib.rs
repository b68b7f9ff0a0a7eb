//! Feeds arbitrary bytes to each reader, and uses what it accepts. An error is a fine answer; a panic or a hang is a bug.

use std::sync::Arc;
use std::time::Duration;

use grundy::{
    Budget, Data, Engine, Error, Game, Layout, Locale, Message, Result, Setup, Source, TableOptions,
};
use grundy_base::decode;

/// Reads some bytes within a budget.
type Reader = fn(&[u8], &Budget) -> Result<()>;

/// Each has a folder of that name under `inputs/`.
pub const READERS: [(&str, Reader); 7] = [
    ("rules", rules),
    ("code", code),
    ("position", position),
    ("graph", graph),
    ("table", table),
    ("certificate", certificate),
    ("checkpoint", checkpoint),
];

/// Runs a reader on a stack as large as the command's, and renders its error. It says whether the bytes were accepted.
pub fn feed(reader: Reader, bytes: &[u8], time: Duration) -> bool {
    let work = || {
        let result = reader(
            bytes,
            &Budget::unlimited().with_memory(256 << 20).with_time(time),
        );
        result
            .map_err(|error| [Locale::En, Locale::Zh].map(|locale| error.render(locale, false)))
            .is_ok()
    };
    grundy_base::with_stack(64 << 20, work)
}

fn source(bytes: &[u8]) -> Result<Arc<Source>> {
    Ok(Source::new(
        "input",
        decode(bytes.into()).ok_or_else(|| Error::input(Message::verbatim("not text")))?,
    ))
}

/// The engines that a game gets must agree with the reference solver, wherever both have an answer.
fn agree(open: impl Fn(&Setup) -> Result<Game>, budget: &Budget) -> Result<()> {
    let options = TableOptions {
        cells: Some(16),
        ..TableOptions::default()
    };
    let table = |engine| {
        open(&Setup {
            engine,
            ..Setup::default()
        })?
        .table(&options, &budget.renewed())
    };
    let fast = table(None)?;
    let plain = table(Some(Engine::Reference))?;
    if fast.stopped.is_none() && plain.stopped.is_none() && fast.len() == plain.len() {
        assert!(
            fast.cells().eq(plain.cells()),
            "{} differs from the reference solver",
            fast.engine.english()
        );
    }
    Ok(())
}

fn rules(bytes: &[u8], budget: &Budget) -> Result<()> {
    let source = source(bytes)?;
    agree(
        |setup| Game::from_rules(source.clone(), setup, &budget.renewed()),
        budget,
    )?;
    Game::from_rules(source, &Setup::default(), &budget.renewed())?
        .check(&budget.renewed())
        .map(drop)
}

fn code(bytes: &[u8], budget: &Budget) -> Result<()> {
    agree(
        |setup| Game::from_text(&source(bytes)?.text, setup, &budget.renewed()),
        budget,
    )
}

/// A game's name, then settings and positions, a line each.
fn position(bytes: &[u8], budget: &Budget) -> Result<()> {
    let source = source(bytes)?;
    let (name, rest) = source.text.split_once('\n').unwrap_or_default();
    let settings = rest
        .lines()
        .filter_map(|line| line.split_once('='))
        .map(|(name, value)| (name.into(), value.into()));
    let game = Game::from_text(
        name,
        &Setup {
            settings: settings.collect(),
            ..Setup::default()
        },
        budget,
    )?;
    let sum = game.positions(
        &Vec::from_iter(rest.lines().filter(|line| !line.contains('='))),
        budget,
    )?;
    game.solve(&sum, 3, budget).map(drop)
}

fn graph(bytes: &[u8], budget: &Budget) -> Result<()> {
    // The first byte chooses the file's name, which may tell its format.
    let (choice, bytes) = bytes.split_first().unwrap_or((&0, &[]));
    let name = ["g.txt", "g.csv", "g.json", "g.dot", "g.mmd", "g.md"][usize::from(*choice) % 6];
    let game = in_file(name, bytes, |path| {
        Game::open(&path.to_string_lossy(), &Setup::default(), budget)
    })?;
    game.check(budget)?;
    game.table(&TableOptions::default(), budget).map(drop)
}

fn table(bytes: &[u8], budget: &Budget) -> Result<()> {
    let source = source(bytes)?;
    for layout in [
        Layout::Sequence,
        Layout::Columns,
        Layout::Grid,
        Layout::Losing,
    ] {
        drop(Data::read(&source, layout, 0).map_err(|error| error.render(Locale::En, false)));
    }
    grundy::find_in(&Data::read(&source, Layout::Auto, 0)?, &budget.renewed());
    Ok(())
}

fn certificate(bytes: &[u8], budget: &Budget) -> Result<()> {
    grundy::verify(&source(bytes)?.text, budget).map(drop)
}

/// The checksum is added here, or no change would get past it.
fn checkpoint(bytes: &[u8], budget: &Budget) -> Result<()> {
    let setup = Setup {
        settings: vec![("n".into(), "0..400".into())],
        ..Setup::default()
    };
    let game = Game::from_text("0.6", &setup, budget)?;
    let sealed = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    in_file("saved", &sealed, |path| game.period(Some(path), budget)).map(drop)
}

fn in_file<T>(name: &str, bytes: &[u8], read: impl FnOnce(&std::path::Path) -> T) -> T {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("the temporary folder takes a file");
    read(&path)
}
