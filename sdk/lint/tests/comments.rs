//! The rules about comments, ABAP Doc and pragmas.

mod support;

use support::rule;

#[test]
fn pseudo_comments_may_end_a_line() {
    let source = "WRITE a. \"#EC NEEDED\nWRITE b. \" why\n  \" why";
    rule("check_comments").finds(&[(source, &[2])]).options("{ allowEndOfLine: true }").finds(&[(source, &[])]);
}

#[test]
fn commented_code_is_told_from_prose() {
    rule("commented_code")
        .finds(&[("* Writes the sum of all orders.\n\n* WRITE:\n*   a.\nWRITE b. \" WRITE c.", &[3])])
        .fixes(&[
            ("* WRITE a.\n  \" WRITE b.\nWRITE c.\n", "WRITE c.\n"),
            ("* WRITE a.\n* Keep this for later.\n", "* WRITE a.\n* Keep this for later.\n"),
        ]);
    let include = "* INCLUDE lzaf01.";
    rule("commented_code").finds(&[(include, &[1])]).file("za.fugr.saplza.abap").finds(&[(include, &[])]);
}

#[test]
fn a_pragma_ends_its_statement() {
    rule("pragma_style")
        .finds(&[("DATA ##NEEDED a.\nDATA b. ##NEEDED\nDATA: c ##NEEDED ##NO_TEXT, d.", &[1, 2])])
        .options("{ style: 'lower' }")
        .fixes(&[("DATA a ##NEEDED.", "DATA a ##needed.")]);
}

#[test]
fn abapdoc_is_asked_of_public_methods() {
    let class = "CLASS zcl_a DEFINITION PUBLIC.\n PUBLIC SECTION.\n  METHODS a.\n  METHODS:\n   \"! Text\n   b,\n   \"!\n   c,\n   d REDEFINITION.\n PRIVATE SECTION.\n  METHODS e.\nENDCLASS.";
    rule("abapdoc").finds(&[(class, &[])]).file("zcl_a.clas.abap").finds(&[(class, &[3, 8])]);
    rule("abapdoc").options("{ checkLocal: true, classDefinition: true }").finds(&[(class, &[1, 3, 8])]);
}

#[test]
fn abapdoc_stands_directly_before_a_declaration() {
    let interface = "INTERFACE a.\n\"! Fine\nMETHODS b.\n\"! Apart\n\nMETHODS c\n\"! Inside\nIMPORTING d TYPE i.\n\"! Last\nENDINTERFACE.";
    rule("wrong_abapdoc_position").finds(&[(interface, &[4, 7, 9])]);
    rule("abapdoc_html_tag").finds(&[("\"! <p class=\"shorttext\">a < b</p><br/>\n\"! <line>\n\" <b>", &[2])]);
    rule("abapdoc_leading_at").finds(&[("\"! @parameter a | a@b\n\"!@see b", &[2])]);
}

#[test]
fn check_comments_keeps_the_last_issues() {
    rule("check_comments").options("{ maxIssuesPerFile: 2 }").finds(&[(&"WRITE a. \" why\n".repeat(3), &[2, 3])]);
}
