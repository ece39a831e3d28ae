CLASS zcl_fin_tax DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
    CONSTANTS standard_percent TYPE i VALUE 19.

    CLASS-METHODS gross
      IMPORTING net           TYPE decfloat34
      RETURNING VALUE(result) TYPE decfloat34.
ENDCLASS.


CLASS zcl_fin_tax IMPLEMENTATION.
  METHOD gross.
    result = net * ( 100 + standard_percent ) / 100.
  ENDMETHOD.
ENDCLASS.
