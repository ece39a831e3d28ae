mod abapgit;
mod baseline;
mod formats;
mod markup;

use adtbox_report::{Finding, Position, Report, Severity};

fn finding(line: u32, message: &str, source_line: &str) -> Finding {
    Finding {
        object: Some("CLAS /ACME/CL_ORDER".into()),
        file: Some("src/#acme#cl_order.clas.abap".into()),
        start: Some(Position::line(line)),
        source_line: Some(source_line.into()),
        ..Finding::new("rule", Severity::Error, message)
    }
}

fn report(findings: impl Into<Vec<Finding>>) -> Report {
    Report::new("ATC", findings.into(), Some(Severity::Error))
}
