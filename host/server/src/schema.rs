//! A listed tool in MCP's terms.

use adtbox_runtime::ListedTool;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use serde_json::{Value, json};

pub fn mcp_tool(tool: ListedTool) -> Tool {
    let mut schema = json!(tool.input_schema);
    if tool.nullable_optionals {
        allow_null(&mut schema);
    }
    let schema: JsonObject = serde_json::from_value(schema).unwrap_or_default();
    let mut annotations = ToolAnnotations::new().read_only(tool.read_only);
    // The other hints mean something only for a tool that makes changes.
    if !tool.read_only {
        annotations = annotations.destructive(tool.destructive).idempotent(tool.idempotent);
    }
    Tool::new(tool.name, tool.description, schema).with_annotations(annotations)
}

/// OpenAI's strict mode wants null in `type` and not in `enum`.
fn allow_null(schema: &mut Value) {
    schema.get_mut("items").into_iter().for_each(allow_null);
    let required = schema["required"].as_array().cloned().unwrap_or_default();
    for (name, field) in schema.get_mut("properties").and_then(Value::as_object_mut).into_iter().flatten() {
        allow_null(field);
        if !required.iter().any(|required| required == name) {
            field["type"] = json!([field["type"], "null"]);
        }
    }
}
