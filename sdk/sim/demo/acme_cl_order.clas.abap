CLASS /acme/cl_order DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
    CLASS-METHODS reference
      IMPORTING number        TYPE string
      RETURNING VALUE(result) TYPE string.
ENDCLASS.


CLASS /acme/cl_order IMPLEMENTATION.
  METHOD reference.
    result = |ACME-{ number }|.
  ENDMETHOD.
ENDCLASS.
