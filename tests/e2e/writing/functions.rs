//! Function modules and the includes of a function group.

use adtbox_sim::{Fault, FaultAction};
use serde_json::json;

use super::{assert_untouched, stored, write};
use crate::support::Env;

/// FF-1
#[test]
fn a_namespaced_group_is_encoded_once_in_the_path_and_in_the_body() {
    let env = Env::new().writable();
    let fields = json!({ "group": "/ACME/ORDERS", "transport": "DEVK900020" });
    write(&env, "create", "FUNC", "/ACME/NEW", fields.clone()).ok();
    let request = &env.sap.mutations()[0];
    assert_eq!(request.path, "/sap/bc/adt/functions/groups/%2Facme%2Forders/fmodules");
    assert!(request.body.contains(r#"uri="/sap/bc/adt/functions/groups/%2Facme%2Forders""#), "{}", request.body);
    assert!(request.body.contains(r#"name="/ACME/ORDERS""#));
    write(&env, "create", "INCL", "/ACME/LORDERSF01", fields).ok();
}

#[test]
fn parameters_alone_replace_the_signature_and_keep_the_body() {
    let env = Env::new().writable();
    let fields = json!({
        "group": "ZDEMO_UTILS", "transport": "DEVK900020", "source": "  b = a.",
        "parameters": [{ "kind": "importing", "name": "a", "type": "i", "byValue": true }],
    });
    write(&env, "create", "FUNC", "Z_NEW", fields).ok();
    let parameters = json!([{ "kind": "tables", "name": "t", "type": "LIKE t000", "optional": true }]);
    write(&env, "update", "FUNC", "Z_NEW", json!({ "parameters": parameters })).ok();
    assert_eq!(
        stored(&env, "FUNC", "Z_NEW"),
        "FUNCTION Z_NEW\n  TABLES\n    T LIKE t000 OPTIONAL.\n  b = a.\nENDFUNCTION.\n"
    );

    let pasted = "FUNCTION z_new.\r\n*\"  IMPORTING\r\n*\"     VALUE(A) TYPE I\r\nENDFUNCTION.\r\n";
    write(&env, "update", "FUNC", "Z_NEW", json!({ "source": pasted })).ok().says("parameter comment block");
    assert_eq!(stored(&env, "FUNC", "Z_NEW"), "FUNCTION z_new.\nENDFUNCTION.\n");
}

#[test]
fn the_processing_type_is_saved_after_the_create_and_read_back() {
    let env = Env::new().writable();
    let fields = json!({
        "group": "ZDEMO_UTILS", "transport": "DEVK900020", "processingType": "update", "updateTaskKind": "startDelayed",
    });
    write(&env, "create", "FUNC", "Z_NEW", fields.clone()).ok();
    let asked = json!({ "type": "FUNC", "name": "Z_NEW", "includeSignature": true, "version": "auto" });
    env.call("SAPRead", asked).ok().says("startDelayed");

    env.sap.inject(Fault::on("PUT", "z_lost", FaultAction::status(200)));
    write(&env, "create", "FUNC", "Z_LOST", fields)
        .fails("SAP_HTTP_ERROR", &["did not keep its processingType", "create FUNC Z_LOST"]);
}

#[test]
fn what_sap_would_refuse_obscurely_is_explained() {
    let env = Env::new().writable();
    let cases = [
        ("create", "FUNC", "Z_NEW", json!({}), "function group"),
        ("create", "FUNC", "Z_NEW", json!({ "group": "ZDEMO_UTILS", "processingType": "update" }), "`updateTaskKind`"),
        ("create", "FUNC", "Z_NEW", json!({ "group": "ZDEMO_UTILS", "package": "$TMP" }), "of its function group"),
        ("create", "INCL", "ZFORMS", json!({ "group": "ZDEMO_UTILS" }), "LZDEMO_UTILSF01"),
        ("create", "INCL", "LZFORMS", json!({}), "`group`"),
        ("update", "FUNC", "Z_DEMO_ROUND", json!({ "processingType": "rfc" }), "only a create"),
    ];
    for (action, kind, name, fields, said) in cases {
        write(&env, action, kind, name, fields).fails("INVALID_ARGUMENT", &[said]);
    }
    write(&env, "create", "FUNC", "Z_NEW", json!({ "group": "ZNONE" })).fails("NOT_FOUND", &["group first"]);
    assert_untouched(&env);
}

#[test]
fn a_body_alone_keeps_the_signature_and_ends_once() {
    let env = Env::new().writable();
    let fields = json!({ "group": "ZDEMO_UTILS", "transport": "DEVK900020", "source": "  RETURN." });
    write(&env, "create", "FUNC", "Z_NEW", fields).ok();
    assert_eq!(stored(&env, "FUNC", "Z_NEW"), "FUNCTION Z_NEW.\n  RETURN.\nENDFUNCTION.\n");

    let parameters = json!([{ "kind": "changing", "name": "a", "type": "i" }]);
    let cases = [
        (json!({ "parameters": parameters, "source": "  a = 1.\nENDFUNCTION." }), "  a = 1."),
        (json!({ "source": "  a = 2. \" ENDFUNCTION." }), "  a = 2. \" ENDFUNCTION."),
        (json!({ "source": "\u{feff}  a = 3.\r\nENDFUNCTION.\r\n" }), "  a = 3."),
    ];
    for (fields, body) in cases {
        write(&env, "update", "FUNC", "Z_NEW", fields).ok();
        let expected = format!("FUNCTION Z_NEW\n  CHANGING\n    A TYPE i.\n{body}\nENDFUNCTION.\n");
        assert_eq!(stored(&env, "FUNC", "Z_NEW"), expected);
    }
}
