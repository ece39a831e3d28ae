//! ABAP Unit. A run passes only if what SAP reports matches what the source declares.

mod audit;
pub mod ci;
mod cobertura;
pub mod command;
mod coverage;
mod declarations;
mod evidence;
mod junit;
mod legacy;
mod runner;
mod snapshot;
mod text;

use adtbox_sdk::reply::unit::Subject;
use adtbox_sdk::{Error, ObjectRef, Output, Result, action, arguments, short_type};

use runner::Protocol;

#[arguments]
pub struct UnitArguments {
    #[arg(rename = "type")]
    kind: String,
    name: String,
    #[arg(default = false)]
    coverage: bool,
    #[arg(default = false)]
    include_subpackages: bool,
    #[arg(default = "legacy")]
    result_format: ResultFormat,
    #[arg(default = 300, min = 1, max = 3600)]
    timeout_seconds: u32,
}

#[arguments]
#[derive(Clone, Copy, PartialEq)]
enum ResultFormat {
    Legacy,
    Structured,
    Junit,
}

/// run the harmless ABAP Unit tests of a CLAS, PROG, FUGR or DEVC.
#[action(effects(test), idempotent)]
pub fn unittest(arguments: UnitArguments) -> Result<Output> {
    let subject = subject(&arguments.kind, &arguments.name, arguments.include_subpackages)?;
    crate::waiting::limit_time(arguments.timeout_seconds);
    let wants_junit = arguments.result_format == ResultFormat::Junit;
    let run = runner::run(&subject, Protocol::choose(wants_junit, arguments.coverage))?;
    match arguments.result_format {
        ResultFormat::Legacy => legacy::output(&run.evidence),
        ResultFormat::Structured => Output::json(&run.evidence),
        ResultFormat::Junit => Output::json(&junit::JunitResult::of(&run)),
    }
}

fn subject(kind: &str, name: &str, with_subpackages: bool) -> Result<Subject> {
    match &*short_type(kind) {
        "DEVC" => Ok(Subject::Package { name: ObjectRef::checked_name(name)?, with_subpackages }),
        "CLAS" | "PROG" | "FUGR" if with_subpackages => {
            Err(Error::invalid_argument("only a package has subpackages").with_hint("use the type DEVC"))
        }
        "CLAS" | "PROG" | "FUGR" => Ok(Subject::Object(ObjectRef::new(kind, name, None)?)),
        _ => Err(Error::invalid_argument(format!("ABAP Unit cannot run an object of type `{kind:.40}`"))
            .with_hint("use CLAS, PROG, FUGR or DEVC")),
    }
}
