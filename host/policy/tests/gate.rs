//! The gate's decisions, with no system behind them.

use std::collections::HashMap;

use adtbox_adt::xml::{Element, ns};
use adtbox_adt::{AdtPath, ObjectRef, Request, Result, code};
use adtbox_policy::*;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

const SCOPES: [Scope; 7] =
    [Scope::Read, Scope::Write, Scope::Data, Scope::Sql, Scope::Transports, Scope::Git, Scope::Admin];
const PACKAGES: [&str; 4] = ["$TMP", "ZFIN", "ZFIN_TAX", "/ACME/CORE"];
const TRANSPORTS: [&str; 2] = ["DEVK900001", "DEVK900002"];
const ODD_SEGMENTS: &[&str] =
    &["", ".", "..", "../x", "%2e%2e", "a%2fb", "a;b", "a\\b", "a?b", "a#b", "(a)", "a\0", "a\n", " a"];

/// In the order writes, data preview, free SQL, transport writes, Git writes.
fn switches([writes, data_preview, free_sql, transport_writes, git_writes]: [bool; 5]) -> Switches {
    Switches { writes, data_preview, free_sql, transport_writes, git_writes }
}

fn open_server() -> Layer {
    Layer::server(switches([true; 5]), PackageAllowlist::all(), TransportAllowlist::default())
}

fn only(effect: Effect) -> Effects {
    Effects::NONE.with(effect)
}

fn allowed_effects(layer: &Layer) -> String {
    let allowed = Effect::ALL.into_iter().filter(|effect| layer.check_effects(only(*effect)).is_ok());
    allowed.map(Effect::as_str).collect::<Vec<_>>().join(" ")
}

fn in_package(package: &str) -> Placement {
    Placement { package: package.to_owned(), ancestors: Vec::new() }
}

fn profile(name: &str) -> Layer {
    Layer::profile(PROFILES.iter().find(|profile| profile.name == name).unwrap())
}

fn reference(uri: &str) -> Element {
    Element::new(ns::CORE, "objectReference").with_attribute(ns::CORE, "uri", uri)
}

fn activation(references: impl IntoIterator<Item = Element>) -> Request {
    let body = Element::new(ns::CORE, "objectReferences").with_children(references);
    Request::post(AdtPath::new("activation")).query("method", "activate").body("application/xml", body.to_xml())
}

fn package_ref(package: &str) -> Element {
    Element::new(ns::CORE, "packageRef").with_attribute(ns::CORE, "name", package)
}

fn creation(children: impl IntoIterator<Item = Element>) -> Request {
    let body = Element::new(ns::CLASS, "abapClass").with_children(children);
    Request::post(AdtPath::new("oo/classes")).body("application/*", body.to_xml())
}

/// One request for each way of changing a class. The first four can name a transport.
fn changes(package: &str) -> [Request; 6] {
    let class = AdtPath::new("oo/classes/zcl_a");
    [
        creation([package_ref(package)]),
        Request::new("PUT", class.clone().join("source/main")).query("lockHandle", 1).body("text/plain", "x"),
        Request::new("DELETE", class.clone()).query("lockHandle", 1),
        Request::post(class.clone().join("includes")).query("lockHandle", 1).body("application/*", "<a/>"),
        Request::post(class.clone()).query("_action", "LOCK").query("accessMode", "MODIFY"),
        activation([reference(&class.to_string())]),
    ]
}

fn approve(authority: &Authority, request: Request, package: &str) -> Result<Approved> {
    let classified = classify(request, Sender::Host)?;
    let placements = classified.targets().iter().map(|target| (target.clone(), in_package(package))).collect();
    authority.approve(classified, &placements)
}

/// SET-7, SET-8
#[test]
fn scopes_imply_only_what_the_contract_says() {
    use Scope::*;
    let cases: [(&[Scope], &str); 10] = [
        (&[], ""),
        (&[Read], "read test"),
        (&[Write], "read test execute write system"),
        (&[Data], "data"),
        (&[Sql], "data sql"),
        (&[Transports, Git], ""),
        (&[Read, Transports, Git], "read test"),
        (&[Write, Transports], "read test execute write transport system"),
        (&[Write, Git], "read test execute write git system"),
        (&[Admin], "read data sql test execute write transport git system"),
    ];
    for (scopes, expected) in cases {
        assert_eq!(allowed_effects(&Layer::caller(Scopes(scopes.to_vec()), PackageAllowlist::all())), expected);
    }
}

