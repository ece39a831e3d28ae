CLASS zcl_scratch DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
    METHODS greet
      IMPORTING name          TYPE string
      RETURNING VALUE(result) TYPE string.
ENDCLASS.


CLASS zcl_scratch IMPLEMENTATION.
  METHOD greet.
    result = |Hello, { name }!|.
  ENDMETHOD.
ENDCLASS.
