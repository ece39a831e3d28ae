//! Each type from create to delete, on the releases that have it.

use adtbox_sim::{Profile, Version};
use serde_json::{Value, json};

use super::{arguments, assert_untouched, merged, on, preview, stored, write};

/// Type, name and arguments, in which `#` stands for a word that a change replaces.
fn samples() -> Vec<(&'static str, &'static str, Value)> {
    let source = |text: &str| json!({ "source": text });
    let member = |text: &str| json!({ "source": text, "group": "ZDEMO_UTILS" });
    let lock = r##"{"primaryTable":{"tableName":"ZSHOP_ORDER"},
        "lockParameters":[{"parameterName":"#","tableName":"ZSHOP_ORDER","fieldName":"ORDER_ID"}]}"##;
    let mut samples = vec![
        ("INCL", "ZNEW", source("DATA # TYPE i.\n")),
        ("INCL", "LZDEMO_UTILSF01", member("FORM #.\nENDFORM.\n")),
        ("FUGR", "ZNEW", source("INCLUDE lznewtop. \" #\n")),
        ("FUNC", "Z_NEW", member("FUNCTION z_new.\n  WRITE '#'.\nENDFUNCTION.\n")),
        ("DDLS", "ZNEW", source("define view entity ZNEW as select from zshop_order { key order_id as # }\n")),
        ("DCLS", "ZNEW", source("define role ZNEW { grant select on #; }\n")),
        ("DDLX", "ZNEW", source("@Metadata.layer: #CUSTOMER\nannotate view ZNEW with { #; }\n")),
        ("BDEF", "ZNEW", source("managed;\ndefine behavior for ZNEW alias #\npersistent table zshop_order { }\n")),
        ("SRVD", "ZNEW", source("define service ZNEW { expose #; }\n")),
        ("TABL", "ZNEW", source(&format!("{TABLE_HEAD}define table znew {{\n  key # : abap.char(1) not null;\n}}\n"))),
        ("TABL/DS", "ZNEW_S", source("define structure znew_s {\n  # : abap.char(1);\n}\n")),
        ("DOMA", "ZNEW", json!({ "length": 10, "fixedValues": [{ "low": "#" }] })),
        ("DTEL", "ZNEW", json!({ "domainName": "ZSHOP_STATUS", "shortLabel": "#" })),
        ("TTYP", "ZNEW_T", json!({ "rowType": "#" })),
        ("MSAG", "ZNEW", json!({ "messages": [{ "number": "1", "shortText": "#" }] })),
        ("SRVB", "ZNEW", json!({ "serviceDefinition": "#" })),
        ("ENQU", "EZNEW", source(lock)),
    ];
    let json_types = ["DESD", "CSNM", "EVTB", "EVTO", "COTA", "UIAD", "APLO", "SAJC", "SAJT"];
    samples.extend(json_types.map(|kind| (kind, "ZNEW", source(r##"{"header":{"description":"#"}}"##))));
    samples.extend(["DTSC", "DSFD", "DTDC", "DRTY"].map(|kind| (kind, "ZNEW", source("define # { }\n"))));
    samples
}

const TABLE_HEAD: &str = "@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE\n\
    @AbapCatalog.tableCategory : #TRANSPARENT\n@AbapCatalog.deliveryClass : #A\n\
    @AbapCatalog.dataMaintenance : #RESTRICTED\n";

/// An annotation's `#VALUE` stays.
fn with_word(sample: &Value, word: &str) -> Value {
    let text = sample.to_string();
    let mut pieces = text.split('#');
    let first = pieces.next().unwrap().to_owned();
    let filled = pieces
        .fold(first, |filled, piece| filled + if piece.starts_with(char::is_uppercase) { "#" } else { word } + piece);
    serde_json::from_str(&filled).unwrap()
}

/// TOOL-12, TOOL-13
fn live(profile: Profile, has: fn(&str) -> bool) {
    let env = on(profile);
    let mut mcp = env.mcp();
    let mut call = |tool: &str, arguments: Value| {
        let result = mcp.call(tool, arguments.clone());
        assert_ne!(result["isError"], true, "{arguments}: {result:#}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    };
    let dry = json!({ "dryRun": true });
    for (kind, name, sample) in samples().into_iter().filter(|(kind, ..)| has(kind)) {
        let code = kind.split('/').next().unwrap();
        let named = json!({ "type": kind, "name": name, "group": sample["group"] });
        let place = if sample["group"].is_null() { json!("ZDEMO_CORE") } else { Value::Null };
        let create = arguments("create", kind, name, &with_word(&sample, "FIRST"));
        let create = merged(create, &json!({ "package": place, "transport": "DEVK900020" }));
        let update = arguments("update", kind, name, &with_word(&sample, "SECOND"));
        let delete = merged(json!({ "action": "delete" }), &named);
        let shows = |preview: &str, sign: char, word: &str| {
            let is_shown = preview.lines().any(|line| line.starts_with(sign) && line.contains(word));
            assert!(is_shown, "{kind}: no {sign}{word} in {preview}");
        };

        env.sap.clear_requests();
        shows(&call("SAPWrite", merged(create.clone(), &dry)), '+', "FIRST");
        assert_untouched(&env);
        call("SAPWrite", create);
        assert!(stored(&env, code, name).contains("FIRST"), "{kind}");
        call("SAPActivate", named.clone());

        env.sap.clear_requests();
        let diff = call("SAPWrite", merged(update.clone(), &dry));
        shows(&diff, '-', "FIRST");
        shows(&diff, '+', "SECOND");
        shows(&call("SAPWrite", merged(delete.clone(), &dry)), '-', "FIRST");
        assert_untouched(&env);

        call("SAPWrite", update);
        assert!(stored(&env, code, name).contains("SECOND"), "{kind}");
        let active = env.sap.source(code, name, "main", Version::Active).unwrap();
        assert_eq!(active.contains("FIRST"), kind != "MSAG", "{kind}: only a message class has no draft");
        call("SAPWrite", delete);
        assert!(!env.sap.exists(code, name), "{kind}");
        assert_eq!(env.sap.locks(), [""; 0]);
    }
}

#[test]
fn every_type_is_previewed_created_activated_updated_and_deleted() {
    live(Profile::Abap816, |_| true);
}

#[test]
fn the_cloud_gets_bodies_that_it_accepts() {
    live(Profile::Btp, |kind| !matches!(kind, "INCL" | "FUGR" | "FUNC" | "TTYP"));
}

/// FF-11
#[test]
fn release_750_gets_its_older_media_types() {
    live(Profile::Nw750, |kind| matches!(kind, "INCL" | "FUGR" | "FUNC" | "DCLS" | "TABL/DS" | "DTEL" | "MSAG"));
}

/// TOOL-16
#[test]
fn a_type_that_the_release_lacks_is_refused_before_anything_is_sent() {
    let env = on(Profile::Nw750);
    let lacking = ["TABL", "DOMA", "TTYP", "ENQU", "SRVD", "SRVB", "DDLX", "DESD"];
    for (kind, name, sample) in samples().into_iter().filter(|(kind, ..)| lacking.contains(kind)) {
        let fields = merged(with_word(&sample, "FIRST"), &json!({ "preflightBeforeWrite": false }));
        write(&env, "create", kind, name, fields).fails("CAPABILITY_NOT_AVAILABLE", &["discovery does not list"]);
    }
    assert_untouched(&env);
}

/// TOOL-16
#[test]
fn a_table_is_never_written_as_a_structure() {
    let env = on(Profile::Nw750);
    let source = json!({ "source": "define table zdemo_order { }", "preflightBeforeWrite": false });
    for kind in ["TABL", "TABL/DT", "TABL/DS"] {
        write(&env, "update", kind, "ZDEMO_ORDER", source.clone()).fails("CAPABILITY_NOT_AVAILABLE", &["SE11"]);
        write(&env, "delete", kind, "ZDEMO_ORDER", json!({})).fails("CAPABILITY_NOT_AVAILABLE", &[]);
    }
    // A search that finds nothing proves nothing.
    let nothing = r#"<c:objectReferences xmlns:c="http://www.sap.com/adt/core"/>"#;
    env.sap.inject(adtbox_sim::Fault::on("GET", "quickSearch", adtbox_sim::FaultAction::xml(200, nothing)));
    write(&env, "update", "TABL/DS", "ZDEMO_ORDER", source).fails("CHECK_INCOMPLETE", &["no table"]);
    assert_untouched(&env);
}

#[test]
fn the_source_tells_a_new_structure_from_a_table() {
    let env = on(Profile::S4758);
    let source = json!({ "source": "// define table\ndefine structure znew_s {\n  a : abap.char(1);\n}\n" });
    write(&env, "create", "TABL", "ZNEW_S", source).ok();
    assert!(env.sap.mutations()[0].path.ends_with("/ddic/structures"));
}

#[test]
fn a_behavior_extension_names_its_base_before_its_package() {
    let env = on(Profile::Abap816);
    let source = "extension;\n// extend behavior for ZOTHER\nextend behavior for /ACME/I_ORDER { }\n";
    write(&env, "create", "BDEF", "ZEXT", json!({ "source": source })).ok();
    let body = &env.sap.mutations()[0].body;
    assert!(body.find(r#"key="base_bdef">/ACME/I_ORDER<"#).unwrap() < body.find("packageRef").unwrap(), "{body}");
}

/// TOOL-14
#[test]
fn a_faulty_source_leaves_no_empty_object_behind() {
    let env = on(Profile::Abap816);
    write(&env, "create", "INCL", "ZNEW", json!({ "source": "FORM a.\n  WRITE 'open.\nENDFORM.\n" }))
        .fails("LINT_FAILED", &["Line 2"]);
    write(&env, "create", "DDLS", "ZNEW", json!({ "source": "define view entity ZNEW as select from t { key a" }))
        .fails("LINT_FAILED", &[]);
    write(&env, "create", "EVTB", "ZNEW", json!({ "source": "{ header" })).fails("INVALID_ARGUMENT", &["JSON"]);
    preview(&env, "create", "EVTB", "ZNEW", json!({ "source": "\u{feff}{\r\n}\r\n" })).ok().says("+{\n+}");
    assert_untouched(&env);
}