/// SET-8, SET-9
#[test]
fn each_effect_needs_exactly_its_switches_and_a_refusal_names_one_that_is_off() {
    let names = ["allowWrites", "allowDataPreview", "allowFreeSQL", "allowTransportWrites", "allowGitWrites"];
    let needs: [(Effect, &[usize]); 8] = [
        (Effect::Read, &[]),
        (Effect::Test, &[]),
        (Effect::Write, &[0]),
        (Effect::System, &[0]),
        (Effect::Data, &[1]),
        (Effect::Sql, &[2]),
        (Effect::Transport, &[0, 3]),
        (Effect::Git, &[0, 4]),
    ];
    for bits in 0..32 {
        let on = std::array::from_fn(|at| bits >> at & 1 == 1);
        let server = Layer::server(switches(on), PackageAllowlist::all(), TransportAllowlist::default());
        assert!(server.check_effects(only(Effect::Execute)).is_err());
        for (effect, needed) in needs {
            match (server.check_effects(only(effect)), needed.iter().find(|at| !on[**at])) {
                (Ok(()), None) => {}
                (Err(error), Some(off)) => assert!(error.message.contains(&format!("{}=false", names[*off]))),
                (decision, _) => panic!("{effect} with {on:?}: {decision:?}"),
            }
        }
    }
}

/// SET-9
#[test]
fn refusals_have_the_words_that_callers_match_on() {
    let denied = DenyList::parse(vec!["SAPWrite".into()], &[("SAPWrite", "delete")]).unwrap();
    let cases = [
        (profile("viewer").check_effects(Effects::WRITE), "Insufficient scope: 'write' required"),
        (profile("viewer-data").check_effects(only(Effect::Sql)), "Insufficient scope: 'sql' required"),
        (
            Authority::new(profile("developer")).check_placement(&in_package("ZFIN")),
            "Operations on package 'ZFIN' are blocked",
        ),
        (denied.check("SAPWrite", "delete"), "denied by server policy (SAP_DENY_ACTIONS)"),
    ];
    for (decision, words) in cases {
        let error = decision.unwrap_err();
        assert!(error.is(code::POLICY_DENIED) && error.message.contains(words) && error.hint.is_some(), "{error:?}");
    }
}

