//! The test classes and includes that one source declares.

use adtbox_abap::{File, Options, Statement, Visibility, parse};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Harmless,
    Dangerous,
    Critical,
}

/// Names are in upper case.
#[derive(Debug, Default)]
pub struct Declarations {
    pub classes: Vec<Class>,
    pub includes: Vec<Include>,
    /// Why test classes may be missing from `classes`.
    pub doubt: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Class {
    pub name: String,
    pub superclass: Option<String>,
    pub for_testing: bool,
    pub is_abstract: bool,
    pub risk: Option<Risk>,
    pub test_methods: Vec<TestMethod>,
}

#[derive(Clone, Debug)]
pub struct TestMethod {
    pub name: String,
    pub is_private: bool,
}

#[derive(Debug)]
pub struct Include {
    pub name: String,
    /// `IF FOUND`
    pub is_optional: bool,
}

impl Declarations {
    pub fn of(source: &str) -> Self {
        let file = parse(source, &Options::default());
        let outline = file.outline();
        let classes = outline.classes.iter().filter_map(|class| {
            let definition = file.statement(class.definition?.statement)?;
            let test_methods = class.methods.iter().filter(|method| method.for_testing).map(|method| TestMethod {
                name: method.name.to_uppercase(),
                is_private: method.visibility == Some(Visibility::Private),
            });
            Some(Class {
                name: class.name.to_uppercase(),
                superclass: class.superclass.as_deref().map(str::to_uppercase),
                for_testing: class.for_testing,
                is_abstract: class.is_abstract,
                risk: risk_of(&file, definition),
                test_methods: test_methods.collect(),
            })
        });
        let classes: Vec<_> = classes.collect();
        let includes = file.statements().filter_map(include).collect();
        Self { doubt: doubt(&file, &classes), classes, includes }
    }
}

/// Counts by words alone, so that neither a macro nor a gap in the grammar can hide a test.
fn doubt(file: &File, classes: &[Class]) -> Option<String> {
    if let (0, Some(limit)) = (file.statements().len(), file.errors().first()) {
        return Some(limit.message.to_string());
    }
    let says = |statement: &Statement, words: [&str; 2]| {
        statement.tokens().windows(2).any(|pair| pair[0].is(words[0]) && pair[1].is(words[1]))
    };
    let declares_nothing = |it: &Statement| says(it, ["DEFINITION", "DEFERRED"]) || says(it, ["CREATE", "OBJECT"]);
    let written = file.statements().filter(|it| says(it, ["FOR", "TESTING"]) && !declares_nothing(it));
    let understood: usize = classes.iter().map(|class| usize::from(class.for_testing) + class.test_methods.len()).sum();
    (written.count() > understood)
        .then(|| "it declares tests in a macro, or in a way that adtbox cannot read".to_owned())
}

/// From `RISK LEVEL`, or from the pseudo comment `"#AU Risk_Level` of older code.
fn risk_of(file: &File, definition: Statement) -> Option<Risk> {
    let level = |word: &str| match &*word.to_uppercase() {
        "HARMLESS" => Some(Risk::Harmless),
        "DANGEROUS" => Some(Risk::Dangerous),
        "CRITICAL" => Some(Risk::Critical),
        _ => None,
    };
    let addition = definition.tokens().windows(3).find(|words| words[0].is("RISK") && words[1].is("LEVEL"));
    addition.and_then(|words| level(words[2].text)).or_else(|| {
        let before = file.tokens().partition_point(|token| token.start < definition.first().start);
        let mut tokens =
            file.tokens()[before..].iter().take_while(|token| !token.is("SECTION") && !token.is("ENDCLASS"));
        tokens.find_map(|token| match token.text.to_uppercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["\"#AU", "RISK_LEVEL", word] => level(word),
            _ => None,
        })
    })
}

fn include(statement: Statement) -> Option<Include> {
    let text = statement.first().is("INCLUDE").then(|| statement.text().to_uppercase())?;
    match text.trim_end_matches(['.', ',']).split_whitespace().collect::<Vec<_>>()[..] {
        // SAP's lists of constants, such as `<icon>`, hold no tests.
        [_, name, ..] if name.starts_with('<') => None,
        [_, name] => Some(Include { name: name.to_owned(), is_optional: false }),
        [_, name, "IF", "FOUND"] => Some(Include { name: name.to_owned(), is_optional: true }),
        _ => None,
    }
}
