//! Domains.

use adtbox_sdk::xml::{Element, ns};
use adtbox_sdk::{ObjectRef, Result};

use super::{Content, at, filled, flag, line, name, record, set_texts, six_digits};
use crate::edit::fields::{Fields, FixedValue};

const NAMESPACE: &str = "http://www.sap.com/dictionary/domain";
const BLANK: &str = r#"<domain xmlns="http://www.sap.com/dictionary/domain"><content>
  <typeInformation><datatype>CHAR</datatype><length>000000</length><decimals>000000</decimals></typeInformation>
  <outputInformation>
    <length>000000</length><style>00</style><conversionExit/>
    <signExists>false</signExists><lowercase>false</lowercase><ampmFormat>false</ampmFormat>
  </outputInformation>
  <valueInformation><appendExists>false</appendExists><fixValues/></valueInformation>
</content></domain>"#;
const MAX_VALUE: usize = 10;
const MAX_VALUE_TEXT: usize = 60;

pub fn create(_: &ObjectRef, fields: &Fields) -> Result<Content> {
    Ok(Content { initial: Some(filled(BLANK, fields, update)?), amendment: None })
}

pub fn update(fields: &Fields, document: &mut Element) -> Result<()> {
    let content = at(document, "content")?;
    // SAP warns if the output length does not follow a new length.
    let new_length = fields.length.filter(|new| content.text_at("typeInformation/length").parse() != Ok(*new));
    let texts = [
        ("typeInformation/datatype", name(&fields.data_type)?),
        ("typeInformation/length", six_digits("length", fields.length)?),
        ("typeInformation/decimals", six_digits("decimals", fields.decimals)?),
        ("outputInformation/length", six_digits("outputLength", fields.output_length.or(new_length))?),
        ("outputInformation/conversionExit", name(&fields.conversion_exit)?),
        ("outputInformation/signExists", flag(fields.sign_exists)),
        ("outputInformation/lowercase", flag(fields.lowercase)),
    ];
    set_texts(content, texts)?;
    if let Some(table) = name(&fields.value_table)? {
        let reference = Element::new(NAMESPACE, "valueTableRef")
            .with_attribute(ns::CORE, "type", "TABL/DT")
            .with_attribute(ns::CORE, "name", &table);
        let values = &mut at(content, "valueInformation")?.children;
        values.retain(|it| it.name != reference.name);
        values.insert(0, reference);
    }
    if let Some(values) = &fields.fixed_values {
        at(content, "valueInformation/fixValues")?.children =
            (1..).zip(values).map(fixed_value).collect::<Result<_>>()?;
    }
    Ok(())
}

fn fixed_value((position, value): (u32, &FixedValue)) -> Result<Element> {
    let checked = |field: &str, text: &Option<String>, limit| {
        line(&format!("`fixedValues[{}].{field}`", position - 1), text.as_deref().unwrap_or_default(), limit)
    };
    let values = [
        ("position", format!("{position:04}")),
        ("low", checked("low", &value.low, MAX_VALUE)?),
        ("high", checked("high", &value.high, MAX_VALUE)?),
        ("text", checked("description", &value.description, MAX_VALUE_TEXT)?),
    ];
    Ok(record(NAMESPACE, "fixValue", values))
}
