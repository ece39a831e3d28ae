//! `files`: the paths that the user named on the command line.

use adtbox_adt::{Error, Result, code};

use super::Answer;
use super::wit::files;
use crate::Files;
use crate::sandbox::Guest;

impl Guest {
    /// Off the runtime's threads, so that a pipe that never ends cannot outlast a deadline or a signal.
    async fn with_files<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&Files) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let result = match self.console().cloned() {
            Some(console) => tokio::task::spawn_blocking(move || work(&console.files)).await?,
            None => Err(Error::new(code::POLICY_DENIED, "files are open only to a plugin's own commands")),
        };
        self.answer(result)
    }
}

impl files::Host for Guest {
    async fn list(&mut self, path: String) -> Answer<Vec<String>> {
        self.with_files(move |files| files.list(&path)).await
    }

    async fn read(&mut self, path: String) -> Answer<Vec<u8>> {
        self.with_files(move |files| files.read(&path)).await
    }

    async fn write(&mut self, path: String, content: Vec<u8>) -> Answer<()> {
        if self.call.authority.is_dry_run() {
            return self
                .answer(Err(adtbox_sap::locked(&self.call.scope.preview).stop_at(format!("write {path:.200}"))));
        }
        self.with_files(move |files| files.write(&path, &content)).await
    }
}
