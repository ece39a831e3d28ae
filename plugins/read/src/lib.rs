//! The read family: SAPRead and SAPSearch.

mod class;
mod diff;
mod drafts;
mod function_group;
mod package;
mod rows;
mod search;
mod source;
mod syntax;
mod system;
mod versions;

use adtbox_sdk::{Command, Flag, Plugin, Tool, arguments};

#[arguments]
#[derive(PartialEq)]
pub enum Format {
    Text,
    Structured,
}

const READ: Tool = Tool::new(
    "SAPRead",
    "Read ABAP source and repository information.\nIf you do not know an object's type or exact name, use SAPSearch first. By type:",
    &[
        source::SOURCE,
        class::CLASS,
        function_group::FUNCTION_GROUP,
        package::PACKAGE,
        versions::VERSIONS,
        versions::VERSION_SOURCE,
        syntax::SYNTAX,
        rows::TABLE_QUERY,
        rows::TABLE_CONTENTS,
        system::SYSTEM,
        system::COMPONENTS,
    ],
)
.selector("type");

const SOURCE_VERSION: Flag = Flag::new("source-version", "version");

adtbox_sdk::export! {
    Plugin::new("read", "Reads and finds repository objects")
        .tools(&[READ, search::TOOL, diff::TOOL])
        .dependencies(&["SAPDiagnose"])
        .commands(&[
            Command::new("search", "SAPSearch", "Find objects by name")
                .positionals(&["query"])
                .flags(&[Flag::new("max", "maxResults").default("50")])
                .presets(&[("searchType", "object")]),
            Command::new("read", "SAPRead", "Read an object, a package or facts about the system")
                .positionals(&["type", "name"])
                .flags(&[SOURCE_VERSION, Flag::new("flat", "format").sets("text").description("The same as --format text.")]),
            Command::new("source", "SAPRead", "Print an object's source; the same as read --flat")
                .positionals(&["type", "name"])
                .flags(&[SOURCE_VERSION])
                .presets(&[("format", "text")]),
            diff::COMMAND,
        ])
}
