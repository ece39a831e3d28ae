//! An indented XML document that is well-formed whatever text goes into it.

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use crate::printable;

/// Names come from the program. Values and text may be anything: they pass [`printable`] and are escaped.
///
/// ```
/// let document = adtbox_report::XmlWriter::document(|xml| {
///     xml.element("testcase", &[("name", "a < b")], |xml| {
///         xml.empty("skipped", &[]);
///         xml.text("system-out", &[], "ring \u{7}");
///     });
/// });
/// assert!(document.contains(r#"<testcase name="a &lt; b">"#));
/// assert!(document.contains(r"<system-out>ring \u{7}</system-out>"));
/// ```
pub struct XmlWriter(Writer<Vec<u8>>);

impl XmlWriter {
    /// The declaration, the root element that `root` writes, and a final newline.
    pub fn document(root: impl FnOnce(&mut Self)) -> String {
        let mut xml = Self(Writer::new_with_indent(Vec::new(), ' ', 2));
        xml.write(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)));
        root(&mut xml);
        let mut bytes = xml.0.into_inner();
        bytes.push(b'\n');
        String::from_utf8(bytes).expect("only text was written")
    }

    /// An element with the children that `children` writes.
    pub fn element(&mut self, name: &'static str, attributes: &[(&str, &str)], children: impl FnOnce(&mut Self)) {
        self.write(Event::Start(tag(name, attributes)));
        children(self);
        self.write(Event::End(BytesEnd::new(name)));
    }

    /// An element without content.
    pub fn empty(&mut self, name: &'static str, attributes: &[(&str, &str)]) {
        self.write(Event::Empty(tag(name, attributes)));
    }

    /// An element that holds text.
    pub fn text(&mut self, name: &'static str, attributes: &[(&str, &str)], text: &str) {
        self.element(name, attributes, |xml| xml.write(Event::Text(BytesText::new(&printable(text)))));
    }

    fn write(&mut self, event: Event) {
        self.0.write_event(event).expect("writing to memory cannot fail");
    }
}

fn tag(name: &'static str, attributes: &[(&str, &str)]) -> BytesStart<'static> {
    let mut tag = BytesStart::new(name);
    for (name, value) in attributes {
        tag.push_attribute((*name, &*printable(value)));
    }
    tag
}
