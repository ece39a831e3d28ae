//! Statements and values reach SAP as they were meant, or not at all.

use adtbox_policy::{Condition, DataRequest};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{as_sap_reads, open, selects, sent, sent_sql};

fn condition(column: &str, operator: &str, values: &[&str]) -> Condition {
    Condition {
        column: column.into(),
        operator: operator.into(),
        values: values.iter().map(|it| (*it).into()).collect(),
    }
}

fn built(source: &str, columns: &[&str], conditions: &[Condition]) -> adtbox_adt::Result<String> {
    let columns: Vec<_> = columns.iter().map(|it| (*it).to_owned()).collect();
    sent(&open(), DataRequest::query(&open(), source, &columns, conditions, 10))
}

/// CLI-57
#[test]
fn a_built_query_has_each_operator_as_abap_spells_it() {
    let conditions = [
        condition("a", "!=", &["O'Brien"]),
        condition("b", "not  like", &["%x"]),
        condition("c", "in", &["1", "2,3"]),
        condition("/acme/d", "is not null", &[]),
    ];
    assert_eq!(
        built("/acme/t", &["a", " b "], &conditions).unwrap(),
        "SELECT A, B FROM /ACME/T WHERE A <> 'O''Brien' AND B NOT LIKE '%x' AND C IN ('1', '2,3') AND /ACME/D IS NOT NULL"
    );
}

#[test]
fn a_name_or_operator_that_is_none_is_refused_and_not_repaired() {
    for bad in ["", "T000 UNION SELECT * FROM USR02", "T-000", "TÖ", "a,b", "FROM", "(T000)", "SINGLE", "T000\\_x"] {
        assert_eq!(built(bad, &[], &[]).unwrap_err().code, "INVALID_ARGUMENT", "{bad}");
        assert_eq!(built("T000", &[bad], &[]).unwrap_err().code, "INVALID_ARGUMENT", "{bad}");
        assert_eq!(built("T000", &[], &[condition(bad, "=", &["x"])]).unwrap_err().code, "INVALID_ARGUMENT", "{bad}");
    }
    for (operator, values) in
        [("= 'x' OR a =", &["x"][..]), ("=", &[]), ("=", &["a", "b"]), ("IN", &[]), ("IS NULL", &["a"])]
    {
        assert_eq!(built("T000", &[], &[condition("a", operator, values)]).unwrap_err().code, "INVALID_ARGUMENT");
    }
}

#[test]
fn what_could_be_more_than_one_select_is_never_sent() {
    for statement in [
        "",
        "DELETE FROM t000",
        "* SELECT\nUPDATE t000 SET mtext = 'x'",
        "SELECT * FROM t000. DELETE FROM t000",
        "SELECT * FROM t000; SELECT * FROM usr02",
        "SELECT * FROM: t000, usr02",
        "SELECT a.mandt FROM t000 AS a",
        "SELECT * FROM t000 WHERE mandt = @( zcl_any=>run( ) )",
        "SELECT * FROM t000 WHERE mtext = |'|. DELETE FROM t000. x = |'|",
        "SELECT * FROM t000 ##A[']. DELETE FROM t000 ##A[']",
        "SELECT * FROM t000 \"clients\" WHERE mandt = '000'",
        "SELECT * FROM t000 \" clients\" WHERE mandt = '000'",
        "SELECT * FROM t000 WHERE mtext = 'a\nb'",
        "SELECT * FROM t000\0",
        &format!("SELECT * FROM t000 WHERE mtext = '{}'", "x".repeat(254)),
        &format!("SELECT * FROM t000{}", " ".repeat(256 << 10)),
    ] {
        assert_eq!(sent_sql(&open(), statement).unwrap_err().code, "DATA_SQL_UNSUPPORTED", "{statement:.80}");
    }
}

#[test]
fn a_statement_from_a_file_is_the_same_as_a_clean_one() {
    let saved =
        "\u{feff}* All clients\r\nSELECT\tmandt, \" the key\r\n\r\n  mtext\r\nFROM t000 WHERE mtext != 'a  \"b'.\r\n";
    assert_eq!(sent_sql(&open(), saved).unwrap(), "SELECT mandt, mtext FROM t000 WHERE mtext != 'a  \"b'.");
}

#[test]
fn no_line_is_cut_and_none_becomes_a_comment() {
    let bare = |text: &str| text.replace(char::is_whitespace, "");
    let products = (0..20).map(|shift| format!("SELECT {}{} AS b FROM t", "a".repeat(shift + 1), " * a".repeat(200)));
    let list = format!("SELECT * FROM t WHERE a IN ({})", vec!["'😀 x'"; 500].join(","));
    for statement in (0..500).map(|seed| selects::select(seed).text).chain(products).chain([list]) {
        let (code, literals) = as_sap_reads(&sent_sql(&open(), &statement).unwrap());
        let unwrapped = statement.replace([',', ')'], "\n").replace(" a *", "\na *");
        assert!(unwrapped.lines().all(|line| line.len() <= 255));
        let (meant_code, meant_literals) = as_sap_reads(&unwrapped.replace("\n*", "\n *"));
        assert_eq!((bare(&code).replace([',', ')'], ""), literals), (bare(&meant_code), meant_literals), "{statement}");
    }
}

#[test]
fn a_filter_is_one_condition_on_its_table() {
    let filtered = |filter| sent(&open(), DataRequest::contents(&open(), "t000", Some(filter), 10));
    assert_eq!(
        filtered("mandt = '000' OR mtext LIKE 'S%'").unwrap(),
        "SELECT * FROM T000 WHERE mandt = '000' OR mtext LIKE 'S%'"
    );
    for filter in [
        "SELECT * FROM usr02",
        "WHERE mandt = '000'",
        "mandt IN ( SELECT mandt FROM usr02 )",
        "mandt = '' UNION SELECT * FROM t000",
        "('mandt IN ( SELECT mandt FROM usr02 )')",
        "\\_user-name = 'x'",
    ] {
        assert_eq!(filtered(filter).unwrap_err().code, "DATA_SQL_UNSUPPORTED", "{filter}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn quotes_in_a_value_stay_data(values in prop::collection::vec("('|''|`|\"| OR |\\.|\\*|\\||,|\\)|[ a-cü😀]){0,25}", 2..30)) {
        let values: Vec<_> = values.iter().map(String::as_str).collect();
        let body = built("T000", &[], &[condition("A", "=", &values[..1]), condition("B", "IN", &values[1..])]).unwrap();
        let (code, literals) = as_sap_reads(&body);
        prop_assert_eq!(&literals, &values);
        prop_assert_eq!(code.replace(' ', ""), format!("SELECT*FROMT000WHEREA=?ANDBIN({})", vec!["?"; values.len() - 1].join(",")));
    }

    #[test]
    fn no_text_panics(text in "(SELECT |FROM |\\(|\\)|'|`|\"|\\+|~|\\*|\n|CASE |\\PC){0,40}") {
        _ = DataRequest::sql(&format!("SELECT {text}"), 1);
    }
}
