REPORT zdemo_report.

INCLUDE zdemo_report_top.

START-OF-SELECTION.
  SELECT order_id, total, currency
    FROM zdemo_order
    WHERE customer = @p_cust
    ORDER BY order_id
    INTO TABLE @DATA(orders).
  IF sy-subrc <> 0.
    WRITE / 'This customer has no orders'.
    RETURN.
  ENDIF.

  LOOP AT orders INTO DATA(order).
    WRITE: / order-order_id, order-total CURRENCY order-currency, order-currency.
  ENDLOOP.