/// SET-10
#[test]
fn profiles_are_fixed_and_intersect_with_the_ceiling() {
    let cases = [
        ("viewer", "read test", ""),
        ("viewer-data", "read data test", ""),
        ("viewer-sql", "read data sql test", ""),
        ("developer", "read test execute write transport git system", "$TMP"),
        ("developer-data", "read data test execute write transport git system", "$TMP"),
        ("developer-sql", "read data sql test execute write transport git system", "$TMP"),
        ("admin", "read data sql test execute write transport git system", "$TMP ZFIN ZFIN_TAX /ACME/CORE"),
    ];
    let writable = |server: &str, name: &str| {
        let packages = PackageAllowlist::parse([server]).unwrap();
        let server = Layer::server(switches([true; 5]), packages, TransportAllowlist::default());
        let authority = Authority::new(server).narrowed([profile(name)]);
        let admitted = PACKAGES.into_iter().filter(|it| approve(&authority, creation([package_ref(it)]), it).is_ok());
        admitted.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(PROFILES.len(), cases.len());
    for (name, effects, packages) in cases {
        assert_eq!((&*allowed_effects(&profile(name)), &*writable("*", name)), (effects, packages), "{name}");
    }
    assert_eq!(writable("Z*", "developer"), "");
    assert_eq!(writable("Z*", "admin"), "ZFIN ZFIN_TAX");
}

/// SET-13
#[test]
fn a_target_that_was_not_placed_is_denied() {
    for request in changes("$TMP") {
        let classified = classify(request, Sender::Host).unwrap();
        assert!(Authority::new(open_server()).approve(classified, &HashMap::new()).is_err());
    }
}

/// Invariant 4
#[test]
fn a_body_whose_targets_are_unclear_is_refused() {
    let class = "/sap/bc/adt/oo/classes/zcl_a";
    let cases = [
        creation([]),
        creation([package_ref("$TMP"), package_ref("ZFIN")]),
        creation([package_ref("$TMP").with_attribute(ns::CORE, "uri", "/sap/bc/adt/packages/zfin")]),
        creation([package_ref("$TMP").with_children([package_ref("ZFIN")])]),
        activation([]),
        activation([reference(class).with_children([reference(class)])]),
        activation([reference(class), package_ref("ZFIN")]),
        activation([reference("/sap/bc/adt/packages/zfin")]),
        activation([reference(&format!("{class}/../zcl_b"))]),
        activation([reference(&format!("{class}?context={class}&context={class}"))]),
    ];
    for request in cases {
        assert!(classify(request.clone(), Sender::Host).is_err(), "{}", String::from_utf8_lossy(&request.body));
    }
}

/// A layer, with what it should allow worked out apart from the gate.
#[derive(Clone, Debug)]
struct Bound {
    layer: Layer,
    writes: bool,
    packages: Vec<&'static str>,
    transports: Vec<&'static str>,
}

fn bound() -> impl Strategy<Value = Bound> {
    let lists = (subsequence(&PACKAGES, 2..=4), subsequence(&TRANSPORTS, 1..=2));
    let powers = (any::<[bool; 5]>(), subsequence(&SCOPES, 0..=7), subsequence(&Effect::ALL, 4..=9));
    (0..4, lists, powers).prop_map(|(kind, (packages, transports), (on, scopes, effects))| {
        let allowlist = PackageAllowlist::parse(&packages).unwrap();
        let (all_packages, all_transports) = (PACKAGES.to_vec(), TRANSPORTS.to_vec());
        match kind {
            0 => {
                let layer = Layer::server(switches(on), allowlist, TransportAllowlist::parse(&transports).unwrap());
                Bound { layer, writes: on[0], packages, transports }
            }
            1 => {
                let writes = scopes.contains(&Scope::Write) || scopes.contains(&Scope::Admin);
                Bound { layer: Layer::caller(Scopes(scopes), allowlist), writes, packages, transports: all_transports }
            }
            _ => {
                let writes = effects.contains(&Effect::Write);
                let layer = if kind == 2 { Layer::grant } else { Layer::action }("a", effects.into_iter().collect());
                Bound { layer, writes, packages: all_packages, transports: all_transports }
            }
        }
    })
}

fn authority(bounds: &[Bound]) -> Authority {
    Authority::new(open_server()).narrowed(bounds.iter().map(|bound| bound.layer.clone()))
}

/// A request on or near a listed route.
fn request() -> impl Strategy<Value = Request> {
    let paths = [
        "discovery",
        "activation",
        "oo/classes",
        "oo/classes/zcl_a",
        "OO/CLASSES/ZCL_A",
        "oo/classes/zcl_a/source/main",
        "oo/classes/zcl_a/includes",
        "functions/groups/zg/fmodules/z_f",
        "cts/transportchecks",
    ];
    let queries: [&[(&str, &str)]; 7] = [
        &[],
        &[("version", "active")],
        &[("_action", "LOCK"), ("accessMode", "MODIFY")],
        &[("_ACTION", "UNLOCK"), ("lockHandle", "1")],
        &[("_action", "UNLOCK"), ("_action", "LOCK")],
        &[("lockHandle", "1")],
        &[("method", "activate")],
    ];
    let bodies: Vec<_> = changes("$TMP").map(|request| request.body).into();
    let methods = ["GET", "POST", "PUT", "DELETE", "post", "PATCH"];
    let near = (select(methods.to_vec()), select(paths.to_vec()), select(queries.to_vec()), select(bodies)).prop_map(
        |(method, path, query, body)| {
            let bare = Request { body, ..Request::new(method, AdtPath::new(path)) };
            query.iter().fold(bare, |request, (key, value)| request.query(key, value))
        },
    );
    prop_oneof![9 => near, 1 => select(changes("$TMP").to_vec())]
}

/// What SAP would do with it, judged apart from the route table.
fn only_asks(request: &Request) -> bool {
    let is_question = request.method == "GET" || request.path == AdtPath::new("cts/transportchecks");
    is_question && request.parameter("_action").is_none()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// SET-6, SET-14, invariant 2
    #[test]
    fn a_change_is_approved_exactly_within_every_layer(
        bounds in prop::collection::vec(bound(), 0..4),
        way in 0..6_usize,
        package in select(&PACKAGES),
        transport in prop::option::of(select(&TRANSPORTS)),
    ) {
        let transport = transport.filter(|_| way < 4);
        let request = changes(package)[way].clone().optional_query("CORRNR", transport.map(str::to_lowercase));
        let is_within = |it: &Bound| {
            it.writes && it.packages.contains(&package) && transport.is_none_or(|id| it.transports.contains(&id))
        };
        prop_assert_eq!(approve(&authority(&bounds), request, package).is_ok(), bounds.iter().all(is_within));
    }

    /// Invariant 2
    #[test]
    fn a_further_layer_never_widens(
        bounds in prop::collection::vec(bound(), 1..4),
        request in request(),
        package in select(&PACKAGES),
    ) {
        let (wider, narrower) = (authority(&bounds[..bounds.len() - 1]), authority(&bounds));
        let approves = |authority| approve(authority, request.clone(), package).is_ok();
        prop_assert!(!approves(&narrower) || approves(&wider));
        for effects in Effect::ALL.map(only) {
            prop_assert!(narrower.check_effects(effects).is_err() || wider.check_effects(effects).is_ok());
        }
    }

    /// Invariant 3
    #[test]
    fn a_request_of_a_plugin_is_never_a_mutation(request in request()) {
        if let Ok(classified) = classify(request.clone(), Sender::Plugin) {
            prop_assert!(only_asks(&request));
            prop_assert_eq!(classified.effects(), Effects::READ);
        }
    }

    /// Invariant 7
    #[test]
    fn a_dry_run_approves_no_mutation(request in request()) {
        let approved = approve(&Authority::new(open_server()).for_dry_run(), request.clone(), "$TMP");
        let only_unlocks = request.parameter("_action") == Some("UNLOCK") && request.parameter("lockHandle").is_some();
        prop_assert!(approved.is_err() || only_asks(&request) || only_unlocks);
    }

    /// Invariant 4
    #[test]
    fn every_reference_in_a_body_is_a_target(
        names in prop::collection::vec(prop::array::uniform3("(/[A-Z]{2}/)?Z[A-Z_]{1,6}"), 1..5),
        fragment in select(&["", "#start=1,0", "#type=CLAS%2FOSU"]),
    ) {
        let program = |name: String| ObjectRef::new("PROG", &name, None).unwrap();
        let objects: Vec<_> = names.into_iter().map(|names| names.map(program)).collect();
        let references = objects.iter().map(|[own, context, parent]| {
            let context = adtbox_adt::percent_encode(&context.path().to_string()).to_string();
            reference(&format!("{}/source/main?context={context}{fragment}", own.path()))
                .with_attribute(ns::CORE, "parentUri", &parent.path().to_string())
        });
        let classified = classify(activation(references), Sender::Host).unwrap();
        let expected: Vec<_> = objects.into_iter().flatten().map(Target::Object).collect();
        prop_assert_eq!(classified.targets(), expected);
    }

    /// Invariant 3
    #[test]
    fn an_ambiguous_path_is_refused(
        odd in select(ODD_SEGMENTS),
        at in 0..8_usize,
        replaces in any::<bool>(),
    ) {
        let mut segments = AdtPath::new("oo/classes/zcl_a/source/main").into_segments();
        segments.splice(at..at + usize::from(replaces), [odd.to_owned()]);
        for sender in [Sender::Plugin, Sender::Host] {
            prop_assert!(classify(Request::get(AdtPath::from_segments(segments.clone())), sender).is_err());
        }
    }
}
