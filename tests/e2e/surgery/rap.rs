//! The handlers of a behavior pool.

use super::*;

const POOL: &str = "CLASS zcl_scratch DEFINITION PUBLIC ABSTRACT FINAL FOR BEHAVIOR OF zi_demo_order.
ENDCLASS.
CLASS zcl_scratch IMPLEMENTATION.
ENDCLASS.
";

const BEHAVIOR: &str = "managed implementation in class zcl_scratch unique;
strict ( 2 );
// define behavior for ZI_GONE alias Gone { action gone; }
define behavior for ZI_DEMO_ORDER alias Order
authorization master ( global, instance )
{
  update ( features : instance );
  /* action hidden; */
  static factory action ( authorization : none ) Copy [1];
  action accept external 'result; {'
    result [1] $self;
  draft action Edit;
  draft determine action Prepare { validation checkDate; }
  validation checkDate on save { field Date; create; }
  mapping for zdemo_order { Action = action; }
  group Pricing implementation in class zbp_other unique { action reprice; }
}
define behavior for /ACME/I_ITEM
{
  determination number on modify { create; }
  function weigh result [1] /acme/weight;
}
";

const ITEM: &str = "CLASS lhc_i_item DEFINITION INHERITING FROM cl_abap_behavior_handler.
  PRIVATE SECTION.
    METHODS number FOR DETERMINE ON MODIFY
      IMPORTING keys FOR /ACME/I_ITEM~number.
    METHODS weigh FOR READ
      IMPORTING keys FOR FUNCTION /ACME/I_ITEM~weigh RESULT result.
ENDCLASS.

CLASS lhc_i_item IMPLEMENTATION.
  METHOD number.
  ENDMETHOD.

  METHOD weigh.
  ENDMETHOD.
ENDCLASS.
";

fn pool(definitions: &str, implementations: &str) -> Env {
    let env = holding("BDEF", "ZI_DEMO_ORDER", BEHAVIOR);
    for (part, source) in [("main", POOL), ("definitions", definitions), ("implementations", implementations)] {
        env.sap.set_source("CLAS", CLASS, part, Version::Active, source);
    }
    env
}

fn scaffold(env: &Env, more: Value) -> Run {
    edit(env, "scaffold_rap_handlers", merged(json!({ "bdefName": "zi_demo_order" }), more))
}

fn generate(env: &Env, more: Value) -> Run {
    edit(env, "generate_behavior_implementation", more)
}

fn signatures(handlers: &Value) -> Vec<String> {
    handlers.as_array().unwrap().iter().map(|it| it["signature"].as_str().unwrap().replace("\n ", "")).collect()
}

#[test]
fn the_missing_handlers_are_listed_without_a_change() {
    let env = pool("", "");
    let report = scaffold(&env, json!({ "targetAlias": "ORDER" })).ok().json();
    assert_eq!(
        signatures(&report["missing"]),
        [
            "METHODS copy FOR MODIFY IMPORTING keys FOR ACTION Order~Copy.",
            "METHODS accept FOR MODIFY IMPORTING keys FOR ACTION Order~accept RESULT result.",
            "METHODS checkdate FOR VALIDATE ON SAVE IMPORTING keys FOR Order~checkDate.",
            "METHODS get_instance_authorizations FOR INSTANCE AUTHORIZATION IMPORTING keys REQUEST requested_authorizations FOR Order RESULT result.",
            "METHODS get_global_authorizations FOR GLOBAL AUTHORIZATION IMPORTING REQUEST requested_authorizations FOR Order RESULT result.",
            "METHODS get_instance_features FOR INSTANCE FEATURES IMPORTING keys REQUEST requested_features FOR Order RESULT result.",
        ]
    );
    assert_eq!([&report["applied"], &report["missing"][1]["declarationLine"]], [&json!(false), &json!(10)]);
    assert_untouched(&env);
}

#[test]
fn a_handler_class_is_appended_once() {
    let (env, apply) = (pool("", "* mine"), json!({ "targetAlias": "/acme/i_item", "autoApply": true }));
    assert_eq!(scaffold(&env, apply.clone()).ok().json()["applied"], true);
    assert_eq!(received(&env), format!("* mine\n\n{ITEM}"));
    assert_eq!(scaffold(&env, apply).ok().json()["missingCount"], 0);
    assert_untouched(&env);
}

