//! No query that reads a blocked source is sent.

use std::collections::{BTreeSet, HashMap};

use adtbox_adt::reply::data::select_request;
use adtbox_policy::{DataRequest, Lineage, Sender, Source, classify};

use crate::selects::{self, BLOCKED, Dice, OPEN};
use crate::{as_sap_reads, blocking, listing, open, sent_sql};

/// Each can change how SAP reads what is around it.
const SPLINTERS: &[&str] = &[
    "'",
    "`",
    "\"",
    "\n",
    "\n*",
    "(",
    ")",
    " ",
    ".",
    ",",
    "+",
    "\\",
    "!",
    "@",
    "|",
    "*",
    " FROM ",
    " JOIN ",
    " AS ",
    " usr02 ",
    " FROM usr02 ",
    " JOIN usr02 ",
    " UNION SELECT * FROM usr02 ",
    " SOURCE usr02 ",
    "('usr02')",
];

/// Knows nothing of the grammar: any name after one of these words counts.
fn names_blocked(body: &str) -> bool {
    let code = as_sap_reads(body).0.to_uppercase();
    let words: Vec<_> = code.split([' ', '(', ')', '!']).filter(|word| !word.is_empty()).collect();
    words.windows(2).any(|pair| ["FROM", "JOIN", "SOURCE"].contains(&pair[0]) && pair[1] == BLOCKED)
}

#[test]
fn a_generated_select_is_sent_exactly_if_it_reads_no_blocked_table() {
    let mut counts = [0, 0];
    for select in (0..1000).map(selects::select) {
        let found = DataRequest::sql(&select.text, 1).unwrap().sources().iter().cloned().collect::<BTreeSet<_>>();
        assert_eq!(found, select.tables, "{}", select.text);
        let is_blocked = select.tables.contains(BLOCKED);
        for authority in [blocking(&[BLOCKED]), listing(None, Some(OPEN))] {
            let code = sent_sql(&authority, &select.text).err().map(|error| error.code);
            assert_eq!(code.as_deref(), is_blocked.then_some("DATA_SOURCE_BLOCKED"), "{}", select.text);
        }
        assert_eq!(names_blocked(&sent_sql(&open(), &select.text).unwrap()), is_blocked, "{}", select.text);
        counts[usize::from(is_blocked)] += 1;
    }
    assert!(counts.iter().all(|count| *count > 200), "{counts:?}");
}

#[test]
fn nor_is_a_damaged_one_that_reads_it() {
    let (authority, mut dice, mut passed) = (blocking(&[BLOCKED]), Dice::new(1), 0);
    for mut text in (0..4000).map(|seed| selects::select(seed).text) {
        for _ in 0..=dice.roll(2) {
            text.insert_str(text.floor_char_boundary(dice.roll(text.len())), dice.pick(SPLINTERS));
        }
        if let Ok(body) = sent_sql(&authority, &text) {
            assert!(!names_blocked(&body), "{text}");
            passed += 1;
        }
    }
    assert!(passed > 100, "{passed}");
}

/// SET-20
#[test]
fn what_hides_its_sources_is_refused_only_where_sources_are_listed() {
    for statement in [
        "SELECT * FROM t000 \" all",
        "* all\nSELECT * FROM t000",
        "SELECT * FROM t000 WHERE mandt = @sy-mandt",
        "SELECT * FROM t000 FOR ALL ENTRIES IN @keys WHERE mandt = @keys-mandt",
        "SELECT * FROM (name)",
        "SELECT * FROM ('USR02')",
        "SELECT * FROM @itab AS a",
        "SELECT (columns) FROM t000",
        "SELECT * FROM t000 WHERE ('mandt IN ( SELECT mandt FROM usr02 )')",
        "SELECT * FROM t000 WHERE mandt = '000' OR(`EXISTS ( SELECT * FROM usr02 )`)",
        "SELECT * FROM t000 ORDER BY (sy-title)",
        "SELECT * FROM zi_order WITH PRIVILEGED ACCESS",
        "SELECT * FROM t000 CLIENT SPECIFIED",
        "SELECT * FROM t000 USING CLIENT '000'",
        "SELECT * FROM t000 USING ALL CLIENTS",
        "SELECT * FROM t000 CONNECTION other",
        "SELECT * FROM t000 WHERE mandt = '000' OPTIONS PRIVILEGED ACCESS",
        "SELECT * FROM zexternal PROVIDED BY zschema",
        "SELECT * FROM zi_order\\_user AS u",
        "SELECT \\_user-bcode FROM zi_order",
        "SELECT zscalar( p = mandt ) AS a FROM t000",
        "SELECT SINGLE * FROM t000",
        "SELECT * FROM t000 INTO TABLE @DATA(rows)",
        "SELECT * APPENDING TABLE rows FROM t000",
        "SELECT * FROM t000, usr02",
        "SELECT * FROM +undefined",
        "SELECT * FROM t000 %_HINTS HDB 'x'",
        &format!("SELECT * FROM t000 WHERE {}a = 1{}", "( ".repeat(10_000), " )".repeat(10_000)),
    ] {
        for authority in [blocking(&[BLOCKED]), listing(None, Some(&["T000"]))] {
            assert_eq!(sent_sql(&authority, statement).unwrap_err().code, "DATA_SQL_UNSUPPORTED", "{statement:.80}");
        }
        assert!(sent_sql(&open(), statement).is_ok(), "{statement:.80}");
    }
}

