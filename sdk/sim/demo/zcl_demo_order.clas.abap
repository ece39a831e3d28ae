CLASS zcl_demo_order DEFINITION
  PUBLIC
  FINAL
  CREATE PUBLIC.

  PUBLIC SECTION.
    METHODS constructor
      IMPORTING pricing TYPE REF TO zif_demo_pricing.

    METHODS add_item
      IMPORTING item TYPE zdemo_s_item.

    METHODS total
      RETURNING VALUE(result) TYPE zif_demo_pricing=>amount.

  PRIVATE SECTION.
    DATA pricing TYPE REF TO zif_demo_pricing.
    DATA items TYPE item_list.
ENDCLASS.


CLASS zcl_demo_order IMPLEMENTATION.
  METHOD constructor.
    me->pricing = pricing.
  ENDMETHOD.

  METHOD add_item.
    IF lcl_item_check=>is_valid( item ) = abap_true.
      APPEND item TO items.
    ENDIF.
  ENDMETHOD.

  METHOD total.
    LOOP AT items INTO DATA(item).
      result = result + pricing->net_price( item ).
    ENDLOOP.
  ENDMETHOD.
ENDCLASS.
