//! Rules about calls of function modules, forms and transactions.

use std::collections::HashSet;

use adtbox_abap::{Node, NodeKind, StatementKind as Kind, TokenKind};

use super::walk::{is_literal, name};
use crate::issue::Report;
use crate::options::Options;
use crate::subject::Subject;
use crate::{Release, Rule};

pub(super) const RFC_ERROR_HANDLING: Rule = Rule {
    name: "rfc_error_handling",
    summary: "Handle the failures of a remote call",
    explanation: "Without `system_failure` and `communication_failure`, a broken connection ends in a short dump, \
                  and `OTHERS` cannot receive their message. A call `IN GROUP` also needs `resource_failure`.",
    bad: "CALL FUNCTION 'RFC_PING' DESTINATION target.",
    good: "CALL FUNCTION 'RFC_PING' DESTINATION target\n  EXCEPTIONS\n    system_failure        = 1 MESSAGE \
           reason\n    \
           communication_failure = 2 MESSAGE reason.",
    check: rfc_error_handling,
    ..Rule::OFF
};

fn rfc_error_handling(subject: &Subject, _: &Options, report: &mut Report) {
    for call in subject.statements(Kind::CallFunction).filter(|call| call.has("DESTINATION")) {
        let handled = call.find(NodeKind::Exceptions).map_or(&[][..], Node::tokens);
        let lacks = |exception: &&str| !handled.iter().any(|token| token.is(exception));
        let in_parallel = call.has("IN GROUP").then_some("resource_failure");
        if let Some(exception) = ["system_failure", "communication_failure"].into_iter().chain(in_parallel).find(lacks)
        {
            report.add(call.span(), format!("this remote call does not handle {exception}"));
        }
    }
}

pub(super) const CLASSIC_EXCEPTIONS_OVERLAP: Rule = Rule {
    name: "classic_exceptions_overlap",
    summary: "Give each classic exception its own return code",
    explanation: "Otherwise `sy-subrc` cannot tell which one was raised.",
    bad: "CALL FUNCTION 'Z_READ' EXCEPTIONS not_found = 1 OTHERS = 1.",
    good: "CALL FUNCTION 'Z_READ' EXCEPTIONS not_found = 1 OTHERS = 2.",
    check: classic_exceptions_overlap,
    ..Rule::OFF
};

fn classic_exceptions_overlap(subject: &Subject, _: &Options, report: &mut Report) {
    for (_, exceptions) in subject.nodes(NodeKind::Exceptions) {
        let mut seen = HashSet::new();
        let mut codes = exceptions.tokens().iter().filter(|token| token.kind == TokenKind::Number);
        if let Some(code) = codes.find(|code| !seen.insert(code.text.trim_start_matches('0'))) {
            report.add(code.span(), format!("another exception also returns {}", code.text));
        }
    }
}

pub(super) const NO_EXTERNAL_FORM_CALLS: Rule = Rule {
    name: "no_external_form_calls",
    summary: "Do not call forms of other programs",
    explanation: "The syntax check sees neither whether the form exists nor whether the parameters fit.",
    bad: "PERFORM post IN PROGRAM zbilling.",
    good: "zcl_billing=>post( ).",
    check: no_external_form_calls,
    ..Rule::OFF
};

fn no_external_form_calls(subject: &Subject, _: &Options, report: &mut Report) {
    for perform in subject.statements(Kind::Perform) {
        let names_program = perform.tokens().get(2).is_some_and(|open| open.text == "(" && !open.space_before());
        if names_program || perform.has("IN PROGRAM") {
            report.add(perform.span(), "this calls a form of another program");
        }
    }
}

pub(super) const CALL_TRANSACTION_AUTHORITY_CHECK: Rule = Rule {
    name: "call_transaction_authority_check",
    summary: "Call transactions WITH AUTHORITY-CHECK",
    explanation: "Otherwise a user may reach a transaction that their roles do not grant. Applies from release 7.40.",
    bad: "CALL TRANSACTION 'SE38'.",
    good: "CALL TRANSACTION 'SE38' WITH AUTHORITY-CHECK.",
    check: call_transaction_authority_check,
    ..Rule::OFF
};

fn call_transaction_authority_check(subject: &Subject, _: &Options, report: &mut Report) {
    for call in subject.statements(Kind::CallTransaction).filter(|_| subject.release >= Release::V740Sp02) {
        if !call.has("WITH AUTHORITY-CHECK") {
            report.add(call.span(), "add WITH AUTHORITY-CHECK");
        }
    }
}

