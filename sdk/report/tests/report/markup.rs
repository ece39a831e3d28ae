use adtbox_adt::xml::Element;
use adtbox_report::{Report, Verdict, html_text, markdown_block, markdown_text};
use serde_json::{Value, json};

use crate::report;

#[test]
fn html_text_reads_back_as_it_was() {
    let text = r#"</td><script a='1' b="2">&amp;"#;
    let element = Element::parse(&format!(r#"<p a="{0}" b='{0}'>{0}</p>"#, html_text(text))).unwrap();
    assert_eq!([element.plain("a"), element.plain("b"), &element.text], [text; 3]);
    assert_eq!(html_text("\x1b\u{202e}"), r"\u{1b}\u{202e}");
}

#[test]
fn markdown_text_escapes_markup_and_leaves_names_readable() {
    for (text, expected) in [
        ("ZCL_DEMO_ORDER: 1.5 (a-b)", "ZCL_DEMO_ORDER: 1.5 (a-b)"),
        ("_a_ *b* `c` ~d~ $e$", r"\_a\_ \*b\* \`c\` \~d\~ \$e\$"),
        ("![a](b) <i> &lt; a|b \\", r"!\[a\](b) \<i\> \&lt; a\|b \\"),
        ("https://a.example WWW.b.example", r"https\://a.example WWW\.b.example"),
        ("a\n# b", r"a \# b"),
    ] {
        assert_eq!(markdown_text(text), expected);
    }
}

#[test]
fn code_cannot_close_its_block() {
    assert_eq!(markdown_block("diff", "+a\n"), "```diff\n+a\n```\n");
    assert_eq!(markdown_block("diff", " ````\r<b>"), "`````diff\n ````\\u{d}<b>\n`````\n");
}

#[test]
fn an_omission_is_a_note_in_sarif_and_no_gap() {
    let report = Report { omissions: vec!["left out".into()], ..report([]) };
    let run = &serde_json::from_str::<Value>(&report.sarif()).unwrap()["runs"][0]["invocations"][0];
    let said = json!([{ "level": "note", "message": { "text": "left out" } }]);
    assert_eq!(*run, json!({ "executionSuccessful": true, "toolExecutionNotifications": said }));
    assert_eq!(report.verdict(), Verdict::Passed);
}
