//! Rules about statements, control flow, naming, SQL, size and unused things.

mod booleans;
mod branches;
mod calls;
mod classes;
mod conditions;
mod database;
mod declarations;
mod edits;
mod exits;
mod expressions;
mod functions;
mod identifiers;
mod naming;
mod obsolete;
mod risky;
mod signatures;
mod size;
mod sql;
mod subrc;
mod symbols;
mod unused;
mod usage;
mod walk;

use crate::Rule;

pub(super) static RULES: &[Rule] = &[
    booleans::PREFER_XSDBOOL,
    booleans::USE_BOOL_EXPRESSION,
    booleans::USE_LINE_EXISTS,
    branches::WHEN_OTHERS_LAST,
    branches::SHORT_CASE,
    branches::TRY_WITHOUT_CATCH,
    branches::EMPTY_STRUCTURE,
    branches::EMPTY_EVENT,
    branches::IF_IN_IF,
    branches::IDENTICAL_CONTENTS,
    calls::FUNCTIONAL_WRITING,
    calls::EXPORTING,
    calls::OMIT_RECEIVING,
    calls::USE_NEW,
    calls::PREFER_RAISE_EXCEPTION_NEW,
    calls::STATIC_CALL_VIA_INSTANCE,
    calls::PREFIX_IS_CURRENT_CLASS,
    classes::CONSTRUCTOR_VISIBILITY_PUBLIC,
    classes::NO_PUBLIC_ATTRIBUTES,
    classes::NO_ALIASES,
    classes::METHOD_IMPLEMENTED_TWICE,
    classes::IMPLEMENT_METHODS,
    classes::CHECK_ABSTRACT,
    classes::LOCAL_TESTCLASS_CONSISTENCY,
    conditions::IDENTICAL_CONDITIONS,
    conditions::PREFER_IS_NOT,
    conditions::PREFERRED_COMPARE_OPERATOR,
    conditions::MANY_PARENTHESES,
    conditions::NO_YODA_CONDITIONS,
    database::SELECT_ADD_ORDER_BY,
    database::SELECT_PERFORMANCE,
    database::DB_OPERATION_IN_LOOP,
    database::UNSECURE_FAE,
    database::MODIFY_ONLY_OWN_DB_TABLES,
    declarations::DEFINITIONS_TOP,
    declarations::NO_INLINE_IN_OPTIONAL_BRANCHES,
    declarations::FULLY_TYPE_CONSTANTS,
    declarations::FULLY_TYPE_ITABS,
    declarations::TABLES_DECLARED_LOCALLY,
    declarations::BEGIN_SINGLE_INCLUDE,
    declarations::FORM_TABLES_OBSOLETE,
    declarations::TYPE_FORM_PARAMETERS,
    declarations::IDENTICAL_FORM_NAMES,
    exits::UNREACHABLE_CODE,
    exits::EXIT_OR_CHECK,
    exits::UNNECESSARY_RETURN,
    exits::CATCH_AND_RAISE,
    expressions::PREFER_CORRESPONDING,
    expressions::IDENTICAL_MOVE,
    expressions::INVALID_TABLE_INDEX,
    expressions::OMIT_PRECEDING_ZEROS,
    expressions::REDUCE_STRING_TEMPLATES,
    expressions::PREFER_STRING_TEMPLATE,
    functions::RFC_ERROR_HANDLING,
    functions::CLASSIC_EXCEPTIONS_OVERLAP,
    functions::NO_EXTERNAL_FORM_CALLS,
    functions::CALL_TRANSACTION_AUTHORITY_CHECK,
    functions::FUNCTION_MODULE_RECOMMENDATIONS,
    identifiers::FORBIDDEN_IDENTIFIER,
    identifiers::NO_PREFIXES,
    naming::CLASS_ATTRIBUTE_NAMES,
    naming::LOCAL_VARIABLE_NAMES,
    naming::METHOD_PARAMETER_NAMES,
    naming::LOCAL_CLASS_NAMING,
    naming::TYPES_NAMING,
    naming::MACRO_NAMING,
    naming::SELECTION_SCREEN_NAMING,
    obsolete::OBSOLETE_STATEMENT,
    risky::AVOID_USE,
    risky::DANGEROUS_STATEMENT,
    risky::NO_MACROS,
    risky::SY_MODIFICATION,
    risky::FORBIDDEN_PSEUDO_AND_PRAGMA,
    signatures::PREFER_RETURNING_TO_EXPORTING,
    signatures::MIX_RETURNING,
    signatures::USE_CLASS_BASED_EXCEPTIONS,
    signatures::METHOD_OVERWRITES_BUILTIN,
    size::METHOD_LENGTH,
    size::REDUCE_PROCEDURAL_CODE,
    size::CYCLOMATIC_COMPLEXITY,
    size::NESTING,
    sql::AMBIGUOUS_STATEMENT,
    sql::SQL_ESCAPE_HOST_VARIABLES,
    sql::STRICT_SQL,
    subrc::CHECK_SUBRC,
    subrc::UNNECESSARY_PRAGMA,
    unused::UNUSED_VARIABLES,
    unused::UNUSED_TYPES,
    unused::UNUSED_METHODS,
];
