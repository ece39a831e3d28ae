use std::collections::BTreeSet;
use std::fs;

use adtbox_abap::{Options, StatementKind, Token, parse};

use crate::{PROGRAM, samples};

#[test]
fn each_sample_has_its_kind_in_any_letter_case() {
    let mut wrong = Vec::new();
    for (kind, sample) in samples() {
        for source in [sample.to_owned(), sample.to_lowercase(), sample.to_uppercase()] {
            let file = parse(&source, &Options::default());
            if file.statements().any(|statement| format!("{:?}", statement.kind()) != kind) {
                wrong.push(format!("{source} is no {kind}: {:?}", file.statement(0)));
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_statement_of_the_grammar_has_a_sample() {
    let sampled: BTreeSet<_> = samples().map(|(kind, _)| kind).collect();
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/grammar")).unwrap().map(|file| file.unwrap().path());
    let grammar: String =
        files.filter(|path| !path.ends_with("README.md")).map(|path| fs::read_to_string(path).unwrap()).collect();
    let kinds = grammar.lines().filter_map(|line| line.split(' ').next()?.strip_suffix(':'));
    let mut kinds: BTreeSet<_> = kinds.filter(|kind| *kind != "cds").collect();
    kinds.extend(["SelectLoop", "WithLoop"]);
    assert_eq!(kinds.symmetric_difference(&sampled).collect::<Vec<_>>(), [] as [&&str; 0]);
}

#[test]
fn trees_name_the_parts() {
    for (source, tree) in [
        (
            "a-b = -1 + c+2(3).",
            "Move(Target(FieldChain(Field(a) - Component(b))) Operator(=) \
             Source(Constant(- 1) Operator(+) FieldChain(Field(c) Offset(+ 2) Length(( 3 )))))",
        ),
        (
            "zcl_a=>m( n = 1 ).",
            "Call(MethodCallChain(ClassName(zcl_a) => \
             MethodCall(MethodName(m) Arguments(( Argument(ParameterName(n) = Source(Constant(1))) )))))",
        ),
        (
            "CHECK NOT ( 1 = 2 ).",
            "Check(CHECK Condition(SubCondition(NOT ( \
             Condition(Comparison(Source(Constant(1)) CompareOperator(=) Source(Constant(2)))) ))))",
        ),
        (
            "PERFORM f USING 1 CHANGING b.",
            "Perform(PERFORM FormName(f) Using(USING Source(Constant(1))) \
             Changing(CHANGING Target(FieldChain(Field(b)))))",
        ),
        ("MESSAGE e001(zz).", "Message(MESSAGE e001 ( MessageClass(zz) ))"),
        ("MESSAGE error.", "Message(MESSAGE Source(FieldChain(Field(error))))"),
        (
            "DELETE FROM t WHERE a = @b.",
            "DeleteDatabase(DELETE FROM DatabaseTable(t) SqlWhere(WHERE SqlCondition(\
             SqlComparison(SqlColumn(a) CompareOperator(=) SqlSource(@ Source(FieldChain(Field(b))))))))",
        ),
    ] {
        assert_eq!(format!("{:?}", parse(source, &Options::default()).statement(0).unwrap()), tree);
    }
}

#[test]
fn a_word_is_a_keyword_only_where_the_grammar_wants_one() {
    for (source, keywords) in [
        ("data data type table of table-key with key key.", "data type table of with key"),
        ("read table table into into with key index = value-from.", "read table into with key"),
        ("move = new line( type = lines( of ) ).", "new"),
        ("select-options for for to.", "select options for"),
        ("clear: clear, end.", "clear clear"),
    ] {
        let file = parse(source, &Options::default());
        let tokens = file.statements().flat_map(|statement| statement.tokens());
        let found: Vec<_> = tokens.filter(|token| Token::is_keyword(token)).map(|token| token.text).collect();
        assert_eq!(found.join(" "), keywords);
    }
}

#[test]
fn macros_native_code_and_enumerations_have_kinds_of_their_own() {
    let file = parse(PROGRAM, &Options::default());
    let lines = |kind| {
        let statements = file.statements().filter(|statement| statement.kind() == kind);
        statements.map(|statement| statement.last().start.line).collect::<Vec<_>>()
    };
    assert_eq!(file.errors(), []);
    assert_eq!(lines(StatementKind::MacroContent), [4]);
    assert_eq!(lines(StatementKind::MacroCall), [30]);
    assert_eq!(lines(StatementKind::NativeSql), [35, 41]);
    assert_eq!(lines(StatementKind::TypeEnum), [15]);
    assert_eq!(lines(StatementKind::Comment), [2, 27]);
}
