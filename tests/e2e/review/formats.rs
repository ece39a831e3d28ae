//! The reports, and text from SAP within them.

use std::fs;
use std::path::Path;
use std::process::Command;

use adtbox_adt::xml::Element;
use adtbox_sim::{Fault, FaultAction};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Case, STOCK};
use crate::support::{Env, Running, workspace};

/// Markup for each format, a code for the terminal and a direction override.
const MARKUP: &str = "</td><script>a()</script>|[b](c)*d*]]>\u{9b}31m\u{202e}";

/// The request's description, an entry, a source line and SAP's message on that line all hold markup.
fn marked_up() -> Case {
    let (case, escaped) = (Case::of(Env::new(), &[]), MARKUP.replace('<', "&lt;").replace('>', "&gt;"));
    case.env.sap.inject(case.holding(&escaped, &["R3TR|CLAS|ZCL_DEMO_STOCK", "R3TR|TRAN|&lt;script&gt;"]));
    case.add_to_stock(&format!("\" {MARKUP} \x1b[2J\n*```"));
    let class = "/sap/bc/adt/oo/classes/zcl_demo_stock";
    let check = format!(
        r#"<c:checkRunReports xmlns:c="http://www.sap.com/adt/checkrun">
        <c:checkReport c:reporter="abapCheckRun" c:triggeringUri="{class}" c:status="processed"><c:checkMessageList>
        <c:checkMessage c:uri="{class}/source/main#start=22,4" c:type="E" c:shortText="{escaped}&#10;# forged"/>
        </c:checkMessageList></c:checkReport></c:checkRunReports>"#
    );
    case.env.sap.inject(Fault::on("POST", "checkruns", FaultAction::xml(200, check)));
    case
}

fn report(case: &Case, format: &str) -> String {
    let report = case.review(&format!("--allow-uncovered --format {format}")).exits(1).stdout;
    assert!(!report.contains(['\x1b', '\u{9b}', '\u{202e}']), "{report:?}");
    report
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn markup_stays_text_in_html_and_the_page_can_load_nothing() {
    let page = report(&marked_up(), "html");
    assert!(!page.contains("<script") && page.matches("&lt;script&gt;a()").count() == 4, "{page}");
    let style = between(&page, "<style>", "</style>");
    let hash = BASE64_STANDARD.encode(Sha256::digest(style));
    let policy = format!("default-src 'none'; style-src 'sha256-{hash}'; base-uri 'none'; form-action 'none'");
    assert_eq!(between(&page, r#"Content-Security-Policy" content=""#, "\""), policy);
    assert!(!page.contains(" src=") && !page.contains(" style=") && !style.contains("url("));
    for link in page.split("href=\"").skip(1) {
        let target = link.split('"').next().unwrap().strip_prefix('#').unwrap();
        assert_eq!(page.matches(&format!("id=\"{target}\"")).count(), 1, "{target}");
    }
}

#[test]
fn markup_stays_text_in_markdown() {
    let page = report(&marked_up(), "markdown");
    let (prose, code) = page.split_once("\n````diff\n").unwrap();
    assert_eq!(prose.matches(r"\</td\>\<script\>a()\</script\>\|\[b\](c)\*d\*").count(), 2, "{prose}");
    assert!(!prose.contains("<script>") && !prose.contains("\n# forged"), "{prose}");
    assert!(code.contains("\n+*```\n") && code.ends_with("\n````\n"), "{code}");
}

#[test]
fn markup_stays_text_in_junit_in_sarif_and_on_the_terminal() {
    let case = marked_up();
    let suites = Element::parse(&report(&case, "junit")).unwrap();
    assert!(suites.select("testsuite/testcase/failure")[0].text.contains("</td><script>a()</script>|[b](c)*d*]]>"));
    assert!(report(&case, "sarif").contains(r"\\[b\\](c)"));
    let text = report(&case, "text");
    assert!(text.contains(r"]]>\u{9b}31m\u{202e} \u{1b}[2J") && !text.contains("\n# forged"), "{text}");
}

#[test]
fn the_page_shows_both_versions_with_the_finding_below_its_line() {
    let case = Case::passing();
    case.edit(super::PRICING, "main", adtbox_sim::Version::Active, "result = 5.", "result = 5. BREAK-POINT.");
    let page = report(&case, "html");
    let rows: Vec<_> = page.lines().filter(|line| line.starts_with("<tr>")).collect();
    let at = rows.iter().position(|row| row.contains(r#"<th class="added">26</th>"#)).unwrap();
    assert!(rows[at].contains("BREAK-POINT.") && rows[at + 1].contains("class=\"callout error\""), "{page}");
    assert!(rows.iter().any(|row| row.contains("<td class=\"removed\">") && row.contains("<td class=\"added\">")));
    assert!(page.find("<strong>Failed</strong>").unwrap() < page.find("To fix").unwrap());
}

#[test]
fn junit_and_sarif_tell_findings_from_gaps() {
    let case = Case::of(Env::new().set("SAP_DENY_ACTIONS", "SAPLint"), &[STOCK]);
    case.add_to_stock("BREAK-POINT.");
    case.review("--format junit --skip unit --report-file review.xml").exits(3);
    let suites = Element::parse(&fs::read_to_string(case.env.path("review.xml")).unwrap()).unwrap();
    assert_eq!(["tests", "failures", "errors", "skipped"].map(|it| suites.plain(it)), ["7", "1", "1", "1"]);

    let run = &case.review("--format sarif").exits(3).json()["runs"][0];
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
    let place = json!({ "artifactLocation": { "uri": "zcl_demo_stock.clas.abap" }, "region": { "startLine": 22 } });
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"], place);
}

#[test]
fn markdown_stays_short_enough_for_a_comment_and_says_what_it_leaves_out() {
    let case = Case::passing();
    case.add_to_stock(&"BREAK-POINT. \" One of very many lines in a very long method.\n".repeat(1500));
    let page = case.review("--format markdown --skip lint").exits(1).says("Too long for a comment").stdout;
    assert!(page.len() < 65_000 && page.contains("1451 more") && page.contains("+    IF quantity >= 100."), "{page}");
}

#[test]
fn the_examples_of_the_manual_run() {
    let page = fs::read_to_string(workspace().join("docs/transport-review.md")).unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_adtbox")).parent().unwrap();
    let scripts: Vec<_> = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!scripts.is_empty());
    for script in scripts {
        let env = Env::new();
        let (like, mut shell) = (env.command(&[]), Command::new("/bin/sh"));
        shell.args(["-ec", script]).env_clear().envs(like.get_envs().map(|(name, value)| (name, value.unwrap())));
        shell.env("PATH", format!("{}:/usr/bin:/bin", folder.display())).current_dir(env.path(""));
        Running::start(shell).finish().ok();
    }
    let shown = Env::new().line("transport review DEVK900010").exits(1).stdout;
    assert!(shown.ends_with(between(&page, "```text\n", "```")), "{shown}");
}
