//! Objects that consist of a document.

use adtbox_adt::reply::document::*;
use adtbox_adt::xml::Element;
use adtbox_adt::{ObjectRef, Result, code};
use serde::Serialize;
use serde_json::{Value, json};

use crate::xml;

fn read<T: Serialize>(name: &str, of: fn(&Element) -> Result<T>) -> Value {
    serde_json::to_value(of(&xml(name).xml().unwrap()).unwrap()).unwrap()
}

#[track_caller]
fn assert_fields(actual: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(&actual[key], value, "{key}");
    }
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_domain_has_its_type_its_value_table_and_its_fixed_values() {
    let expected = json!({
        "name": "MANDT", "description": "Mandant (Schluesselfeld in mandantenabh. Tabellen)", "package": "SABP",
        "dataType": "CLNT", "length": "000003", "decimals": "000000", "outputLength": "000003", "conversionExit": "",
        "signExists": false, "lowercase": false, "valueTable": "T000", "fixedValues": [],
    });
    assert_eq!(read("ddic/domain-758", Domain::of), expected);
    let values = &read("ddic/domain-fixed-values", Domain::of)["fixedValues"];
    assert_eq!(values.as_array().unwrap().len(), 5);
    assert_eq!(values[4], json!({ "low": "A", "high": "", "description": "Abort" }));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_data_element_reads_the_same_on_750_and_758() {
    let element = read("ddic/data-element-758", DataElement::of);
    assert_eq!(element, read("ddic/data-element-750", DataElement::of));
    let expected = json!({
        "name": "MANDT", "package": "SZS", "typeKind": "domain", "typeName": "MANDT", "dataType": "CLNT",
        "length": "000003", "shortLabel": "Mandant", "mediumLength": "15", "headingLabel": "Mdt", "headingLength": "03",
        "defaultComponentName": "CLIENT", "changeDocument": false,
    });
    assert_fields(&element, expected);
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_table_type_of_a_built_in_type_names_that_as_its_row() {
    let expected = json!({
        "name": "STRINGTAB", "description": "Tabelle mit Strings", "package": "SLDAPSYNC", "rowType": "STRING",
        "rowTypeKind": "predefinedAbapType", "rowTypeLength": "000000", "rowTypeDecimals": "000000",
        "accessType": "standard", "keyKind": "nonUnique", "plainStandardTable": true,
    });
    assert_eq!(read("ddic/table-type", TableType::of), expected);
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_message_class_has_its_texts_unescaped() {
    let messages =
        json!([{ "number": "000", "shortText": "&" }, { "number": "001", "shortText": "Repository not found" }]);
    assert_fields(&read("objects/message-class", MessageClass::of), json!({ "package": "$TMP", "messages": messages }));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_service_binding_names_its_service_and_whether_it_is_published() {
    let expected = json!({
        "name": "/DMO/UI_TRAVEL_D_D_O4", "type": "SRVB/SVB", "odataVersion": "V4", "bindingType": "ODATA",
        "bindingCategory": "UI", "published": true, "contract": "C1", "serviceDefinition": "/DMO/UI_TRAVEL_D_D",
        "serviceName": "/DMO/UI_TRAVEL_D_D", "serviceVersion": "0001", "releaseState": "NOT_RELEASED",
        "package": "/DMO/FLIGHT_DRAFT", "implementation": "/DMO/UI_TRAVEL_D_D_O4",
    });
    assert_fields(&read("rap/service-binding-v4", ServiceBinding::of), expected);
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_server_driven_object_has_its_version_and_package() {
    let expected = json!({
        "name": "DEMO_CDS_LOGICL_EXTERNL_SCHEMA", "type": "DESD/TYP", "version": "active",
        "abapLanguageVersion": "cloudDevelopment", "package": "SABAP_DEMOS_ABAP_CDS_CLOUD",
    });
    assert_fields(&read("objects/server-driven-desd", ServerDriven::of), expected);
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn the_types_that_can_only_be_read() {
    let field = json!({
        "name": "ACTVT", "roleName": "ACTIV_AUTH", "checkTable": "TACT", "domainName": "ACTIV_AUTH", "package": "SUSR",
        "outputLength": "000002", "orgLevelInfo": ["Field cannot be defined as Organizational level."],
    });
    assert_fields(&read("ddic/auth-field-758", AuthorizationField::of), field);
    let view = json!({ "name": "V_USR_NAME", "description": "Selects the user name", "package": "SUSR" });
    assert_eq!(read("ddic/view-758", GuiObject::header), view);

    let enhancement = read("objects/enhancement", Enhancement::of);
    assert_fields(&enhancement, json!({ "package": "SFWTOOLS", "technology": "BADI_IMPL", "switchSupported": true }));
    let first = json!({
        "name": "SFW_TCD", "implementingClass": "CL_SFW_TCD", "badiDefinition": "BCF_TCD_REMOTE_BADI",
        "enhancementSpot": "BCF_REMOTE_TCD", "active": true, "default": false,
    });
    assert_fields(&enhancement["badiImplementations"][0], first);
    assert_fields(&enhancement["badiImplementations"][1], json!({ "active": false, "default": true }));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_release_state_lists_the_contracts_and_not_their_transitions() {
    let state = read("objects/api-release", ApiState::of);
    assert_fields(&state, json!({ "objectName": "ZCL_ARC1_APIFIX", "isAnyContractReleased": false }));
    let contract = |name| {
        json!({
            "contract": name, "state": "NOT_RELEASED", "stateDescription": "Not Released", "useInKeyUserApps": false,
            "useInSAPCloudPlatform": false, "successors": [],
        })
    };
    assert_eq!(state["contracts"], json!([contract("C1"), contract("C4")]));
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn another_document_is_no_empty_object() {
    let other = xml("ddic/table").xml().unwrap();
    let errors = [
        Domain::of(&other).err(),
        DataElement::of(&other).err(),
        TableType::of(&other).err(),
        LockObject::of(&other).err(),
        MessageClass::of(&other).err(),
        ServiceBinding::of(&other).err(),
        Documentation::of(&other).err(),
        Enhancement::of(&other).err(),
        ApiState::of(&other).err(),
    ];
    assert!(
        errors.iter().all(|error| error.as_ref().is_some_and(|it| it.is(code::SAP_INVALID_RESPONSE))),
        "{errors:?}"
    );
}

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn a_cloud_system_lists_the_collection_of_every_type_in_the_table() {
    let listed = adtbox_adt::reply::Collection::parse_all(xml("discovery/full-btp")).unwrap();
    let codes = "DOMA DTEL TTYP MSAG ENQU SRVB SKTD DESD CSNM EVTB EVTO COTA UIAD APLO SAJC SAJT DTSC DSFD DRTY DTDC";
    for code in codes.split(' ') {
        let path = format!("/sap/bc/adt/{}", ObjectRef::new(code, "Z", None).unwrap().kind().collection());
        assert!(listed.iter().any(|collection| collection.href == path), "{code}");
    }
}
