//! Where a command's PAGE is: in the background host if it is a handle, or else opened for this command alone.

use std::time::Duration;

use tokio_util::sync::CancellationToken;
use toolpage_core::Listing;
use toolpage_host::{Error, Handles, Home, Target};

use crate::cli::failure::Failure;
use crate::cli::flags::{HostFlags, PageArguments};
use crate::cli::service::{Connection, Request, Response, Service};
use crate::cli::settings::Settings;
use crate::cli::signals;

pub struct Venue {
    connection: Connection,
    pub interruption: CancellationToken,
    /// How the page is named in requests.
    pub page: String,
    /// What the command line asks of a page that is already open.
    pub named: Option<Box<Settings>>,
    /// The tools of a page that was opened for this command.
    pub listing: Option<Listing>,
    wait: Duration,
}

pub fn is_handle(page: &str) -> bool {
    page.strip_prefix('@').is_some_and(|number| number.bytes().all(|b| b.is_ascii_digit()))
}

/// For a command that opens pages of its own. `why` says why a handle will not do.
pub fn refuse_handle(page: &str, why: &str) -> Result<(), Failure> {
    if is_handle(page) {
        return Err(Failure::misuse(format!("{why}, so it takes no handle. Give the page's address.")));
    }
    Ok(())
}

pub fn open_request(
    arguments: &PageArguments,
    home: &Home,
    idle: Option<Duration>,
) -> Result<Request, Failure> {
    let target: Target = arguments.page.parse()?;
    let mut settings = Settings::resolve(&arguments.host, home)?;
    settings.no_browser |= target.is_manifest();
    let settings = Box::new(settings.with_browser_found()?);
    Ok(Request::Open { target, settings, timing: arguments.timing.timing(), idle })
}

impl Venue {
    pub async fn reach(arguments: &PageArguments, home: &Home) -> Result<Self, Failure> {
        let at = |connection| Self {
            connection,
            interruption: signals::interruption(),
            page: arguments.page.clone(),
            named: None,
            listing: None,
            wait: arguments.timing.timing().wait,
        };
        if is_handle(&arguments.page) {
            let flags = Some(&arguments.host).filter(|flags| **flags != HostFlags::default());
            let named = flags.map(|flags| Settings::from_flags(flags, home)).transpose()?;
            let named = named.map(|named| {
                if named.launch.browser.is_some() { named.with_browser_found() } else { Ok(named) }
            });
            return Ok(Self { named: named.transpose()?.map(Box::new), ..at(Connection::background(home)?) });
        }
        let request = open_request(arguments, home, None)?;
        let venue = at(Connection::Local(Service::for_shell(Handles::Local)));
        match venue.ask::<Listing>(request).await {
            Ok(mut listing) => {
                Ok(Self { page: listing.page.take().unwrap_or_default(), listing: Some(listing), ..venue })
            }
            Err(failure) => {
                venue.leave(false).await;
                Err(failure)
            }
        }
    }

    /// Whether the page outlasts the command, so that a call can wait in it.
    pub fn is_kept(&self) -> bool {
        matches!(self.connection, Connection::Remote(_))
    }

    pub async fn ask<T: TryFrom<Response, Error = Failure>>(&self, request: Request) -> Result<T, Failure> {
        let response = self.connection.ask(request, &self.interruption).await?;
        response.ok_or_else(|| Error::NoSuchPage { handle: self.page.clone(), open: Vec::new() }.into())
    }

    /// After a call, the page may still be sending what the tool asked it to.
    pub async fn leave(self, after_call: bool) {
        if let Connection::Local(service) = &self.connection {
            service.finish(if after_call { self.wait } else { Duration::ZERO }, &self.interruption).await;
        }
    }
}
