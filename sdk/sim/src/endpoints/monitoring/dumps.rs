//! Short dumps.

use super::{INSTANCE, at, entry, feed, filtered};
use crate::http::{ADT_ROOT, Reply, TEXT};
use crate::refusal::Refusal;
use crate::repository::Time;
use crate::routes::{Call, Outcome};
use crate::xml::{Element, namespace};
use crate::{CLIENT, COLLEAGUE, SYSTEM_ID, USER};

const WIDTH: usize = 98;

struct Dump {
    time: Time,
    user: &'static str,
    error: &'static str,
    exception: &'static str,
    short_text: &'static str,
    class: &'static str,
    method: &'static str,
    line: u32,
    statement: &'static str,
}

/// The newest first.
const DUMPS: [Dump; 2] = [
    Dump {
        time: at(3, 74),
        user: USER,
        error: "COMPUTE_BCD_OVERFLOW",
        exception: "CX_SY_ARITHMETIC_OVERFLOW",
        short_text: "Overflow during an arithmetic operation (type P)",
        class: "ZCL_DEMO_PRICING",
        method: "ZIF_DEMO_PRICING~NET_PRICE",
        line: 19,
        statement: "result = item-quantity * item-unit_price * ( 100 - percent ) / 100.",
    },
    Dump {
        time: at(1, 312),
        user: COLLEAGUE,
        error: "COMPUTE_INT_TIMES_OVERFLOW",
        exception: "CX_SY_ARITHMETIC_OVERFLOW",
        short_text: "Integer overflow during multiplication",
        class: "ZCL_DEMO_PRICING",
        method: "ZIF_DEMO_PRICING~NET_PRICE",
        line: 19,
        statement: "result = item-quantity * item-unit_price * ( 100 - percent ) / 100.",
    },
];

impl Dump {
    /// Its fields are padded with blanks.
    fn id(&self) -> String {
        format!("{}{INSTANCE:32}{:12}{CLIENT}{:>10}", self.time.digits(), self.user, 7)
    }

    fn uri(&self, collection: &str) -> String {
        format!("{ADT_ROOT}{collection}/{}", self.id().replace(' ', "%20"))
    }

    fn program(&self) -> String {
        format!("{:=<30}CP", self.class)
    }

    /// The lines of its text, and an element for each chapter.
    fn layout(&self) -> (Vec<String>, Vec<Element>) {
        let Self { exception, method, line, statement, .. } = self;
        let (program, rule) = (self.program(), "-".repeat(WIDTH + 2));
        let contents = [
            ("kap0", "Short Text", self.short_text.to_owned()),
            ("kap1", "What happened?", format!("The ABAP program \"{program}\" had to be terminated.")),
            ("kap3", "Error analysis", format!("The exception {exception} was not caught\nin {method}.")),
            ("kap7", "Information on where terminated", format!("The termination point is in line {line}.")),
            ("kap8", "Source Code Extract", format!(">>>>> {statement}")),
            ("kap11", "Active Calls/Events", format!("1 METHOD {program} {line}\n  {method}")),
        ];
        let head = [("Runtime Errors", self.error), ("Except.", exception), ("ABAP: Program", &program)];
        let mut lines = vec![rule.clone()];
        lines.extend(head.map(|(label, value)| format!("{label:23}{value}")).into_iter().chain([rule.clone()]));
        let chapters = (1..).zip(contents).map(|(order, (name, title, text))| {
            lines.extend([String::new(), rule.clone(), format!("|{title:WIDTH$}|")]);
            let (category, rank) = if name == "kap1" { ("User View", 2) } else { ("ABAP Developer View", 3) };
            let chapter =
                Element::new("dump:chapter").attrs(&[("name", name), ("title", title), ("category", category)]);
            let chapter = chapter.attr("line", lines.len()).attr("chapterOrder", order).attr("categoryOrder", rank);
            lines.extend(text.lines().map(|text| format!("|{:WIDTH$}|", format!("    {text}"))).chain([rule.clone()]));
            chapter
        });
        let chapters = chapters.collect();
        (lines, chapters)
    }
}

fn find(captures: &[&str]) -> Result<&'static Dump, Refusal> {
    let id = captures.concat();
    DUMPS.iter().find(|dump| dump.id() == id).ok_or(Refusal::ObjectAbsent(id))
}

pub fn list(call: &mut Call, _: &[&str]) -> Outcome {
    let category = |term: &str, label| Element::new("atom:category").attrs(&[("term", term), ("label", label)]);
    let entries = DUMPS.iter().map(|dump| {
        let link = format!("adt://{SYSTEM_ID}{}", dump.uri("runtime/dump"));
        let entry = entry(dump.user, dump.uri("vit/runtime/dumps"), dump.time)
            .child(category(dump.error, "ABAP runtime error"))
            .child(category(&dump.program(), "Terminated ABAP program"))
            .child(Element::new("atom:link").attrs(&[("href", &link), ("rel", "self"), ("type", TEXT)]))
            .child(Element::new("atom:summary").attr("type", "html").text(format!("<p>{}</p>", dump.short_text)));
        (dump.user, dump.time, entry)
    });
    feed(call, "ABAP Short Dump Analysis: Selected ABAP Runtime Errors", filtered(call, "user", entries)?)
}

pub fn facts(call: &mut Call, captures: &[&str]) -> Outcome {
    let dump = find(captures)?;
    let link = |relation, uri: String| Element::new("dump:link").attr("relation", relation).attr("uri", uri);
    let source = format!("adt://{SYSTEM_ID}{ADT_ROOT}oo/classes/{}/source/main", dump.class.to_lowercase());
    let links = [
        link("contents", dump.uri("runtime/dump") + "/formatted"),
        link("http://www.sap.com/adt/relations/runtime/dump/termination", format!("{source}#start={}", dump.line)),
    ];
    let root = Element::new("dump:dump")
        .attrs(&[("error", dump.error), ("author", dump.user), ("exception", dump.exception)])
        .attrs(&[("terminatedProgram", &dump.program()), ("serverInstance", INSTANCE)])
        .attr("datetime", dump.time)
        .declare(&[namespace("dump", "http://www.sap.com/adt/categories/dump")])
        .child(Element::new("dump:links").children(links))
        .child(Element::new("dump:chapters").children(dump.layout().1));
    Ok(Reply::xml(call.request.negotiate(&["application/vnd.sap.adt.runtime.dump.v1+xml"])?, &root))
}

pub fn text(call: &mut Call, captures: &[&str]) -> Outcome {
    Ok(Reply::ok(call.request.negotiate(&[TEXT])?, find(captures)?.layout().0.join("\r\n")))
}
