//! The Chrome DevTools Protocol: framed text, then replies matched to requests, then targets and their events.

mod browser;
mod cbor;
mod events;
mod link;
mod pipe;
mod socket;
mod tab;
mod targets;

pub use browser::{Browser, Context};
pub use tab::{Gate, Realm, Tab};
