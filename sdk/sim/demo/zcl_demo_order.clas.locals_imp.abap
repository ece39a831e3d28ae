CLASS lcl_item_check DEFINITION FINAL.
  PUBLIC SECTION.
    CLASS-METHODS is_valid
      IMPORTING item          TYPE zdemo_s_item
      RETURNING VALUE(result) TYPE abap_bool.
ENDCLASS.


CLASS lcl_item_check IMPLEMENTATION.
  METHOD is_valid.
    result = xsdbool( item-product IS NOT INITIAL AND item-quantity > 0 ).
  ENDMETHOD.
ENDCLASS.
