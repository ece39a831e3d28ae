//! The bodies that create or replace an object's document.

use adtbox_adt::{AdtPath, ObjectRef, Request};
use adtbox_policy::{Sender, Target, classify};

const DOMAIN: (&str, &str) = ("domain", "http://www.sap.com/dictionary/domain");
const MODULE: (&str, &str) = ("abapFunctionModule", "http://www.sap.com/adt/functions/fmodules");
const DOCUMENTATION: (&str, &str) = ("docu", "http://www.sap.com/wbobj/texts/sktd");
const TABLE: (&str, &str) = ("blueSource", "http://www.sap.com/wbobj/blue");
const PACKAGE: &str = r#"<c:packageRef c:name="ZA"/>"#;
const GROUP: &str = r#"<c:containerRef c:name="ZG" c:uri="/sap/bc/adt/functions/groups/zg"/>"#;
const VIEW: &str = r#"<refObject c:type="DDLS/DF" c:name="ZV" c:uri="/sap/bc/adt/ddic/ddl/sources/zv"/>"#;

fn request(method: &str, path: &str, (root, namespace): (&str, &str), content: &str) -> Request {
    let body =
        format!(r#"<{root} xmlns="{namespace}" xmlns:c="http://www.sap.com/adt/core" c:name="ZX">{content}</{root}>"#);
    Request::new(method, AdtPath::new(path)).body("application/*", body)
}

fn object(kind: &str, name: &str) -> Target {
    Target::Object(ObjectRef::new(kind, name, None).unwrap())
}

#[test]
fn the_package_the_group_and_the_documented_object_are_targets() {
    let package = Target::Package("ZA".into());
    let cases = [
        (request("PUT", "ddic/domains/zx", DOMAIN, PACKAGE), vec![package.clone(), object("DOMA", "ZX")]),
        (request("POST", "functions/groups/zg/fmodules", MODULE, GROUP), vec![object("FUGR", "ZG")]),
        (
            request("POST", "documentation/ktd/documents", DOCUMENTATION, &[PACKAGE, VIEW].concat()),
            vec![package, object("DDLS", "ZV")],
        ),
    ];
    for (request, targets) in cases {
        assert!(classify(request.clone(), Sender::Plugin).is_err(), "only the host sends {}", request.path);
        assert_eq!(classify(request, Sender::Host).unwrap().targets(), targets);
    }
}

#[test]
fn a_body_that_could_mean_another_place_is_refused() {
    let documentation = |content: &str| request("POST", "documentation/ktd/documents", DOCUMENTATION, content);
    let cases = [
        request("PUT", "ddic/domains/zother", DOMAIN, PACKAGE),
        request("PUT", "ddic/domains/zx", DOMAIN, ""),
        request("PUT", "ddic/domains/zx", DOMAIN, &format!("<content>{PACKAGE}</content>")),
        request("PUT", "ddic/domains/zx", DOMAIN, &format!("{PACKAGE}<content><PACKAGEREF/></content>")),
        request("PUT", "ddic/tables/zx", TABLE, PACKAGE),
        request("POST", "ddic/tables", TABLE, &format!("{PACKAGE}<content/>")),
        request("POST", "ddic/tables", TABLE, PACKAGE).query("_package", "ZFIN"),
        request("POST", "ddic/tables", TABLE, GROUP),
        request("POST", "functions/groups/zg/fmodules", MODULE, PACKAGE),
        request("POST", "functions/groups/zother/fmodules", MODULE, GROUP),
        request("POST", "functions/groups/zg/fmodules", MODULE, &GROUP.replace("groups/zg", "groups/zother")),
        documentation(&[PACKAGE, VIEW, VIEW].concat()),
        documentation(&[PACKAGE, &VIEW.replace("sources/zv", "sources/zother")].concat()),
    ];
    for request in cases {
        assert!(classify(request.clone(), Sender::Host).is_err(), "{}", String::from_utf8_lossy(&request.body));
    }
}
