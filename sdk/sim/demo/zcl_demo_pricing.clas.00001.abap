CLASS zcl_demo_pricing DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
    INTERFACES zif_demo_pricing.
ENDCLASS.


CLASS zcl_demo_pricing IMPLEMENTATION.
  METHOD zif_demo_pricing~net_price.
    result = item-quantity * item-unit_price.
  ENDMETHOD.
ENDCLASS.
