//! Dumps, traces and table rows.

use adtbox_adt::reply::monitoring::*;
use adtbox_adt::xml::Element;

use crate::{recorded, xml};

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn dumps_are_read_in_any_language_and_their_ids_lead_back() {
    let dumps = DumpEntry::parse_all(xml("dumps/list")).unwrap();
    let facts: Vec<_> = dumps.iter().map(|it| [&it.user, &it.error, &it.program]).collect();
    let expected = [
        ["DEVELOPER", "STRING_OFFSET_TOO_LARGE", "SAPLSUSR_CERTRULE"],
        ["ADMIN", "COMPUTE_INT_ZERODIVIDE", "SAPMTEST"],
    ];
    assert_eq!(facts, expected);
    let path = Dump::requests(&dumps[1].id).unwrap()[0].path.to_string();
    assert_eq!(path, "/sap/bc/adt/runtime/dump/20260327150000saphost001_A4H_00%20%20%20ADMIN%20001%2005");
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_dumps_text_is_cut_at_its_chapters() {
    let (dump, text) = (Dump::parse(xml("dumps/detail")).unwrap(), recorded("dumps/formatted.txt").source().unwrap());
    assert_eq!((&*dump.exception, dump.chapters.len()), ("CX_SY_RANGE_OUT_OF_BOUNDS", 6));
    assert!(dump.termination_uri.as_ref().unwrap().ends_with("lsusr_certrulef01/source/main#start=27"));
    let short_text = dump.section(&dump.chapters[0], &text);
    assert!(
        short_text.starts_with("|Short Text")
            && short_text.contains("offset too large")
            && !short_text.contains("What")
    );
    assert!(dump.section(&dump.chapters[1], &text).starts_with("|What happened?"));
    // The recorded text is trimmed, and ends before this chapter.
    assert_eq!(dump.section(&dump.chapters[5], &text), "");
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_trace_and_its_analyses_keep_their_figures() {
    let trace = &Trace::parse_all(xml("traces/list")).unwrap()[0];
    assert_eq!(
        [&trace.id, &trace.state, &trace.object_name],
        ["saphost_acd_00%2cAT000000.DAT", "Finished", "YMUHIERTABPERFTEST"]
    );
    assert_eq!(trace.runtime, Some(5_531_427));

    let hits = Hit::parse_all(xml("traces/hitlist")).unwrap();
    assert_eq!(
        hits.iter().map(|it| (it.hit_count, it.gross_time, it.net_time)).collect::<Vec<_>>(),
        [(1, 1812, 1812), (1, 4822, 708)]
    );
    assert_eq!(hits[1].calling_program, "CL_HTTP_SERVER_NET============CP");

    let statements = TraceStatement::parse_all(xml("traces/statements")).unwrap();
    let figures: Vec<_> = statements.iter().map(|it| (it.call_level, it.gross_time, it.is_procedural_unit)).collect();
    assert_eq!(figures, [(0, 5035, true), (1, 4822, true)]);

    let accesses = DbAccess::parse_all(xml("traces/db-accesses")).unwrap();
    assert_eq!(
        (&*accesses[0].table_name, accesses[0].total_count, accesses[0].access_time),
        ("<DB Access from Kernel>", 6, 210)
    );
    assert_eq!((&*accesses[3].statement, accesses[3].buffered_count), ("select single", 1));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_trace_request_can_be_cancelled_by_its_id() {
    let request = &TraceRequest::parse_all(xml("traces/requests")).unwrap()[0];
    assert_eq!([&request.user, &request.client, &request.expires], ["DEVUSER3", "100", "2023-11-03T00:59:58Z"]);
    assert_eq!((request.max_executions, request.completed_executions), (Some(3), Some(3)));
    assert!(TraceRequest::cancel_request(&request.id).unwrap().path.to_string().eq_ignore_ascii_case(&request.id));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn switching_the_sql_trace_changes_two_fields_and_no_other() {
    let state = &SqlTraceState::parse_all(xml("traces/st05-state")).unwrap()[0];
    assert_eq!((&*state.instance, state.is_local, state.trace_types.len()), ("saphost001_A4H_00", true, 8));
    assert!(!state.trace_types["sql"] && state.filter.is_empty());

    let sent = SqlTraceState::switch_request(xml("traces/st05-state"), true, Some("A&B")).unwrap().body;
    let expected = xml("traces/st05-state").text().unwrap().replace("sqlOn>false", "sqlOn>true");
    let expected = expected.replace("<ts:traceUser/>", "<ts:traceUser>A&amp;B</ts:traceUser>");
    assert_eq!(Element::parse(str::from_utf8(&sent).unwrap()), Element::parse(&expected));
    assert!(
        SqlTraceState::parse_directory(xml("traces/st05-directory")).unwrap().unwrap().contains("001&sap-language")
    );
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn columns_become_rows_whatever_the_total_says() {
    let rows = |name: &str| TablePreview::parse(xml(&format!("datapreview/{name}"))).unwrap();
    assert_eq!(rows("ddic-typed")[2]["BOOKING_UUID"], "7A8B18E09B6AAE4217000C02EA89A7D9");
    assert_eq!(rows("freestyle-no-total").len(), 4);
    assert_eq!(rows("freestyle-t000")[0]["MANDT"], "000");
    assert_eq!(rows("freestyle-count-zero")[0].values().collect::<Vec<_>>(), ["0"]);
}
