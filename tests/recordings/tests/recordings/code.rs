//! Syntax checks.

use adtbox_adt::ObjectRef;
use adtbox_adt::reply::Severity::{Error, Warning};
use adtbox_adt::reply::code::SyntaxCheck;

use crate::{folder, xml};

#[test]
#[cfg_attr(not(recordings), ignore = "ADTBOX_RECORDINGS is not set")]
fn every_syntax_recording_gives_its_messages_and_says_whether_it_ran() {
    let missing = Some("Resource CLASS ZMCP_BLD_NOPE_CLS99 does not exist.");
    let unknown_type = (Error, 15, 24, r#"Type "STRONG_BUT_NOT_A_REAL_TYPE" is unknown."#);
    let of_table =
        vec![(Error, 1, 0, "First"), (Error, 2, 0, "Second"), (Warning, 3, 0, "Third"), (Warning, 4, 0, "Fourth")];
    let table = [
        ("clean", "CLAS", "ZBP_MCP_SHR_I_ROOT", vec![], None),
        ("error", "CLAS", "ZMCP_BLD_ANSCH01", vec![unknown_type], None),
        ("not-processed", "CLAS", "ZMCP_BLD_NOPE_CLS99", vec![], missing),
        ("two-reporters", "TABL", "ZEXAMPLE", of_table, None),
    ];
    assert_eq!(folder().join("syntax").read_dir().unwrap().count(), table.len());
    for (file, kind, name, messages, gap) in table {
        let (object, reply) = (ObjectRef::new(kind, name, None).unwrap(), xml(&format!("syntax/{file}")));
        let check = SyntaxCheck::parse(&object, reply.clone()).unwrap();
        let found = check.messages.iter().map(|it| (it.severity, it.position.line, it.position.column, &*it.text));
        assert_eq!((found.collect::<Vec<_>>(), check.gap.as_deref()), (messages, gap), "{file}");

        for length in 0..reply.body.trim_ascii_end().len() {
            let mut cut = reply.clone();
            cut.body.truncate(length);
            assert!(SyntaxCheck::parse(&object, cut).is_err(), "{file} cut to {length}");
        }
    }
}