pub(super) const FUNCTION_MODULE_RECOMMENDATIONS: Rule = Rule {
    name: "function_module_recommendations",
    summary: "Do not call function modules that have a successor",
    explanation: "The list is built in: old modules for the front end, pop-ups, hashes, UUIDs, jobs and conversions.",
    bad: "CALL FUNCTION 'GUID_CREATE' IMPORTING ev_guid_16 = id.",
    good: "id = cl_system_uuid=>create_uuid_x16_static( ).",
    check: function_module_recommendations,
    ..Rule::OFF
};

/// Each successor, and the function modules that it replaces.
const SUCCESSORS: &[(&str, &str)] = &[
    (
        "CL_GUI_FRONTEND_SERVICES",
        "CLPB_EXPORT CLPB_IMPORT DOWNLOAD F4_FILENAME GUI_CREATE_DIRECTORY GUI_DELETE_FILE GUI_DOWNLOAD GUI_EXEC \
         GUI_FB_USAGE GUI_FILE_LOAD_DIALOG GUI_FILE_SAVE_DIALOG GUI_GET_DESKTOP_INFO GUI_GET_FILE_INFO \
         GUI_GET_REGVALUE GUI_MULTIPLE_FILE_LOAD_DIALOG GUI_REMOVE_DIRECTORY GUI_RUN GUI_SET_REGVALUE GUI_UPLOAD \
         GUI_VSS_DOWNLOAD GUI_VSS_UPLOAD REGISTRY_GET REGISTRY_SET UPLOAD WS_DOWNLOAD WS_EXECUTE WS_FILENAME_GET \
         WS_FILE_ATTRIB WS_FILE_COPY WS_FILE_DELETE WS_QUERY WS_UPLOAD",
    ),
    (
        "POPUP_TO_CONFIRM",
        "POPUP_TO_CONFIRM_LOSS_OF_DATA POPUP_TO_CONFIRM_STEP POPUP_TO_CONFIRM_WITH_MESSAGE \
         POPUP_TO_CONFIRM_WITH_VALUE POPUP_TO_CONFIRM_WITH_VALUE_2 POPUP_TO_DECIDE POPUP_TO_DECIDE_INFO \
         POPUP_TO_DECIDE_WITH_MESSAGE",
    ),
    (
        "CL_ABAP_MESSAGE_DIGEST",
        "CALCULATE_HASH_FOR_CHAR CALCULATE_HASH_FOR_RAW MD5_CALCULATE_HASH_FOR_CHAR MD5_CALCULATE_HASH_FOR_RAW",
    ),
    ("CL_ABAP_DATFM", "CONVERT_DATE_TO_EXTERNAL"),
    ("CL_ABAP_RANDOM_INT", "QF05_RANDOM_INTEGER"),
    ("CL_ABAP_TIMEFM", "CONVERT_TIME_INPUT"),
    ("CL_ABAP_TSTMP", "CCU_TIMESTAMP_DIFFERENCE IGN_TIMESTAMP_DIFFERENCE IGN_TIMESTAMP_PLUSMINUS"),
    ("CL_BCS", "SO_NEW_DOCUMENT_ATT_SEND_API1"),
    ("CL_BINARY_CONVERT", "ECATT_CONV_XSTRING_TO_STRING SCMS_STRING_TO_XSTRING"),
    ("CL_BP_ABAP_JOB", "JOB_CREATE JOB_SUBMIT"),
    ("CL_HTTP_UTILITY", "SCMS_BASE64_DECODE_STR SSFC_BASE64_DECODE SSFC_BASE64_ENCODE"),
    ("CL_PRC_RESULT_FACTORY", "ISM_SD_GET_PRICING_CONDITIONS"),
    ("CL_PROGRESS_INDICATOR", "SAPGUI_PROGRESS_INDICATOR"),
    ("CL_SALV_TABLE", "REUSE_ALV_GRID_DISPLAY"),
    ("CL_SYSTEM_UUID", "GUID_CREATE SYSTEM_GET_UNIQUE_ID SYSTEM_UUID_C_CREATE"),
    ("POPUP_GET_VALUES", "POPUP_TO_GET_VALUE"),
    ("a handler for CX_SY_DYN_CALL_ILLEGAL_FUNC", "FUNCTION_EXISTS"),
    ("the function round( )", "ROUND"),
    ("what SAP note 1686357 names", "SUBST_GET_FILE_LIST"),
];

fn function_module_recommendations(subject: &Subject, _: &Options, report: &mut Report) {
    for (_, function) in subject.nodes(NodeKind::FunctionName).filter(|(_, node)| is_literal(node.first())) {
        let called = name(subject, function).trim_matches(['\'', '`']);
        let replaces = |(_, old): &&(_, &str)| old.split(' ').any(|old| old.eq_ignore_ascii_case(called));
        if let Some((successor, _)) = SUCCESSORS.iter().find(replaces) {
            report.add(function.span(), format!("use {successor} instead of {called}"));
        }
    }
}
