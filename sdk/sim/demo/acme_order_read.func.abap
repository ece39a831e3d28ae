FUNCTION /acme/order_read
  IMPORTING
    VALUE(iv_number) TYPE string
  EXPORTING
    VALUE(ev_reference) TYPE string.

  ev_reference = /acme/cl_order=>reference( iv_number ).

ENDFUNCTION.
