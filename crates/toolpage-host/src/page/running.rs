//! What a page knows of each call that is in it.

use toolpage_browser::Realm;

use super::State;
use crate::bridge::Pieces;

const MOST_NOTES_PER_CALL: usize = 10;

pub(crate) struct Running {
    pub realm: Realm,
    pub origin: String,
    /// The form tool that it has to itself.
    pub form: Option<String>,
    /// It is still waiting for the tool, and so can put a dialog to a person.
    pub attending: bool,
    /// Its filled form waits for a person.
    pub awaits_submit: bool,
    /// A later call wants its form.
    pub superseded: bool,
    /// It submitted its form or started a navigation.
    pub claimed: bool,
    pub notes: Vec<String>,
    pub pieces: Pieces,
}

impl Running {
    pub fn new(realm: Realm, origin: String, form: Option<String>) -> Self {
        Self {
            realm,
            origin,
            form,
            attending: true,
            awaits_submit: false,
            superseded: false,
            claimed: false,
            notes: Vec::new(),
            pieces: Pieces::default(),
        }
    }

    pub fn note(&mut self, note: &str) {
        if self.notes.len() < MOST_NOTES_PER_CALL {
            self.notes.push(note.to_owned());
        }
    }
}

impl State {
    pub fn take_piece(&mut self, realm: &Realm, number: u64, piece: &str) {
        if let Some(call) = self.running.get_mut(&number).filter(|call| call.realm == *realm) {
            call.pieces.push(piece);
        }
    }

    pub fn note_all(&mut self, note: &str) {
        self.running.values_mut().for_each(|call| call.note(note));
    }
}
