//! A request's changes for people: a table, and then the diffs.

use adtbox_report::printable;
use adtbox_sdk::context::{self, Terminal};
use adtbox_sdk::reply::transport::Transport;

use super::ObjectDiff;
use crate::table::table;

pub fn text(request: &Transport, objects: &[ObjectDiff], with_diffs: bool) -> String {
    if objects.is_empty() {
        return format!("{} holds no objects.", request.id);
    }
    let mut text = table(["OBJECT", "PART", "ADDED", "REMOVED", "BASELINE"], objects.iter().flat_map(rows));
    let is_coloured = context::terminal() == Some(Terminal::Colour);
    for part in objects.iter().flat_map(|object| &object.parts).filter(|part| with_diffs && !part.diff.is_empty()) {
        text.push('\n');
        for (at, line) in printable(&part.diff).lines().enumerate() {
            let colour = match line.chars().next().filter(|_| is_coloured) {
                Some(_) if at < 2 => Some(1),
                Some('-') => Some(31),
                Some('+') => Some(32),
                Some('@') => Some(36),
                _ => None,
            };
            text += &colour.map_or_else(|| format!("\n{line}"), |colour| format!("\n\x1b[{colour}m{line}\x1b[0m"));
        }
    }
    text
}

fn rows(object: &ObjectDiff) -> Vec<[String; 5]> {
    let name = format!("{} {}", object.kind, object.name);
    let uncompared = |part: &str, why: String| [name.clone(), part.to_owned(), "-".to_owned(), "-".to_owned(), why];
    let parts = object.parts.iter().map(|part| {
        let (part_name, baseline) = (part.part.as_str(), part.baseline_status.as_str());
        match &part.note {
            Some(note) => uncompared(part_name, format!("{baseline}: {note}")),
            None => [&name, part_name, &part.added.to_string(), &part.removed.to_string(), baseline].map(String::from),
        }
    });
    parts.chain(object.inventory_reason.clone().map(|reason| uncompared("-", reason))).collect()
}
