//! Coverage line by line, as Cobertura XML with abapGit's file names.

use std::collections::BTreeMap;

use adtbox_report::{AbapGitFile, Checkout, XmlWriter};
use adtbox_sdk::reply::unit::{Count, StatementHit};

/// How often a line ran, and its branches.
type Lines = BTreeMap<u32, (u64, Count)>;

pub fn report(statements: &[StatementHit], checkout: &Checkout, milliseconds_since_1970: u128) -> String {
    let mut files = BTreeMap::<String, Lines>::new();
    for statement in statements {
        // Where the file counts its lines differently, they must not be pinned to it.
        let file = AbapGitFile::of_uri(&statement.uri).filter(|file| file.same_lines);
        let name = file.map_or_else(|| statement.uri.clone(), |file| checkout.path_of(&file));
        let (hits, branches) =
            files.entry(name).or_default().entry(statement.line).or_insert((u64::MAX, Count::default()));
        // A line has run only if all its statements have.
        (*hits, *branches) = (statement.hits.min(*hits), *branches + statement.branches);
    }
    let (lines, branches) = totals(files.values().flat_map(Lines::values));
    let (line_rate, branch_rate) = (rate(lines), rate(branches));
    let rates = [("line-rate", &*line_rate), ("branch-rate", &branch_rate), ("complexity", "0")];
    let numbers = [lines.executed, lines.total, branches.executed, branches.total].map(|count| count.to_string());
    let names = ["lines-covered", "lines-valid", "branches-covered", "branches-valid"];
    let timestamp = milliseconds_since_1970.to_string();
    let about = [("version", env!("CARGO_PKG_VERSION")), ("timestamp", &timestamp)];
    let root: Vec<_> =
        rates.into_iter().chain(names.into_iter().zip(numbers.iter().map(String::as_str))).chain(about).collect();
    XmlWriter::document(|xml| {
        xml.element("coverage", &root, |xml| {
            xml.element("sources", &[], |xml| xml.text("source", &[], "."));
            xml.element("packages", &[], |xml| {
                xml.element("package", &[&[("name", "ABAP")][..], &rates].concat(), |xml| {
                    xml.element("classes", &[], |xml| {
                        files.iter().for_each(|(name, lines)| write_file(xml, name, lines))
                    });
                });
            });
        });
    })
}

fn write_file(xml: &mut XmlWriter, path: &str, lines: &Lines) {
    let (covered, branches) = totals(lines.values());
    let (line_rate, branch_rate) = (rate(covered), rate(branches));
    let attributes = [
        ("name", path),
        ("filename", path),
        ("line-rate", &line_rate),
        ("branch-rate", &branch_rate),
        ("complexity", "0"),
    ];
    xml.element("class", &attributes, |xml| {
        xml.empty("methods", &[]);
        xml.element("lines", &[], |xml| {
            for (number, (hits, Count { executed, total })) in lines {
                let (number, hits, is_branch) = (number.to_string(), hits.to_string(), (*total > 0).to_string());
                let conditions =
                    (executed * 100).checked_div(*total).map(|percent| format!("{percent}% ({executed}/{total})"));
                let mut attributes = vec![("number", &*number), ("hits", &hits), ("branch", &is_branch)];
                attributes.extend(conditions.as_deref().map(|it| ("condition-coverage", it)));
                xml.empty("line", &attributes);
            }
        });
    });
}

/// Of lines, and of branches.
fn totals<'a>(lines: impl Iterator<Item = &'a (u64, Count)>) -> (Count, Count) {
    lines.fold(Default::default(), |(lines, branches), &(hits, own)| {
        (lines + Count { executed: hits.min(1), total: 1 }, branches + own)
    })
}

fn rate(Count { executed, total }: Count) -> String {
    format!("{:.4}", if total == 0 { 1.0 } else { executed as f64 / total as f64 })
}
