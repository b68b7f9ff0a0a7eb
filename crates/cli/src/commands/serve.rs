//! `serve`: the workbench in a browser.

use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use clap::Args;
use grundy::ErrorKind;
use grundy::api::Conclusion;
use grundy_base::msg;

use crate::serve::{Limits, Options, Server};
use crate::session::{Result, Session};

const USUAL_PORT: u16 = 7077;

#[derive(Args)]
#[command(
    after_help = "Here --time, --memory and --threads limit each question that the page asks."
)]
pub struct Serve {
    /// Listen on this port; by default 7077, or any free one if that is taken
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open the page in the default browser
    #[arg(long)]
    open: bool,
    #[arg(long, hide = true)]
    worker: bool,
}

#[derive(serde::Serialize)]
struct Listening {
    url: String,
}

impl Serve {
    pub fn run(&self, session: &mut Session) -> Result {
        if self.worker {
            crate::serve::work()?;
            return Ok(Conclusion::Answered);
        }
        let options = options(session)?;
        let server = match self.port {
            Some(port) => Server::bind(port, options)?,
            None => {
                Server::bind(USUAL_PORT, options.clone()).or_else(|_| Server::bind(0, options))?
            }
        };
        let url = format!("http://{}/", server.address());
        let line = msg!("The workbench is at {url} (Ctrl-C stops it)", url);
        if self.open
            && let Err(cause) = open(&url)
        {
            session.note(&msg!("cannot start a browser: {cause}", cause));
        }
        session.report(&Listening { url }, |style| {
            format!("{}\n", line.render(style.locale))
        })?;
        std::thread::spawn(move || server.run());
        while !session
            .budget
            .check()
            .is_err_and(|error| error.kind() == ErrorKind::Interrupted)
        {
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(Conclusion::Answered)
    }
}

fn options(session: &Session) -> io::Result<Options> {
    let global = session.global;
    let usual = Limits::default();
    Ok(Options {
        // The whole command line is repeated, since the program may be an interpreter whose script is this command.
        worker: std::env::current_exe()?,
        worker_arguments: std::env::args_os()
            .skip(1)
            .chain(["--worker".into()])
            .collect(),
        limits: Limits {
            time: global.time.unwrap_or(usual.time),
            memory: global.memory.unwrap_or(usual.memory),
            threads: global.threads.map_or(usual.threads, usize::from),
        },
        locale: session.style.locale,
    })
}

fn open(url: &str) -> io::Result<()> {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    Command::new(opener)
        .arg(url)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .spawn()
        .map(drop)
}
