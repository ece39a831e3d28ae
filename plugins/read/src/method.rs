//! The methods in a class's source: their list, and one of them.

use std::fmt::Write;

use adtbox_abap::{ErrorKind, File, Options, Visibility, parse};
use adtbox_sdk::{Error, ObjectRef, Output, Part, Result, code};
use serde_json::json;

use crate::class::read_existing;
use crate::source::{SourceArguments, identity};

/// Where local classes live, by how their names usually start.
const HOMES: [(&str, Part); 5] = [
    ("lcl_", Part::Implementations),
    ("lhc_", Part::Implementations),
    ("lsc_", Part::Implementations),
    ("ltc_", Part::TestClasses),
    ("ltcl_", Part::TestClasses),
];
const WITH_METHODS: [Part; 3] = [Part::Main, Part::Implementations, Part::TestClasses];
const MAX_SUGGESTED: usize = 40;

pub struct Methods(Vec<Method>);

struct Method {
    class: String,
    name: String,
    visibility: Visibility,
    signature: String,
    is_redefinition: bool,
    /// From `METHOD` to `ENDMETHOD`. An abstract method has none.
    lines: Option<(usize, usize)>,
}

/// Refuses a source beyond the parser's limits, which would otherwise seem to be empty.
pub fn parsed(source: &str) -> Result<File<'_>> {
    let file = parse(source, &Options::default());
    match file.errors().iter().find(|error| error.kind == ErrorKind::LimitExceeded) {
        Some(limit) => Err(Error::new(code::LIMIT_EXCEEDED, format!("the source cannot be parsed: {}", limit.message))
            .with_hint("read it with `grep`, or with `fromLine` and `toLine`")),
        None => Ok(file),
    }
}

impl Methods {
    pub fn of(source: &str) -> Result<Self> {
        let (file, mut methods) = (parsed(source)?, Vec::new());
        for class in file.outline().classes {
            methods.extend(class.methods.into_iter().map(|method| {
                let declaration = method.declaration.and_then(|section| file.statement(section.statement));
                let body = method.implementation.map(|section| section.span);
                Method {
                    class: class.name.clone(),
                    visibility: method.visibility.unwrap_or(Visibility::Public),
                    signature: declaration.map_or_else(|| format!("METHODS {}", method.name), |it| it.text()),
                    is_redefinition: method.is_redefinition,
                    lines: body.map(|span| (span.start.line as usize, span.end.line as usize)),
                    name: method.name,
                }
            }));
        }
        Ok(Self(methods))
    }

    pub fn label_at(&self, line: usize) -> Option<String> {
        let method = self.0.iter().find(|it| it.lines.is_some_and(|(from, to)| (from..=to).contains(&line)))?;
        Some(format!("{}=>{}", method.class, method.name))
    }

    /// By its own name, else with its class's, else without its interface's.
    fn find(&self, asked: &str) -> Result<Option<(&Method, (usize, usize))>> {
        let asked = asked.replace("=>", "~").replace("->", "~");
        let forms: [fn(&Method) -> String; 3] =
            [|it| it.name.clone(), Method::qualified, |it| it.name.rsplit('~').next().unwrap_or_default().to_owned()];
        for form in forms {
            let named = self.0.iter().filter(|it| form(it).eq_ignore_ascii_case(&asked));
            match Vec::from_iter(named.filter_map(|it| Some((it, it.lines?))))[..] {
                [] => {}
                [only] => return Ok(Some(only)),
                ref several => {
                    let names = Vec::from_iter(several.iter().map(|(it, _)| it.qualified())).join(", ");
                    return Err(Error::invalid_argument(format!("several methods are named `{asked}`"))
                        .with_hint(format!("use one of {names}")));
                }
            }
        }
        Ok(None)
    }

    fn listing(mut self, class: &ObjectRef, version: &str) -> Result<Output> {
        self.0.sort_by_cached_key(|it| (it.visibility, it.name.to_uppercase()));
        let has_several_classes = self.0.windows(2).any(|pair| pair[0].class != pair[1].class);
        let mut text = format!("=== {} ({} methods) ===", class.name(), self.0.len());
        for section in self.0.chunk_by(|a, b| a.visibility == b.visibility) {
            _ = write!(text, "\n{}:", section[0].section().to_uppercase());
            for method in section {
                let marks = [
                    (has_several_classes, &*method.class),
                    (method.name.contains('~'), "interface"),
                    (method.is_redefinition, "redefinition"),
                ];
                let marks = Vec::from_iter(marks.into_iter().filter(|(is_set, _)| *is_set).map(|(_, mark)| mark));
                _ = write!(text, "\n  {}", method.signature);
                text.extend((!marks.is_empty()).then(|| format!("  [{}]", marks.join(", "))));
                text.extend(method.lines.map(|(from, to)| format!("  [lines {from}-{to}]")));
            }
        }
        let mut data = identity(class, version);
        let entries = self.0.iter().map(|it| {
            let (from, to) = it.lines.unzip();
            json!({
                "class": it.class, "name": it.name, "visibility": it.section(), "signature": it.signature,
                "fromLine": from, "toLine": to,
            })
        });
        data["methods"] = entries.collect();
        Output::text(if self.0.is_empty() { text + "\nNo methods found." } else { text }).with_data(&data)
    }
}

impl Method {
    fn qualified(&self) -> String {
        format!("{}~{}", self.class, self.name)
    }

    fn section(&self) -> &'static str {
        match self.visibility {
            Visibility::Public => "public",
            Visibility::Protected => "protected",
            Visibility::Private => "private",
        }
    }
}

/// Without an include, the likely one is read first, and the others only if the method is not there.
pub fn read(class: &ObjectRef, given: &[Part], name: &str, arguments: &SourceArguments) -> Result<Output> {
    let home = HOMES.iter().find(|(start, _)| name.to_lowercase().starts_with(start)).map_or(Part::Main, |it| it.1);
    let rounds = match given {
        [] => vec![vec![home], WITH_METHODS.into_iter().filter(|part| *part != home).collect()],
        [_] => vec![given.to_vec()],
        _ => return Err(Error::invalid_argument("`method` reads from one include")),
    };
    let mut known = Vec::new();
    for parts in rounds {
        let (texts, version, notes) = read_existing(class, &parts, arguments.wanted())?;
        for (part, source) in texts {
            let source = source.unwrap_or_default();
            let methods = Methods::of(&source)?;
            if name == "*" {
                return Ok(methods.listing(class, version)?.with_notes(notes));
            }
            if let Some((method, (from, to))) = methods.find(name)? {
                let mut data = identity(class, version);
                (data["include"], data["method"]) = (part.into(), method.name.as_str().into());
                return Ok(arguments.lines().within_method(from, to)?.show(&source, data)?.with_notes(notes));
            }
            let implemented = methods.0.into_iter().filter(|it| it.lines.is_some());
            known.extend(implemented.map(|it| if part == Part::Main.as_str() { it.name } else { it.qualified() }));
        }
    }
    let place = given.first().map(|part| format!(" in its include {}", part.as_str())).unwrap_or_default();
    let hint = match known.len() {
        1..=MAX_SUGGESTED => format!("it has {}", known.join(", ")),
        _ => "method=* lists the methods of an include".to_owned(),
    };
    Err(Error::new(code::NOT_FOUND, format!("{class} implements no method `{name:.80}`{place}")).with_hint(hint))
}
