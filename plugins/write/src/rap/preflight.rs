//! Mistakes in RAP sources that are known to fail activation, found without asking SAP.

use adtbox_sdk::{Error, ObjectRef, Result, code, system};

use crate::ddl::{self, Token};

const MAX_SHOWN: usize = 10;
/// The newest on-premise release on which the refusals below have been seen.
const KNOWN_UP_TO: u32 = 758;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Weight {
    Error,
    /// An error on premise up to this release, and no finding on any other system.
    ErrorUpTo(u32),
    Warning,
}

#[derive(Debug)]
struct Finding {
    rule: &'static str,
    weight: Weight,
    line: u32,
    message: String,
}

/// Errors forbid the write. Warnings come back as a note.
pub fn check(object: &ObjectRef, source: &str) -> Result<Option<String>> {
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for finding in findings(object.kind().code, source) {
        match finding.weight {
            Weight::Error => errors.push(finding),
            Weight::Warning => warnings.push(finding),
            Weight::ErrorUpTo(last) => match on_premise_release() {
                Ok(release) => errors.extend(release.is_some_and(|it| it <= last).then_some(finding)),
                Err(_) => warnings.push(finding),
            },
        }
    }
    if !errors.is_empty() {
        let message =
            format!("RAP preflight validation failed for {object}, so nothing was written:{}", listed(&errors));
        return Err(Error::new(code::LINT_FAILED, message)
            .with_hint("mend the source, or pass preflightBeforeWrite=false to save it as it is"));
    }
    Ok((!warnings.is_empty()).then(|| format!("RAP preflight warnings:{}", listed(&warnings))))
}

fn on_premise_release() -> Result<Option<u32>> {
    if system::is_cloud()? {
        return Ok(None);
    }
    system::release()?.parse().map(Some).map_err(Error::invalid_response)
}

fn listed(findings: &[Finding]) -> String {
    let line = |Finding { rule, line, message, .. }: &Finding| format!("\n  Line {line}: [{rule}] {message}");
    let rest = (findings.len() > MAX_SHOWN).then(|| format!("\n  and {} more", findings.len() - MAX_SHOWN));
    findings.iter().take(MAX_SHOWN).map(line).chain(rest).collect()
}

fn findings(kind: &str, source: &str) -> Vec<Finding> {
    let rules = match kind {
        "TABL" => table,
        "BDEF" => behavior,
        "DDLX" => metadata_extension,
        "DDLS" => view,
        _ => return Vec::new(),
    };
    let mut findings = rules(&ddl::tokens(source));
    findings.sort_by_key(|finding| finding.line);
    findings
}

/// A rule that objects to a phrase: the phrase, the rule's name, its weight and its message.
type Phrase = (&'static str, &'static str, Weight, &'static str);

fn phrases(tokens: &[Token], rules: &[Phrase]) -> Vec<Finding> {
    let found = rules.iter().flat_map(|&(phrase, rule, weight, message)| {
        ddl::places(tokens, phrase).map(move |at| Finding {
            rule,
            weight,
            line: at[0].line,
            message: message.to_owned(),
        })
    });
    found.collect()
}

const TABLE_TYPES: &[Phrase] = &[
    ("abap . uname", "TABL_FORBIDDEN_ABAP_UNAME", Weight::ErrorUpTo(KNOWN_UP_TO), "abap.uname is no type; use syuname"),
    (
        "abap . boolean",
        "TABL_FORBIDDEN_ABAP_BOOLEAN",
        Weight::ErrorUpTo(KNOWN_UP_TO),
        "abap.boolean is no type; use abap_boolean or abap.char(1)",
    ),
    (
        "abap . utclong",
        "TABL_FORBIDDEN_ABAP_UTCLONG",
        Weight::ErrorUpTo(753),
        "abap.utclong needs 7.54; use timestampl",
    ),
];

/// The last word of an annotation, and the rule for the type that needs it.
const REFERENCES: [(&str, Phrase); 2] = [
    (
        "currencyCode",
        (
            "abap . curr",
            "TABL_CURR_REQUIRES_CURRENCY_CODE",
            Weight::Error,
            "an amount needs @Semantics.amount.currencyCode, naming an abap.cuky field",
        ),
    ),
    (
        "unitOfMeasure",
        (
            "abap . quan",
            "TABL_QUAN_REQUIRES_UNIT",
            Weight::Error,
            "a quantity needs @Semantics.quantity.unitOfMeasure, naming an abap.unit field",
        ),
    ),
];

fn table(tokens: &[Token]) -> Vec<Finding> {
    let (_, body) = ddl::head_and_body(tokens);
    let mut findings = phrases(body, TABLE_TYPES);
    for field in ddl::split(body, &[";"]) {
        // The annotation can be written with dots or with braces.
        let is_annotated = |word| field.windows(2).any(|pair| pair[0].is(word) && pair[1].is(":"));
        let lacking = REFERENCES.iter().filter(|(word, _)| !is_annotated(word));
        findings.extend(lacking.flat_map(|(_, rule)| phrases(field, &[*rule])));
    }
    findings
}

fn behavior(tokens: &[Token]) -> Vec<Finding> {
    const NO_AUTHORIZATION: Phrase = (
        "authorization master ( none )",
        "BDEF_INVALID_AUTH_MASTER_NONE",
        Weight::ErrorUpTo(KNOWN_UP_TO),
        "this release has no `authorization master ( none )`; use global or instance",
    );
    const HEADER_ETAG: Phrase = (
        "use etag ;",
        "BDEF_PROJECTION_USE_ETAG_UNSUPPORTED",
        Weight::ErrorUpTo(KNOWN_UP_TO),
        "`use etag` belongs after `define behavior for`, not in the header",
    );
    let entities = ddl::places(tokens, "define behavior").next().map_or(0, <[_]>::len);
    let mut findings = phrases(&tokens[..tokens.len() - entities], &[HEADER_ETAG]);
    findings.extend(phrases(tokens, &[NO_AUTHORIZATION]));
    findings
}

fn metadata_extension(tokens: &[Token]) -> Vec<Finding> {
    const SCOPE: Phrase = (
        "@ ObjectModel",
        "DDLX_ANNOTATION_SCOPE_ONPREM_75X",
        Weight::Warning,
        "most @ObjectModel annotations are allowed only in the data definition",
    );
    let mut findings = phrases(tokens, &[SCOPE]);
    for element in ddl::split(ddl::head_and_body(tokens).1, &[";"]) {
        for name in ["lineItem", "fieldGroup", "selectionField"] {
            let phrase = format!("@ UI . {name} :");
            findings.extend(ddl::places(element, &phrase).nth(1).map(|at| Finding {
                rule: "DDLX_DUPLICATE_UI_ANNOTATION",
                weight: Weight::Error,
                line: at[0].line,
                message: format!("the element has @UI.{name} twice; put both entries into one array"),
            }));
        }
    }
    findings
}

fn view(tokens: &[Token]) -> Vec<Finding> {
    let (head, body) = ddl::head_and_body(tokens);
    let elements = ddl::split(body, &[","]).into_iter().filter(|_| ddl::after(head, "view entity").is_some());
    let names = elements.filter_map(|element| element.iter().rfind(|token| !token.is(",")));
    let finding = |name: &Token| Finding {
        rule: "DDLS_CLIENT_FIELD_IN_SELECT_LIST",
        weight: Weight::Warning,
        line: name.line,
        message: "a view entity handles the client itself, and may not select that field".to_owned(),
    };
    names.filter(|name| name.is("client") || name.is("mandt")).map(finding).collect()
}