/// TOOL-12
#[test]
fn handlers_under_other_names_count_and_two_includes_share_a_lock() {
    let definition = "CLASS lhc_i_item DEFINITION INHERITING FROM cl_abap_behavior_handler.
  PRIVATE SECTION.
    METHODS: helper, on_create FOR DETERMINE ON MODIFY \" renamed
      IMPORTING keys FOR /acme/i_item~NUMBER.
";
    let implementation = "CLASS lhc_i_item IMPLEMENTATION.\n  METHOD helper. ENDMETHOD.\n";
    let env = pool(&format!("{definition}ENDCLASS."), &format!("{implementation}ENDCLASS."));
    let report = scaffold(&env, json!({ "targetAlias": "/ACME/I_ITEM", "autoApply": true })).ok().json();
    assert_eq!([&report["missingCount"], &report["missingImplementationStubCount"]], [1, 2]);
    assert_eq!(steps(&env), ["LOCK", "PUT", "PUT", "UNLOCK"]);
    let weigh = "    METHODS weigh FOR READ\n      IMPORTING keys FOR FUNCTION /ACME/I_ITEM~weigh RESULT result.\n";
    let bodies = "\n  METHOD on_create.\n  ENDMETHOD.\n\n  METHOD weigh.\n  ENDMETHOD.\n";
    let written: Vec<_> = sent(&env, "PUT", "").into_iter().map(|put| put.body).collect();
    assert_eq!(written, [format!("{definition}{weigh}ENDCLASS."), format!("{implementation}{bodies}ENDCLASS.")]);
}

#[test]
fn a_pool_is_generated_from_its_own_definition_and_activated() {
    let env = pool("", "");
    generate(&env, json!({ "dryRun": true })).ok().says("+CLASS lhc_order DEFINITION").says("activate");
    assert_untouched(&env);
    let result = generate(&env, json!({ "lintBeforeWrite": true })).ok().json();
    assert_eq!(result["inserted"], json!({ "signatures": 8, "stubs": 8, "autoCreatedSkeletons": 4 }));
    assert_eq!(
        [&result["discovery"]["bdefName"], &result["activation"]["success"]],
        [&json!("ZI_DEMO_ORDER"), &json!(true)]
    );
    let source = env.sap.source("CLAS", CLASS, "implementations", Version::Active).unwrap();
    assert!(source.ends_with(ITEM), "{source}");
    env.call("SAPLint", json!({ "action": "lint", "name": "zcl_scratch.clas.locals_imp.abap", "source": source }))
        .never_says("parser_error");

    env.sap.clear_requests();
    assert_eq!(generate(&env, json!({ "activate": false })).ok().json()["scaffoldChanged"], false);
    assert_untouched(&env);
}

#[test]
fn a_pool_that_does_not_match_its_behavior_is_left_alone() {
    let env = pool("", "CLASS lhc_order DEFINITION.\n  PRIVATE SECTION.\n    METHODS accept.\nENDCLASS.");
    generate(&env, json!({})).fails("CONFLICT", &["lhc_order has a method accept"]);
    generate(&env, json!({ "bdefName": "ZI_OTHER" })).fails("INVALID_ARGUMENT", &["not of ZI_OTHER"]);
    scaffold(&env, json!({ "targetAlias": "Gone" })).fails("NOT_FOUND", &["Order, /ACME/I_ITEM"]);
    scaffold(&env, json!({ "bdefName": "ZI_NOPE" })).fails("NOT_FOUND", &["BDEF ZI_NOPE"]);
    scaffold(&env, json!({ "name": "ZCL_FIN_TAX" }))
        .fails("INVALID_ARGUMENT", &["implemented in ZCL_SCRATCH, ZBP_OTHER"]);
    generate(&env, json!({ "name": "ZCL_FIN_TAX" })).fails("INVALID_ARGUMENT", &["no behavior pool"]);
    assert_untouched(&env);

    let env = pool("", "").set("SAP_ALLOWED_PACKAGES", "ZFIN");
    generate(&env, json!({})).fails("POLICY_DENIED", &["$TMP"]);
    assert_untouched(&env);
}
