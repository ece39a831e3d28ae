//! Rules about code that does not compile, or does only by luck, and about chains.

mod cds;
mod chains;
mod declarations;
mod lenient;
mod objects;
mod parser;

pub(crate) use self::parser::is_about_nesting;
use crate::Rule;

pub(super) static RULES: &[Rule] = &[
    parser::PARSER_ERROR,
    parser::STRUCTURE,
    lenient::INLINE_DATA_OLD_VERSIONS,
    lenient::PARSER_702_CHAINING,
    lenient::PARSER_BAD_EXCEPTIONS,
    lenient::PARSER_MISSING_SPACE,
    cds::CDS_PARSER_ERROR,
    cds::CDS_ASSOCIATION_NAME,
    cds::CDS_COMMENT_STYLE,
    cds::CDS_LEGACY_VIEW,
    chains::CHAIN_MAINLY_DECLARATIONS,
    chains::EMPTY_STATEMENT,
    chains::NO_CHAINED_ASSIGNMENT,
    chains::UNNECESSARY_CHAINING,
    declarations::BEGIN_END_NAMES,
    declarations::NAMES_NO_DASH,
    objects::CLOUD_TYPES,
    objects::GLOBAL_CLASS,
];
