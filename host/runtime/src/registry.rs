//! The plugins that this process knows. Nothing here compiles or runs one.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use adtbox_adt::{Error, Result, code};
use adtbox_manifest::{Action, Command, Manifest, Tool, nearest};
use adtbox_policy::Effects;
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;

use crate::sandbox::Prepared;

const CUSTOM_PREFIX: &str = "Custom_";
const MAX_COMPONENT_BYTES: u64 = 64 << 20;

pub struct Plugin {
    pub manifest: Manifest,
    pub(crate) component: Cow<'static, [u8]>,
    /// SHA-256 of the component, in hex.
    pub(crate) digest: String,
    /// The effects that the plugin may have, whichever action runs.
    pub(crate) grant: Effects,
    pub(crate) prepared: OnceCell<Prepared>,
}

impl Plugin {
    pub fn built_in(component: &'static [u8], digest: &str) -> Result<Self> {
        Self::new(component.into(), digest.to_owned())
            .map_err(|problem| Error::config(format!("a built-in plugin cannot be loaded: {problem}")))
    }

    /// A component that whoever runs adtbox has named, which grants it the effects that it declares.
    pub fn from_file(path: &Path) -> Result<Self> {
        let load = || {
            let mut component = Vec::new();
            let read = File::open(path).and_then(|file| file.take(MAX_COMPONENT_BYTES + 1).read_to_end(&mut component));
            if read.map_err(|error| error.to_string())? as u64 > MAX_COMPONENT_BYTES {
                return Err("it is larger than 64 MiB".to_owned());
            }
            let digest = format!("{:x}", Sha256::digest(&component));
            let plugin = Self::new(component.into(), digest)?;
            match plugin.manifest.tools.iter().find(|tool| !tool.name.starts_with(CUSTOM_PREFIX)) {
                Some(tool) => Err(format!("the name of its tool {} must start with {CUSTOM_PREFIX}", tool.name)),
                None => Ok(plugin),
            }
        };
        load().map_err(|problem| Error::config(format!("the plugin {} cannot be loaded: {problem}", path.display())))
    }

    fn new(component: Cow<'static, [u8]>, digest: String) -> Result<Self, String> {
        let manifest = Manifest::of_component(&component)?;
        let mut actions = manifest.tools.iter().flat_map(|tool| &tool.actions);
        let grant = actions
            .try_fold(Effects::NONE, |all, action| Effects::declared(&action.effects).map(|own| all.union(own)))?;
        Ok(Self { manifest, component, digest, grant, prepared: OnceCell::new() })
    }

    /// Its own name, and those of its tools and commands.
    fn names(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let tools = self.manifest.tools.iter().map(|tool| ("tool", tool.name.as_str()));
        let commands = self.manifest.commands.iter().map(|command| ("command", command.name.as_str()));
        [("plugin", self.manifest.name.as_str())].into_iter().chain(tools).chain(commands)
    }
}

/// The list was checked when the plugin loaded.
pub(crate) fn effects_of(action: &Action) -> Effects {
    Effects::declared(&action.effects).unwrap_or_default()
}

pub struct Registry {
    plugins: Vec<Arc<Plugin>>,
}

impl Registry {
    /// `host_commands` are the command names that no plugin may take.
    pub fn new(plugins: Vec<Plugin>, host_commands: &[&str]) -> Result<Self> {
        let mut taken: std::collections::HashSet<_> =
            host_commands.iter().map(|name| ("command", (*name).to_owned())).collect();
        for plugin in &plugins {
            if let Some((what, name)) =
                plugin.names().find(|(what, name)| !taken.insert((what, name.to_ascii_lowercase())))
            {
                let message =
                    format!("plugin `{}` cannot be loaded: the {what} name `{name}` is taken", plugin.manifest.name);
                return Err(Error::config(message));
            }
        }
        Ok(Self { plugins: plugins.into_iter().map(Arc::new).collect() })
    }

    pub fn tools(&self) -> impl Iterator<Item = (&Arc<Plugin>, &Tool)> {
        self.plugins.iter().flat_map(|plugin| plugin.manifest.tools.iter().map(move |tool| (plugin, tool)))
    }

    /// Any tool, also one that the settings hide.
    pub fn tool(&self, name: &str) -> Result<(&Arc<Plugin>, &Tool)> {
        self.tools().find(|(_, tool)| tool.name == name).ok_or_else(|| {
            let hint = match nearest(name, self.tools().map(|(_, tool)| tool.name.as_str())) {
                Some(known) => format!("did you mean {known}?"),
                None => "`adtbox tools` lists the tools".to_owned(),
            };
            Error::new(code::UNKNOWN_TOOL, format!("Unknown tool: {name:.80}")).with_hint(hint)
        })
    }

    /// Every pair of tool and action name.
    pub fn actions(&self) -> Vec<(&str, &str)> {
        self.tools()
            .flat_map(|(_, tool)| tool.action_names().map(|action| (tool.name.as_str(), action.as_str())))
            .collect()
    }

    /// Every command, with the tool that it calls.
    pub fn commands(&self) -> impl Iterator<Item = (&Command, &Tool)> {
        let commands = self.plugins.iter().flat_map(|plugin| &plugin.manifest.commands);
        commands.filter_map(|command| Some((command, self.tool(&command.tool).ok()?.1)))
    }
}
