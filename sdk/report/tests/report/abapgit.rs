use adtbox_report::{AbapGitFile, Checkout};

#[test]
fn uris_map_to_the_files_that_abapgit_writes() {
    for (uri, name, same_lines) in [
        ("oo/classes/zcl_a/source/main#start=3,0", "zcl_a.clas.abap", true),
        ("oo/classes/ZCL_A/includes/testclasses?version=active", "zcl_a.clas.testclasses.abap", true),
        ("oo/classes/zcl_a/includes/definitions", "zcl_a.clas.locals_def.abap", true),
        ("oo/classes/%2facme%2fcl_a/includes/implementations", "#acme#cl_a.clas.locals_imp.abap", true),
        ("oo/interfaces/zif_a/source/main", "zif_a.intf.abap", true),
        ("programs/includes/ztop/source/main", "ztop.prog.abap", true),
        ("functions/groups/zfg/source/main", "zfg.fugr.saplzfg.abap", true),
        ("functions/groups/%2Facme%2Ffg", "#acme#fg.fugr.#acme#saplfg.abap", true),
        ("functions/groups/zfg/includes/lzfgtop/source/main", "zfg.fugr.lzfgtop.abap", true),
        ("functions/groups/zfg/fmodules/z_round/source/main", "zfg.fugr.z_round.abap", false),
        ("ddic/ddl/sources/zi_a/source/main", "zi_a.ddls.asddls", true),
        ("bo/behaviordefinitions/zi_a", "zi_a.bdef.asbdef", true),
        ("ddic/structures/zs_a/source/main", "zs_a.tabl.xml", false),
    ] {
        let file = AbapGitFile::of_uri(&format!("/sap/bc/adt/{uri}"));
        assert_eq!(file, Some(AbapGitFile { name: name.into(), same_lines }), "{uri}");
    }
    assert_eq!(AbapGitFile::of_uri("/sap/bc/adt/oo/classes/zcl_a/includes/unheard"), None);
    assert_eq!(AbapGitFile::metadata("MSAG/N", "/ACME/M").name, "#acme#m.msag.xml");
}

#[test]
fn a_checkout_gives_real_paths_in_any_case_and_prefers_the_shorter() {
    let checkout = Checkout::new(["vendor/lib/src/za.dtel.xml", r".\src\ZA.DTEL.xml"].map(String::from));
    assert_eq!(checkout.path_of(&AbapGitFile::metadata("DTEL", "ZA")), "src/ZA.DTEL.xml");
    assert_eq!(checkout.path_of(&AbapGitFile::metadata("DTEL", "ZB")), "zb.dtel.xml");
}
