//! Definitions and completion.

use serde_json::json;

use super::*;

const HELLO: &str = "/sap/bc/adt/programs/programs/zhello/source/main";

#[test]
fn a_definition_is_asked_for_with_the_whole_name_in_the_fragment() {
    for profile in Profile::ALL {
        let env = on(profile);
        let place = json!({ "type": "CLAS", "name": "ZCL_DEMO_PRICING", "line": 7, "column": 20 });
        assert_eq!(
            navigate(&env, "definition", place).ok().json(),
            json!({ "uri": "/sap/bc/adt/oo/interfaces/zif_demo_pricing/source/main#start=1,10", "type": "INTF/OI",
                    "name": "ZIF_DEMO_PRICING", "line": 1, "column": 10 })
        );
        let request = sent(&env, "navigation/target").pop().unwrap();
        let uri = "/sap/bc/adt/oo/classes/zcl_demo_pricing/source/main#start=7,15;end=7,31";
        assert_eq!(request.param("uri"), Some(uri));
        assert!(request.body.starts_with("CLASS zcl_demo_pricing DEFINITION\n"));
    }
}

/// FF-2
#[test]
fn unsaved_source_is_sent_as_it_is_whatever_its_line_ends() {
    let env = Env::new();
    for source in ["DATA total TYPE i.\ntotal = 1.", "\u{feff}DATA total TYPE i.\r\nTOTAL = 1.\r\n"] {
        let place = json!({ "uri": format!("{HELLO}#start=9,9"), "source": source, "line": 2, "column": 0 });
        assert_eq!(navigate(&env, "definition", place).ok().json()["uri"], format!("{HELLO}#start=1,5"));
    }
    assert_eq!(sent(&env, "source/main"), []);
    let nowhere = json!({ "action": "definition", "uri": HELLO, "source": "a  =  1.", "line": 1, "column": 3 });
    printed(&env, "SAPNavigate", nowhere).ok().says("No definition found");
}

#[test]
fn a_place_outside_the_source_or_adt_sends_nothing() {
    let env = Env::new();
    for (uri, line, column, problem) in [
        (HELLO, 0, 0, "no line 0"),
        (HELLO, 2, 0, "no line 2"),
        (HELLO, 1, 5, "ends at column 4"),
        ("/sap/bc/adt/../gui", 1, 0, "not an ADT path"),
        ("zhello", 1, 0, "not an ADT path"),
    ] {
        for action in ["definition", "completion"] {
            let place = json!({ "uri": uri, "source": "ä = ", "line": line, "column": column });
            navigate(&env, action, place).fails(INVALID, &[problem]);
        }
    }
    navigate(&env, "definition", json!({ "line": 1, "column": 0 })).fails(INVALID, &["`uri`"]);
    assert_eq!(env.sap.requests(), []);
}

#[test]
fn completion_gives_proposals_and_says_when_there_may_be_more() {
    for profile in Profile::ALL {
        let env = on(profile);
        let complete = |source: &str| {
            let place =
                json!({ "action": "completion", "uri": HELLO, "source": source, "line": 1, "column": source.len() });
            printed(&env, "SAPNavigate", place).ok()
        };
        let few = complete("DATA a TYPE REF TO zcl_fin").never_says("more").json();
        assert_eq!(few, json!([{ "text": "ZCL_FIN_TAX", "description": "", "type": "2" }]));
        assert_eq!(complete("qqq").json(), json!([]));
        let many: String = (0..60).map(|number| format!("v{number} ")).collect();
        complete(&format!("{many}v")).says("SAP may have more").never_says("@end");

        answer(&env, "codecompletion", FaultAction::xml(200, "<other/>"));
        navigate(&env, "completion", json!({ "uri": HELLO, "line": 1, "column": 0 })).fails(UNREADABLE, &[]);
    }
}
