CLASS ltc_order DEFINITION FINAL FOR TESTING
  DURATION SHORT
  RISK LEVEL HARMLESS.

  PRIVATE SECTION.
    METHODS total_adds_up_items FOR TESTING.
ENDCLASS.


CLASS ltc_order IMPLEMENTATION.
  METHOD total_adds_up_items.
    DATA(order) = NEW zcl_demo_order( NEW zcl_demo_pricing( ) ).
    order->add_item( VALUE #( product = 'PEN' quantity = 2 unit_price = 3 ) ).
    order->add_item( VALUE #( product = 'INK' quantity = 1 unit_price = 8 ) ).
    cl_abap_unit_assert=>assert_equals( act = order->total( ) exp = 14 ).
  ENDMETHOD.
ENDCLASS.
