CLASS zcl_demo_stock DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
    METHODS receive
      IMPORTING quantity TYPE i.

    METHODS reserve
      IMPORTING quantity      TYPE i
      RETURNING VALUE(result) TYPE abap_bool.

  PRIVATE SECTION.
    DATA available TYPE i.
ENDCLASS.


CLASS zcl_demo_stock IMPLEMENTATION.
  METHOD receive.
    available = available + quantity.
  ENDMETHOD.

  METHOD reserve.
    IF quantity <= available.
      available = available - quantity.
      result = abap_true.
    ENDIF.
  ENDMETHOD.
ENDCLASS.
