//! Domains, data elements and table types.

use serde::Serialize;

use super::{Header, flag, name_at, text};
use crate::Result;
use crate::xml::Element;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Domain {
    #[serde(flatten)]
    pub header: Header,
    pub data_type: String,
    pub length: String,
    pub decimals: String,
    pub output_length: String,
    pub conversion_exit: String,
    pub sign_exists: bool,
    pub lowercase: bool,
    pub value_table: String,
    pub fixed_values: Vec<FixedValue>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct FixedValue {
    pub low: String,
    pub high: String,
    pub description: String,
}

impl Domain {
    pub fn of(root: &Element) -> Result<Self> {
        let fixed_value =
            |it: &Element| FixedValue { low: text(it, "low"), high: text(it, "high"), description: text(it, "text") };
        let fixed_values = root.select("content/valueInformation/fixValues/fixValue");
        Ok(Self {
            header: Header::of(root, "domain")?,
            data_type: text(root, "content/typeInformation/datatype"),
            length: text(root, "content/typeInformation/length"),
            decimals: text(root, "content/typeInformation/decimals"),
            output_length: text(root, "content/outputInformation/length"),
            conversion_exit: text(root, "content/outputInformation/conversionExit"),
            sign_exists: flag(root, "content/outputInformation/signExists"),
            lowercase: flag(root, "content/outputInformation/lowercase"),
            value_table: name_at(root, "content/valueInformation/valueTableRef"),
            fixed_values: fixed_values.into_iter().map(fixed_value).collect(),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DataElement {
    #[serde(flatten)]
    pub header: Header,
    /// Such as `domain` or `predefinedAbapType`.
    pub type_kind: String,
    pub type_name: String,
    pub data_type: String,
    pub length: String,
    pub decimals: String,
    pub short_label: String,
    pub short_length: String,
    pub medium_label: String,
    pub medium_length: String,
    pub long_label: String,
    pub long_length: String,
    pub heading_label: String,
    pub heading_length: String,
    pub search_help: String,
    pub search_help_parameter: String,
    pub set_get_parameter: String,
    pub default_component_name: String,
    pub deactivate_input_history: bool,
    pub change_document: bool,
}

impl DataElement {
    pub fn of(root: &Element) -> Result<Self> {
        let it = root.child("dataElement").unwrap_or(root);
        Ok(Self {
            header: Header::of(root, "wbobj")?,
            type_kind: text(it, "typeKind"),
            type_name: text(it, "typeName"),
            data_type: text(it, "dataType"),
            length: text(it, "dataTypeLength"),
            decimals: text(it, "dataTypeDecimals"),
            short_label: text(it, "shortFieldLabel"),
            short_length: text(it, "shortFieldLength"),
            medium_label: text(it, "mediumFieldLabel"),
            medium_length: text(it, "mediumFieldLength"),
            long_label: text(it, "longFieldLabel"),
            long_length: text(it, "longFieldLength"),
            heading_label: text(it, "headingFieldLabel"),
            heading_length: text(it, "headingFieldLength"),
            search_help: text(it, "searchHelp"),
            search_help_parameter: text(it, "searchHelpParameter"),
            set_get_parameter: text(it, "setGetParameter"),
            default_component_name: text(it, "defaultComponentName"),
            deactivate_input_history: flag(it, "deactivateInputHistory"),
            change_document: flag(it, "changeDocument"),
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TableType {
    #[serde(flatten)]
    pub header: Header,
    /// A dictionary type's name, or a built-in type.
    pub row_type: String,
    pub row_type_kind: String,
    pub row_type_length: String,
    pub row_type_decimals: String,
    pub access_type: String,
    pub key_kind: String,
    /// Whether it is a standard table with the default key, and has no setting that the other fields leave out.
    pub plain_standard_table: bool,
}

const PLAIN_STANDARD_TABLE: [(&str, &str); 6] = [
    ("initialRowCount", "00000"),
    ("accessType", "standard"),
    ("primaryKey/definition", "standard"),
    ("primaryKey/kind", "nonUnique"),
    ("primaryKey/alias", ""),
    ("secondaryKeys/allowed", "notSpecified"),
];

impl TableType {
    pub fn of(root: &Element) -> Result<Self> {
        let is_named = !root.text_at("rowType/typeName").is_empty();
        Ok(Self {
            header: Header::of(root, "tableType")?,
            row_type: text(root, if is_named { "rowType/typeName" } else { "rowType/builtInType/dataType" }),
            row_type_kind: text(root, "rowType/typeKind"),
            row_type_length: text(root, "rowType/builtInType/length"),
            row_type_decimals: text(root, "rowType/builtInType/decimals"),
            access_type: text(root, "accessType"),
            key_kind: text(root, "primaryKey/kind"),
            plain_standard_table: PLAIN_STANDARD_TABLE.iter().all(|(path, value)| root.text_at(path) == *value)
                && root.select("secondaryKeys/secondaryKey").is_empty(),
        })
    }
}
