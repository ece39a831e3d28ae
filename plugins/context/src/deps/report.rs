//! The result of `deps`, as ABAP with comments between the objects.

use std::collections::BTreeSet;

#[derive(Default)]
pub struct Report {
    pub is_cds: bool,
    pub documentation: Option<String>,
    /// A heading and a text for each dependency that was read.
    pub resolved: Vec<(String, String)>,
    /// The name of each that was not, and why.
    pub failed: Vec<(String, String)>,
    pub over_limit: Vec<String>,
    pub types: BTreeSet<String>,
    /// Whatever else may have hidden a dependency.
    pub doubts: Vec<String>,
}

impl Report {
    pub fn text(self, name: &str) -> String {
        let (resolved, failed) = (self.resolved.len(), self.failed.len());
        let title = if self.is_cds { "CDS dependency" } else { "Dependency" };
        let failures = if failed == 0 { String::new() } else { format!(", {failed} failed") };
        let mut blocks = vec![format!("* === {title} context for {name} ({resolved} deps resolved{failures}) ===")];
        blocks.extend(self.resolved.iter().map(|(heading, text)| format!("* --- {heading} ---\n{}", text.trim())));
        let in_one_line = |names: Vec<String>| Vec::from_iter((!names.is_empty()).then(|| names.join(", ")));
        let found = resolved + failed + self.over_limit.len();
        let lists = [
            ("Failed dependencies", self.failed.iter().map(|(name, why)| format!("{name}: {why}")).collect()),
            ("Not read, past maxDeps", in_one_line(self.over_limit)),
            ("Types and tables, not read", in_one_line(self.types.into_iter().collect())),
            ("Incomplete", self.doubts),
        ];
        for (heading, lines) in lists.into_iter().filter(|(_, lines)| !lines.is_empty()) {
            let lines: String = lines.iter().map(|line| format!("\n* {}", line.replace('\n', " "))).collect();
            blocks.push(format!("* --- {heading} ---{lines}"));
        }
        blocks.push(format!("* Stats: {found} deps found, {resolved} resolved, {failed} failed"));
        let documentation =
            self.documentation.map(|it| format!("* === Knowledge Transfer Document for {name} ===\n\n{it}"));
        documentation.into_iter().chain(blocks).collect::<Vec<_>>().join("\n\n")
    }
}
