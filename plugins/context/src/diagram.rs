//! Graphs as Mermaid or DOT. Names are only ever labels, so none can add a node, a link or a style.

use std::fmt::Write;

use adtbox_sdk::{Output, Result, arguments};
use serde::Serialize;

#[arguments]
#[derive(Clone, Copy)]
pub enum Format {
    Json,
    Mermaid,
    Dot,
}

/// The first node is the one that was asked about.
#[derive(Default)]
pub struct Diagram {
    labels: Vec<[String; 2]>,
    /// From the user to what it uses.
    arrows: Vec<(usize, usize)>,
    /// What the picture leaves out.
    pub gaps: Vec<String>,
}

impl Format {
    pub fn output(self, data: &impl Serialize, diagram: impl FnOnce() -> Diagram) -> Result<Output> {
        let write = match self {
            Self::Json => return Output::json(data),
            Self::Mermaid => Diagram::mermaid,
            Self::Dot => Diagram::dot,
        };
        let diagram = diagram();
        Ok(Output::text(write(&diagram)).with_notes(diagram.gaps))
    }
}

impl Diagram {
    pub fn node(&mut self, name: &str, kind: &str) -> usize {
        self.labels.push([name.to_owned(), kind.to_owned()]);
        self.labels.len() - 1
    }

    pub fn arrow(&mut self, from: usize, to: usize) {
        self.arrows.push((from, to));
    }

    fn mermaid(&self) -> String {
        let mut text = String::from("flowchart LR\n");
        for (index, lines) in self.labels.iter().enumerate() {
            _ = writeln!(text, "  n{index}[\"{}\"]", lines.each_ref().map(|line| escape(line, "#")).join("<br>"));
        }
        self.arrows.iter().for_each(|(from, to)| _ = writeln!(text, "  n{from} --> n{to}"));
        text + "  style n0 stroke-width:3px"
    }

    fn dot(&self) -> String {
        let mut text = String::from("digraph {\n  rankdir=LR\n  node [shape=box]\n");
        for (index, lines) in self.labels.iter().enumerate() {
            _ = writeln!(
                text,
                "  n{index} [label=\"{}\"]",
                lines.each_ref().map(|line| escape(line, "&#")).join("\\n")
            );
        }
        self.arrows.iter().for_each(|(from, to)| _ = writeln!(text, "  n{from} -> n{to}"));
        text + "  n0 [penwidth=3]\n}"
    }
}

/// Both languages have numbered entities, which start with `lead`.
fn escape(label: &str, lead: &str) -> String {
    let mut safe = String::new();
    let mut previous = ' ';
    for character in label.chars() {
        match character {
            _ if character.is_control() => safe.push(' '),
            // Graphviz decodes entities before it reads its own escapes, such as `\N`.
            '\\' if lead != "#" => safe.push_str("\\\\"),
            // At the start of a word, Markdown reads an underscore as emphasis.
            '_' if previous.is_ascii_alphanumeric() => safe.push(character),
            ' ' | '/' | 'a'..='z' | 'A'..='Z' | '0'..='9' => safe.push(character),
            _ => _ = write!(safe, "{lead}{};", u32::from(character)),
        }
        previous = character;
    }
    safe
}
