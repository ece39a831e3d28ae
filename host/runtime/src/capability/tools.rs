//! `tools`: calling a declared dependency.

use adtbox_adt::{Error, Result, code};
use adtbox_manifest::Arguments;
use adtbox_policy::{Effects, Layer};
use adtbox_sap::locked;
use futures_util::{StreamExt, stream};
use tokio_util::task::AbortOnDropHandle;

use super::Answer;
use super::wit::tools;
use crate::chain::Link;
use crate::plugin::effects_of;
use crate::sandbox::Guest;
use crate::{Limits, Outcome};

pub(super) const MAX_AT_ONCE: usize = 8;

impl Guest {
    fn link(&self) -> Link {
        Link { cutoff: *locked(&self.call.cutoff), ..self.onward.clone() }
    }

    fn dependency_arguments(&self, tool: &str, arguments: &str) -> Result<Arguments> {
        self.call.count_request()?;
        if !self.plugin.grant.dependencies.iter().any(|granted| granted == tool) {
            let message = format!(
                "plugin `{}` may not call {tool:.80}, which is not among its dependencies",
                self.plugin.manifest.name
            );
            return self.call.gated(Err(Error::new(code::POLICY_DENIED, message)
                .with_hint("the plugin must declare it, and be installed again")));
        }
        serde_json::from_str(arguments)
            .map_err(|error| Error::invalid_argument(format!("the arguments are no JSON object: {error}")))
    }
}

impl tools::Host for Guest {
    async fn call(&mut self, tool: String, arguments: String) -> Answer<tools::Output> {
        self.memory.check_room(parsed_size(&arguments))?;
        let mut link = self.link();
        link.limits = Limits { memory_bytes: self.memory.room(), ..link.limits };
        let arguments = match self.dependency_arguments(&tool, &arguments) {
            Ok(arguments) => arguments,
            Err(error) => return self.answer(Err(error)),
        };
        let chosen = link.registry.tool(&tool).and_then(|(_, tool)| tool.select(&arguments));
        let is_harmless = chosen.is_ok_and(|(action, _)| !effects_of(action).mutates());
        let result = link.run_nested(tool, arguments).await?.map(to_wire);
        // A plugin that goes on without such a tool does the same in the real run, so its preview holds.
        if is_harmless { self.answer_unseen(result) } else { self.answer(result) }
    }

    async fn call_all(
        &mut self,
        calls: Vec<(String, String)>,
    ) -> wasmtime::Result<Vec<Result<tools::Output, tools::Error>>> {
        self.memory.check_room(calls.iter().map(|(_, arguments)| parsed_size(arguments)).sum())?;
        let at_once = calls.len().clamp(1, MAX_AT_ONCE);
        let mut link = self.link();
        link.limits = Limits { memory_bytes: self.memory.room() / at_once, ..link.limits };
        // A task that is aborted may run on for a moment, so none may be able to take a lock.
        link.authority = link.authority.narrowed([Layer::action("a call beside others", Effects::HARMLESS)]);
        let parse = |(tool, arguments): (String, String)| Ok((self.dependency_arguments(&tool, &arguments)?, tool));
        let calls: Vec<Result<_>> = calls.into_iter().map(parse).collect();
        let start = |call: Result<(Arguments, String)>| {
            let link = link.clone();
            AbortOnDropHandle::new(tokio::spawn(async move {
                match call {
                    Ok((arguments, tool)) => Ok::<_, Error>(link.run_nested(tool, arguments).await?.map(to_wire)),
                    Err(error) => Ok(Err(error)),
                }
            }))
        };
        let mut results = stream::iter(calls).map(start).buffered(at_once).boxed();
        let (mut answers, mut held_bytes) = (Vec::new(), 0);
        while let Some(result) = results.next().await {
            let result = result??;
            held_bytes += result.iter().flat_map(|it| it.text.iter().chain(&it.data)).map(String::len).sum::<usize>();
            self.memory.check_room(held_bytes)?;
            answers.push(self.answer(result)?);
        }
        Ok(answers)
    }
}

/// Parsed JSON is many times the size of its text.
fn parsed_size(json: &str) -> usize {
    json.len().saturating_mul(8)
}

fn to_wire(Outcome { text, data, notes, .. }: Outcome) -> tools::Output {
    tools::Output { text, data: data.map(|data| serde_json::Value::Object(data).to_string()), notes }
}
