//! What a page knows of each call that is in it.

use toolpage_browser::FrameId;

use super::State;

const MOST_NOTES_PER_CALL: usize = 10;

pub(crate) struct Running {
    pub frame: FrameId,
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
}

impl Running {
    pub fn new(frame: FrameId, origin: String, form: Option<String>) -> Self {
        Self {
            frame,
            origin,
            form,
            attending: true,
            awaits_submit: false,
            superseded: false,
            claimed: false,
            notes: Vec::new(),
        }
    }

    pub fn note(&mut self, note: &str) {
        if self.notes.len() < MOST_NOTES_PER_CALL {
            self.notes.push(note.to_owned());
        }
    }
}

impl State {
    pub fn note_all(&mut self, note: &str) {
        self.running.values_mut().for_each(|call| call.note(note));
    }
}
