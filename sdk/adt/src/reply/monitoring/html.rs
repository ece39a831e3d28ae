//! The tables and source lines of the HTML fragment in which SAP describes a Gateway error.

use quick_xml::Reader;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};

/// What follows an `<h4>`, up to the next.
#[derive(Default)]
pub struct Section {
    pub id: String,
    /// The cells of each table row.
    pub rows: Vec<Vec<String>>,
    /// The class and the text of each `<span>` and `<div>` that has one.
    pub marked: Vec<(String, String)>,
}

impl Section {
    /// The cell beside a label, or the empty string.
    pub fn value(&self, label: &str) -> String {
        value_in(&self.rows, label)
    }

    pub fn of_class<'a>(&'a self, class: &'a str) -> impl Iterator<Item = &'a (String, String)> {
        self.marked.iter().filter(move |(own, _)| own.starts_with(class))
    }
}

pub fn value_in(rows: &[Vec<String>], label: &str) -> String {
    let pair = rows.iter().flat_map(|row| row.windows(2)).find(|pair| pair[0].trim().eq_ignore_ascii_case(label));
    pair.map(|pair| pair[1].split_whitespace().collect::<Vec<_>>().join(" ")).unwrap_or_default()
}

pub fn sections(html: &str) -> Result<Vec<Section>, quick_xml::Error> {
    let mut reader = Reader::from_str(html);
    let lenience = reader.config_mut();
    (lenience.check_end_names, lenience.allow_unmatched_ends, lenience.allow_dangling_amp) = (false, true, true);
    lenience.expand_empty_elements = true;
    let (mut sections, mut current) = (Vec::new(), Section::default());
    // The tag that opened the last of `marked`, while it is open.
    let (mut in_cell, mut marking) = (false, None);
    loop {
        let text = match reader.read_event()? {
            Event::Start(start) => {
                let tag = start.name().into_inner().to_ascii_lowercase();
                match (tag.as_str(), attribute(&start, "class")) {
                    ("h4", _) => {
                        let id = attribute(&start, "id").unwrap_or_default();
                        sections.push(std::mem::replace(&mut current, Section { id, ..Section::default() }));
                    }
                    ("tr", _) => current.rows.push(Vec::new()),
                    ("td", _) => in_cell = current.rows.last_mut().map(|row| row.push(String::new())).is_some(),
                    ("span" | "div", Some(class)) if marking.is_none() => {
                        current.marked.push((class, String::new()));
                        marking = Some(tag);
                    }
                    _ => {}
                }
                continue;
            }
            Event::End(end) => {
                let tag = end.name().into_inner().to_ascii_lowercase();
                in_cell &= tag != "td";
                marking.take_if(|open| *open == tag);
                continue;
            }
            Event::Text(text) => text.xml10_content().into_owned(),
            Event::GeneralRef(entity) => match (entity.resolve_char_ref(), &*entity) {
                (Ok(Some(character)), _) => character.to_string(),
                (_, "nbsp") => " ".to_owned(),
                (_, "ndash") => "–".to_owned(),
                (_, name) => resolve_xml_entity(name).map_or_else(|| format!("&{name};"), String::from),
            },
            Event::Eof => break,
            _ => continue,
        };
        let cell = current.rows.last_mut().and_then(|row| row.last_mut()).filter(|_| in_cell);
        let marked = current.marked.last_mut().map(|(_, text)| text).filter(|_| marking.is_some());
        cell.into_iter().chain(marked).for_each(|open| open.push_str(&text));
    }
    sections.push(current);
    Ok(sections)
}

fn attribute(start: &BytesStart, name: &str) -> Option<String> {
    let found =
        start.html_attributes().flatten().find(|attribute| attribute.key.into_inner().eq_ignore_ascii_case(name));
    found.map(|attribute| attribute.value.into_owned())
}
