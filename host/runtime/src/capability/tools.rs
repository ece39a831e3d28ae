//! `tools`: calling a declared dependency.

use adtbox_adt::{Error, Result, code};
use adtbox_manifest::Arguments;

use super::Answer;
use super::wit::tools;
use crate::sandbox::Guest;
use crate::{Limits, Outcome};

impl Guest {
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
        // Parsed JSON is many times the size of its text.
        self.memory.check_room(arguments.len().saturating_mul(8))?;
        let mut link = self.onward.clone();
        link.limits = Limits { memory_bytes: self.memory.room(), ..link.limits };
        let result = match self.dependency_arguments(&tool, &arguments) {
            Ok(arguments) => link.run_nested(tool, arguments).await?,
            Err(error) => Err(error),
        };
        self.answer(result.map(|Outcome { text, data, notes, .. }| tools::Output {
            text,
            data: data.map(|data| serde_json::Value::Object(data).to_string()),
            notes,
        }))
    }
}
