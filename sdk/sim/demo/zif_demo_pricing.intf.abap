INTERFACE zif_demo_pricing
  PUBLIC.

  TYPES amount TYPE p LENGTH 8 DECIMALS 2.

  "! The price of an item after discounts, before tax.
  METHODS net_price
    IMPORTING item          TYPE zdemo_s_item
    RETURNING VALUE(result) TYPE amount.
ENDINTERFACE.
