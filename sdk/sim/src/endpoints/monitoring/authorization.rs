//! Data preview of the two tables of the authorization trace. It takes columns, `=`, `<>`, `IN` and `AND`.

use crate::Profile;
use crate::http::{Reply, TEXT, XML};
use crate::refusal::Refusal;
use crate::routes::{Call, Outcome};
use crate::xml::{Element, namespace};

/// A name, then the columns and each row with commas between their cells. Cells that a row leaves out are blank.
const TABLES: [(&str, &str, &[&str]); 2] = [
    (
        "SUAUTHVALTRC",
        "USERNAME,NAME,TYPE,OBJECT,RC,ABAPPROG,ABAPLINE,FIRSTCALL,\
         FIELD1,FIELD2,FIELD3,FIELD4,FIELD5,FIELD6,FIELD7,FIELD8,FIELD9,FIELD0",
        &[
            "DEVELOPER,SE38,TR,S_TCODE,0,SAPLSMTR_NAVIGATION,212,20250214091502,SE38",
            "COLLEAGUE,SE16,TR,S_TABU_NAM,12,SAPLSVIX,87,20250215102144,03,ZDEMO_ORDER",
            "COLLEAGUE,SE16,TR,S_TCODE,0,SAPLSMTR_NAVIGATION,212,20250215102139,SE16",
        ],
    ),
    (
        "TOBJ",
        "OBJCT,FIEL1,FIEL2,FIEL3,FIEL4,FIEL5,FIEL6,FIEL7,FIEL8,FIEL9,FIEL0",
        &["S_TABU_NAM,ACTVT,TABLE", "S_TCODE,TCD"],
    ),
];

pub fn select(call: &mut Call, _: &[&str]) -> Outcome {
    call.request.expect_content_type(&[TEXT])?;
    let limit = call.request.required("rowNumber")?.parse().map_err(|_| Refusal::ParameterInvalid("rowNumber"))?;
    let unknown = |what: &str| Refusal::Preview(format!("Cannot find '{what}'"));
    let sql = call.request.body.split_whitespace().collect::<Vec<_>>().join(" ");
    let parts = sql.strip_prefix("SELECT ").and_then(|rest| rest.split_once(" FROM "));
    let (asked, rest) = parts.ok_or_else(|| Refusal::Preview("Only SELECT statement is allowed".to_owned()))?;
    let (table, conditions) = rest.split_once(" WHERE ").unwrap_or((rest, ""));
    let found = TABLES.iter().find(|(name, ..)| *name == table && call.profile != Profile::Btp);
    let (_, columns, rows) = found.ok_or_else(|| unknown(table))?;
    let index_of = |name: &str| columns.split(',').position(|own| own == name).ok_or_else(|| unknown(name));
    let cell = |row: &'static str, index| row.split(',').nth(index).unwrap_or_default();

    let mut rows = rows.to_vec();
    for condition in conditions.split_terminator(" AND ") {
        let [name, operator @ ("=" | "<>" | "IN"), values] = condition.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            return Err(Refusal::Preview(format!("\"{condition}\" is not allowed here")));
        };
        let (index, values) = (index_of(name)?, values.split('\'').skip(1).step_by(2).collect::<Vec<_>>());
        rows.retain(|row| values.contains(&cell(row, index)) != (operator == "<>"));
    }
    rows.truncate(limit);
    let columns = asked.split(',').map(str::trim).map(|name| {
        let index = index_of(name)?;
        // Numbers have a trailing blank.
        let (kind, padding) = if matches!(name, "RC" | "ABAPLINE") { ("I", " ") } else { ("C", "") };
        let data = rows.iter().map(|row| Element::new("dataPreview:data").text(cell(row, index)).text(padding));
        Ok(Element::new("dataPreview:columns")
            .child(
                Element::new("dataPreview:metadata").attrs(&[("dataPreview:name", name), ("dataPreview:type", kind)]),
            )
            .child(Element::new("dataPreview:dataSet").children(data)))
    });
    let data = Element::new("dataPreview:tableData")
        .declare(&[namespace("dataPreview", "http://www.sap.com/adt/dataPreview")])
        .leaf("dataPreview:totalRows", rows.len())
        .children(columns.collect::<Result<Vec<_>, Refusal>>()?);
    Ok(Reply::xml(call.request.negotiate(&["application/vnd.sap.adt.datapreview.table.v1+xml", XML])?, &data))
}
