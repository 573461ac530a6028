//! What a model's calls go to: a fresh page, or a case's mock outputs.

use std::sync::Arc;

use serde_json::{Value, json};
use toolpage_core::names::own_name;
use toolpage_core::text::{clip, quote};
use toolpage_core::{Annotations, Json, Kind, Outcome, Reply, Tool, Tools};
use toolpage_host::Error;

use crate::agent::Toolbox;
use crate::stage::{Stage, Submit, Visit};
use crate::suite::{Case, ExpectedCall, ToolDefinition};

const LONGEST_NAME: usize = 128;

/// The tools under evaluation.
pub enum Subject {
    /// A page's, which really run.
    Page(Box<Stage>),
    /// Those of a tools file, which give each case's mock outputs.
    Tools(Tools),
}

/// The subject as one trial has it.
pub(super) struct Opened<'a> {
    source: Source,
    /// Each call takes the first of these that has its name.
    unused: Vec<&'a ExpectedCall>,
}

enum Source {
    Page(Box<Visit>),
    Mocks(Tools),
}

impl Subject {
    /// Stands a tools file in for a page.
    pub fn mocked(definitions: Vec<ToolDefinition>) -> Self {
        let tool = |ToolDefinition { name, description, input_schema }| Tool {
            name,
            title: String::new(),
            description,
            kind: Kind::Script,
            origin: "another origin".to_owned(),
            input_schema: input_schema.for_input(),
            output_schema: None,
            annotations: Annotations::default(),
            form: None,
        };
        Self::Tools(definitions.into_iter().map(tool).map(Arc::new).collect())
    }

    pub(super) async fn open<'a>(&self, case: &'a Case) -> Result<Opened<'a>, Error> {
        let source = match self {
            Self::Page(stage) => Source::Page(Box::new(stage.visit().await?)),
            Self::Tools(tools) => Source::Mocks(tools.clone()),
        };
        Ok(Opened { source, unused: case.calls() })
    }
}

impl Opened<'_> {
    pub async fn leave(self) {
        if let Source::Page(visit) = self.source {
            visit.leave().await;
        }
    }
}

/// Why a page would not have run the call.
fn objection(tools: &Tools, name: &str, input: &Value) -> Option<String> {
    match tools.iter().find(|tool| tool.name == name) {
        Some(tool) => tool.input_schema.objections(input),
        None => Some(format!("there is no tool named {}.", quote(&clip(name, LONGEST_NAME)))),
    }
}

impl Toolbox for Opened<'_> {
    async fn tools(&mut self) -> Result<Tools, Error> {
        match &self.source {
            Source::Page(visit) => visit.tools().await,
            Source::Mocks(tools) => Ok(tools.clone()),
        }
    }

    async fn call(&mut self, tool: &str, input: &Value) -> Reply {
        let is_for_it = |call: &&ExpectedCall| call.name == tool || call.name == own_name(tool);
        let place = self.unused.iter().position(is_for_it);
        let expected = place.map(|place| self.unused[place]);
        let reply = match &mut self.source {
            Source::Page(visit) => {
                visit
                    .call(tool, input.clone(), expected.map_or(Submit::IfApproved, ExpectedCall::submit))
                    .await
            }
            Source::Mocks(tools) => match objection(tools, tool, input) {
                Some(objection) => Reply::ended(Outcome::Invalid, objection),
                None => {
                    let output = expected.and_then(|call| call.mock_output.as_ref());
                    Reply::done(Json::from(output.unwrap_or(&json!({}))))
                }
            },
        };
        if let Some(place) = place.filter(|_| reply.outcome != Outcome::Invalid) {
            self.unused.remove(place);
        }
        reply
    }
}
