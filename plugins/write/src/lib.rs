//! The write family: SAPWrite and SAPActivate.
//!
//! These actions only describe changes. Packages, transports, locks and dry runs are the host's work.

mod activate;
mod checks;
mod edit;
mod lint;

use adtbox_sdk::{Command, Plugin, Tool};

const WRITE: Tool = Tool::new(
    "SAPWrite",
    "Create, change or delete ABAP objects.\nWhat is written stays inactive until SAPActivate. By action:",
    &[edit::CREATE, edit::UPDATE, edit::DELETE],
);

const ACTIVATE: Tool = Tool::new("SAPActivate", "Activate ABAP objects.", &[activate::ACTIVATE])
    .selector("action")
    .default_action("activate");

adtbox_sdk::export! {
    Plugin::new("write", "Changes and activates repository objects")
        .tools(&[WRITE, ACTIVATE])
        .dependencies(&[lint::TOOL])
        .settings(&[lint::SETTING])
        .commands(&[
            Command::new("activate", "SAPActivate", "Activate an object")
                .positionals(&["type", "name"])
                .presets(&[("action", "activate")]),
        ])
}
