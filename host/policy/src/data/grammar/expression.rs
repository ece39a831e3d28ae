//! Conditions and values. Precedence does not change what is read, so one rule serves for both.

use super::{Parsed, Parser};
use crate::data::statement::Kind;

const OPERATORS: &[&str] = &[
    "AND",
    "OR",
    "=",
    "<>",
    "!=",
    "<",
    "<=",
    ">",
    ">=",
    "EQ",
    "NE",
    "LT",
    "LE",
    "GT",
    "GE",
    "+",
    "-",
    "*",
    "/",
    "&&",
    "BETWEEN",
    "NOT BETWEEN",
    "LIKE",
    "NOT LIKE",
    "ESCAPE",
];
const TESTS: &[&str] = &["IS NULL", "IS NOT NULL", "IS INITIAL", "IS NOT INITIAL"];
/// Those that read only their arguments. A CDS scalar function or a currency conversion reads tables of its own.
const FUNCTIONS: &str = "COUNT SUM AVG MIN MAX MEDIAN PRODUCT STDDEV VAR CORR CORR_SPEARMAN STRING_AGG GROUPING \
    ALLOW_PRECISION_LOSS ROW_NUMBER RANK DENSE_RANK NTILE LEAD LAG FIRST_VALUE LAST_VALUE \
    ABS CEIL FLOOR DIV DIVISION MOD ROUND COALESCE CAST UUID BINTOHEX HEXTOBIN TO_CLOB TO_BLOB \
    CONCAT CONCAT_WITH_SPACE INITCAP INSTR LEFT RIGHT LENGTH LOCATE LOWER UPPER LPAD RPAD LTRIM RTRIM REPLACE SUBSTRING \
    LIKE_REGEXPR LOCATE_REGEXPR LOCATE_REGEXPR_AFTER OCCURRENCES_REGEXPR REPLACE_REGEXPR SUBSTRING_REGEXPR \
    DATS_IS_VALID DATS_DAYS_BETWEEN DATS_ADD_DAYS DATS_ADD_MONTHS DATN_DAYS_BETWEEN DATN_ADD_DAYS DATN_ADD_MONTHS \
    DATS_TO_DATN DATS_FROM_DATN TIMS_IS_VALID TIMS_TO_TIMN TIMS_FROM_TIMN IS_VALID DAYS_BETWEEN ADD_DAYS ADD_MONTHS \
    EXTRACT_YEAR EXTRACT_MONTH EXTRACT_DAY EXTRACT_HOUR EXTRACT_MINUTE EXTRACT_SECOND DAYNAME MONTHNAME WEEKDAY \
    TSTMP_IS_VALID TSTMP_CURRENT_UTCTIMESTAMP TSTMP_SECONDS_BETWEEN TSTMP_ADD_SECONDS TSTMP_TO_DATS TSTMP_TO_TIMS \
    TSTMP_TO_DST DATS_TIMS_TO_TSTMP UTCL_CURRENT UTCL_ADD_SECONDS UTCL_SECONDS_BETWEEN TSTMPL_TO_UTCL TSTMPL_FROM_UTCL";
const FRAME_WORDS: &[&str] = &["ROWS BETWEEN", "UNBOUNDED", "PRECEDING", "FOLLOWING", "CURRENT ROW", "AND"];

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Parsed {
        self.operand()?;
        loop {
            if self.take_any(&["IN", "NOT IN"]) {
                self.bracketed(
                    |parser| if parser.is_at("SELECT") { parser.query() } else { parser.list(Self::operand) },
                )?;
            } else if self.take_any(OPERATORS) {
                self.operand()?;
            } else if !self.take_any(TESTS) {
                return Ok(());
            }
        }
    }

    fn operand(&mut self) -> Parsed {
        while self.take_any(&["NOT", "-", "+"]) {}
        if self.take_any(&["EXISTS (", "ALL (", "ANY (", "SOME ("]) || self.is_at("( SELECT") && self.take("(") {
            self.nested(Self::query)?;
            self.expect(")")
        } else if self.is_at("(") {
            self.refuse_dynamic()?;
            self.bracketed(|parser| parser.list(Self::expression))
        } else if self.take("CASE") {
            self.nested(Self::case)
        } else if self.is_at_call(FUNCTIONS) {
            self.at += 1;
            self.bracketed(Self::arguments)?;
            self.clause("OVER", |parser| parser.bracketed(Self::window))
        } else if self.token(|token| token.kind == Kind::Literal).is_ok() {
            Ok(())
        } else {
            self.name()?;
            // A typed literal, such as dats`20250101`.
            _ = self.token(|token| token.text.starts_with('`') && !token.spaced);
            Ok(())
        }
    }

    fn case(&mut self) -> Parsed {
        if !self.is_at("WHEN") {
            self.expression()?;
        }
        while self.take("WHEN") {
            self.expression()?;
            self.expect("THEN")?;
            self.expression()?;
        }
        self.clause("ELSE", Self::expression)?;
        self.expect("END")
    }

    fn arguments(&mut self) -> Parsed {
        if self.take("*") || self.is_at(")") {
            return Ok(());
        }
        _ = self.take("DISTINCT");
        self.list(Self::expression)?;
        self.clause("ORDER BY", |parser| parser.list(Self::sort_key))?;
        self.clause("AS", Self::data_type)
    }

    fn data_type(&mut self) -> Parsed {
        self.name()?;
        if self.is_at("(") { self.bracketed(|parser| parser.list(Self::number)) } else { Ok(()) }
    }

    fn window(&mut self) -> Parsed {
        self.clause("PARTITION BY", |parser| parser.list(Self::expression))?;
        self.clause("ORDER BY", |parser| parser.list(Self::sort_key))?;
        while self.take_any(FRAME_WORDS) || self.number().is_ok() {}
        Ok(())
    }

    fn number(&mut self) -> Parsed {
        self.token(|token| token.text.bytes().all(|byte| byte.is_ascii_digit())).map(drop)
    }
}