/// SET-20
#[test]
fn the_usual_forms_are_accepted() {
    for statement in [
        "SELECT client, connection FROM zdemo WHERE a IN ('1','2') AND b NOT BETWEEN 1 AND -2 ORDER BY a DESCENDING, b.",
        "SELECT COUNT( DISTINCT a ), STRING_AGG( b, ',' ORDER BY b ), AVG( c AS DEC( 14,2 ) ) FROM t ORDER BY PRIMARY KEY",
        "SELECT ROW_NUMBER( ) OVER( PARTITION BY a ORDER BY b ROWS BETWEEN 1 PRECEDING AND CURRENT ROW ) AS n FROM t",
        "SELECT a && b AS c, ( d + 1 ) / 2 AS e FROM /acme/t WHERE f LIKE 'a#%' ESCAPE '#' AND g > dats`20250101`",
        "WITH +a( x ) AS ( SELECT x FROM t ), +b AS ( SELECT x FROM +a ) SELECT * FROM +b CROSS JOIN u",
        "SELECT * FROM HIERARCHY_DESCENDANTS( SOURCE ztree( p = 1 ) START WHERE id = 1 DISTANCE FROM 1 TO 2 ) AS h",
        "( SELECT a FROM t ) UNION ( SELECT a FROM u WHERE a IN (SELECT a FROM v) )",
    ] {
        assert_eq!(sent_sql(&blocking(&[BLOCKED]), statement).as_deref(), Ok(statement));
    }
}

#[test]
fn lineage_is_followed_to_its_end_and_round_a_circle() {
    let source =
        |reads: &[&str]| Source { reads: reads.iter().map(|it| (*it).to_owned()).collect(), ..Source::default() };
    let (authority, request) = (blocking(&[BLOCKED]), DataRequest::sql("SELECT * FROM marc", 1).unwrap());
    let mut lineage = Lineage::from([("MARC".into(), source(&["V"])), ("V".into(), source(&["MARC", "DOC"]))]);
    assert_eq!(authority.screen(&request, &lineage).unwrap(), ["DOC"]);
    assert!(authority.approve_data(&request, &lineage).is_err());

    lineage.insert("DOC".into(), source(&[]));
    assert!(authority.approve_data(&request, &lineage).is_ok());
    lineage.insert("DOC".into(), Source { doubt: Some("is odd".into()), ..source(&[]) });
    assert_eq!(authority.screen(&request, &lineage).unwrap_err().code, "DATA_LINEAGE_UNRESOLVED");
    lineage.insert("DOC".into(), source(&[BLOCKED]));
    assert_eq!(authority.screen(&request, &lineage).unwrap_err().path, ["MARC", "V", "DOC", BLOCKED]);
}

#[test]
fn the_ordinary_approval_is_no_way_round_the_lists() {
    let classified = || classify(select_request("SELECT OBJCT FROM TOBJ".into(), 1), Sender::Host).unwrap();
    assert!(open().approve(classified(), &HashMap::new()).is_ok());
    assert!(blocking(&[BLOCKED]).approve(classified(), &HashMap::new()).is_err());
}
