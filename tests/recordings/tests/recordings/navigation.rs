//! Where-used lists.

use adtbox_adt::reply::navigation::Usage;

use crate::xml;

/// SAPNavigate references, SAPContext usages and impact
#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn where_used_lists_give_every_row_of_their_tree() {
    let rows = |name| Usage::parse_all(xml(&format!("whereused/{name}")));
    let class = rows("class-btp").unwrap();
    let count = |kind| class.iter().filter(|row| row.has_type(kind)).count();
    assert_eq!((class.len(), count("CLAS"), count("fugr"), count("FUGR/I"), count("DEVC")), (531, 186, 2, 1, 141));
    let graded: Vec<_> = class.iter().filter_map(|row| row.usage_information.as_ref()).collect();
    assert_eq!((graded.len(), graded.iter().filter(|it| it.productive).count()), (203, 6));
    assert!(graded.iter().all(|it| it.direct));
    let include = &class[1];
    assert_eq!((&*include.name, &*include.package_name), ("LSZA0T99", "SZAD"));
    assert_eq!(include.parent_uri.as_deref(), Some("/sap/bc/adt/functions/groups/sza0"));

    let view = rows("cds").unwrap();
    let summary: Vec<_> = view.iter().map(|row| (&*row.kind, &*row.name, row.is_result)).collect();
    assert_eq!(
        summary,
        [
            ("DCLS/DL", "I_ABAPPACKAGE", Some(false)),
            ("SKTD/TYP", "I_ABAPPACKAGE", Some(true)),
            ("DEVC/K", "BASIS", Some(false)),
            ("DEVC/K", "SCTS_CAT", Some(false)),
        ]
    );
    assert_eq!(rows("none").unwrap(), []);
    assert!(rows("scope-btp").is_err(), "a scope is no empty list");
}
