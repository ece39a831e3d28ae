//! Table types. A new one is a standard table with a non-unique standard key.

use adtbox_sdk::xml::Element;
use adtbox_sdk::{Error, ObjectRef, Result};

use super::{Content, at, filled, name, required, set_texts, six_digits};
use crate::edit::fields::{Fields, RowTypeKind};

const BLANK: &str = r#"<t:tableType xmlns:t="http://www.sap.com/dictionary/tabletype">
  <t:rowType>
    <t:typeKind/><t:typeName/><t:builtInType><t:dataType/><t:length/><t:decimals/></t:builtInType><t:rangeType/>
  </t:rowType>
  <t:initialRowCount>00000</t:initialRowCount><t:accessType>standard</t:accessType>
  <t:primaryKey t:isVisible="true" t:isEditable="true">
    <t:definition>standard</t:definition><t:kind>nonUnique</t:kind><t:components t:isVisible="false"/><t:alias/>
  </t:primaryKey>
  <t:secondaryKeys t:isVisible="true" t:isEditable="true"><t:allowed>notSpecified</t:allowed></t:secondaryKeys>
</t:tableType>"#;

/// Taken as built in without `rowTypeKind`. No dictionary type can have one of these names.
const BUILT_IN: &str = "B C D F I N P S T X DECFLOAT16 DECFLOAT34 INT8 STRING UTCLONG XSTRING";

/// SAP needs a row type in a create, and then drops it.
pub fn create(_: &ObjectRef, fields: &Fields) -> Result<Content> {
    required("rowType", &fields.row_type, "give a dictionary type, or a built-in one such as STRING")?;
    let whole = filled(BLANK, fields, update)?;
    Ok(Content { initial: Some(whole.clone()), amendment: Some(whole) })
}

pub fn update(fields: &Fields, document: &mut Element) -> Result<()> {
    let row = at(document, "rowType")?;
    let current = [row.text_at("typeName"), row.text_at("builtInType/dataType")].into_iter().find(|it| !it.is_empty());
    // The same name again must not turn a reference or a range into a plain row.
    let new = name(&fields.row_type)?.filter(|new| fields.row_type_kind.is_some() || current != Some(new));
    if let Some(new) = new {
        let is_built_in = BUILT_IN.split(' ').any(|it| it == new);
        let (kind, type_name, data_type) = match (fields.row_type_kind, is_built_in) {
            (Some(RowTypeKind::Structure), true) => {
                return Err(Error::invalid_argument(format!("{new} is a built-in type, not a structure")));
            }
            (Some(RowTypeKind::Builtin), _) | (None, true) => ("predefinedAbapType", "", new.as_str()),
            _ => ("dictionaryType", new.as_str(), "STRU"),
        };
        let zero = (current != Some(&new)).then(|| "000000".to_owned());
        let texts = [
            ("typeKind", Some(kind.to_owned())),
            ("typeName", Some(type_name.to_owned())),
            ("builtInType/dataType", Some(data_type.to_owned())),
            ("builtInType/length", zero.clone()),
            ("builtInType/decimals", zero),
        ];
        set_texts(row, texts)?;
    }
    let sizes = [
        ("builtInType/length", six_digits("length", fields.length)?),
        ("builtInType/decimals", six_digits("decimals", fields.decimals)?),
    ];
    set_texts(row, sizes)
}
