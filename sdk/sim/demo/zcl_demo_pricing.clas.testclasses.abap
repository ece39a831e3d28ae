CLASS ltc_pricing DEFINITION FINAL FOR TESTING
  DURATION SHORT
  RISK LEVEL HARMLESS.

  PRIVATE SECTION.
    METHODS one_piece_costs_list_price FOR TESTING.
    METHODS hundred_pieces_save_a_tenth FOR TESTING.

    METHODS price_of
      IMPORTING quantity      TYPE i
      RETURNING VALUE(result) TYPE zif_demo_pricing=>amount.
ENDCLASS.


CLASS ltc_pricing IMPLEMENTATION.
  METHOD one_piece_costs_list_price.
    cl_abap_unit_assert=>assert_equals( act = price_of( 1 ) exp = 20 ).
  ENDMETHOD.

  METHOD hundred_pieces_save_a_tenth.
    cl_abap_unit_assert=>assert_equals( act = price_of( 100 ) exp = 1800 ).
  ENDMETHOD.

  METHOD price_of.
    DATA(pricing) = CAST zif_demo_pricing( NEW zcl_demo_pricing( ) ).
    result = pricing->net_price( VALUE #( quantity = quantity unit_price = 20 ) ).
  ENDMETHOD.
ENDCLASS.
