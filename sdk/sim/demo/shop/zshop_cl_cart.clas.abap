CLASS zshop_cl_cart DEFINITION PUBLIC FINAL CREATE PUBLIC.
  PUBLIC SECTION.
    METHODS add IMPORTING quantity TYPE i.
    METHODS summary RETURNING VALUE(result) TYPE string.
  PRIVATE SECTION.
    DATA pieces TYPE i.
ENDCLASS.

CLASS zshop_cl_cart IMPLEMENTATION.
  METHOD add.
    pieces = pieces + quantity.
  ENDMETHOD.

  METHOD summary.
    result = |{ pieces } { TEXT-001 }|.
  ENDMETHOD.
ENDCLASS.
