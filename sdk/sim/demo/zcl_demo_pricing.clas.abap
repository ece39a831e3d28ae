CLASS zcl_demo_pricing DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
    INTERFACES zif_demo_pricing.

  PRIVATE SECTION.
    METHODS discount_percent
      IMPORTING quantity      TYPE i
      RETURNING VALUE(result) TYPE i.
ENDCLASS.


CLASS zcl_demo_pricing IMPLEMENTATION.
  METHOD zif_demo_pricing~net_price.
    DATA(percent) = discount_percent( item-quantity ).
    result = item-quantity * item-unit_price * ( 100 - percent ) / 100.
  ENDMETHOD.

  METHOD discount_percent.
    IF quantity >= 100.
      result = 10.
    ELSEIF quantity >= 10.
      result = 5.
    ENDIF.
  ENDMETHOD.
ENDCLASS.
