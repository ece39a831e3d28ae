// The rows for edits of parts of a source, RAP handlers, text symbols, the checks before a write, and publishing.

import type { Input } from "../harness.ts";
import type { Call, Scenario } from "./cases.ts";

const write = (action: string, type: string, name: string, more: Input = {}): Call => ({
  tool: "SAPWrite",
  input: { action, type, name, ...more },
});
const edit = (action: string, more: Input = {}): Call => write(action, "CLAS", "ZCL_SCRATCH", more);
const job = (action: string, more: Input = {}): Call => ({
  tool: "SAPActivate",
  input: { action, name: "ZSHOP_UI_ORDER_O4", ...more },
});
const failing = (call: Call): Call => ({ ...call, fails: true });

const settings = { SAP_ALLOW_WRITES: "true", SAP_ALLOWED_PACKAGES: "$TMP,ZDEMO_CORE,ZDEMO_UI,ZSHOP" };
const DEFINITION = `CLASS zcl_scratch DEFINITION PUBLIC.
  PUBLIC SECTION.
    METHODS greet.
  PRIVATE SECTION.
ENDCLASS.`;
const POOL = `CLASS zcl_scratch DEFINITION PUBLIC ABSTRACT FINAL FOR BEHAVIOR OF zi_demo_order.
ENDCLASS.
CLASS zcl_scratch IMPLEMENTATION.
ENDCLASS.
`;
const BEHAVIOR = `managed implementation in class zcl_scratch unique;
define behavior for ZI_DEMO_ORDER alias SalesOrder
authorization master ( instance )
{
  action accept result [1] $self;
  determination setTotal on modify { create; }
  validation checkDate on save { create; }
}
`;
const BDEF = { bdefName: "ZI_DEMO_ORDER" };

export const EDITING_SCENARIOS: Scenario[] = [
  {
    name: "editing methods, units and texts",
    profile: "7.58",
    settings,
    calls: [
      edit("edit_method", { method: "greet", source: "    result = name." }),
      edit("edit_method", { method: "greet", source: "  METHOD greet.\n    CLEAR result.\n  ENDMETHOD." }),
      failing(edit("edit_method", { method: "nope", source: "RETURN." })),
      write("edit_method", "CLAS", "ZCL_DEMO_ORDER", { method: "lcl_item_check~is_valid", source: "    RETURN." }),
      edit("edit_class_definition", { source: DEFINITION }),
      failing(edit("edit_class_definition", { source: DEFINITION.replace("greet", "other") })),
      edit("add_method", { method: "    METHODS wave." }),
      failing(edit("add_method", { method: "METHODS other.", visibility: "protected" })),
      edit("edit_method_signature", { method: "wave", source: "    METHODS wave IMPORTING times TYPE i." }),
      edit("change_method_visibility", { method: "wave", visibility: "private" }),
      edit("change_method_visibility", { method: "wave", visibility: "private" }),
      edit("delete_method", { method: "greet" }),
      edit("update", { source: POOL }),
      write("update", "PROG", "ZHELLO", { source: "REPORT zhello.\nFORM a.\nENDFORM.\nFORM b.\nENDFORM.\n" }),
      write("edit_unit", "PROG", "ZHELLO", { unit: "a", source: "FORM a.\n  WRITE 1.\nENDFORM." }),
      edit("edit_text_symbols", { source: "@MaxLength:10\n001=Hello" }),
      failing(write("edit_text_symbols", "CLAS", "ZCL_FIN_TAX", { source: "@MaxLength:10\n001=Hello" })),
    ],
  },
  {
    name: "RAP handlers and publishing",
    profile: "7.58",
    settings,
    calls: [
      failing(write("update", "BDEF", "ZI_DEMO_ORDER", { source: BEHAVIOR.replace("instance", "none") })),
      write("update", "BDEF", "ZI_DEMO_ORDER", { source: BEHAVIOR, transport: "DEVK900010" }),
      edit("update", { source: POOL }),
      edit("scaffold_rap_handlers", BDEF),
      edit("scaffold_rap_handlers", { ...BDEF, autoApply: true }),
      edit("scaffold_rap_handlers", { ...BDEF, targetAlias: "SalesOrder" }),
      failing(edit("scaffold_rap_handlers", { ...BDEF, targetAlias: "Nope" })),
      failing(write("generate_behavior_implementation", "CLAS", "ZCL_DEMO_STOCK")),
      edit("update", { include: "implementations", source: "* the same again on both sides\n" }),
      job("publish_srvb"),
      job("unpublish_srvb", { service_type: "odatav4" }),
      failing(job("publish_srvb", { version: "0002" })),
    ],
  },
];
