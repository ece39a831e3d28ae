FUNCTION z_demo_round
  IMPORTING
    VALUE(iv_amount) TYPE decfloat34
  EXPORTING
    VALUE(ev_rounded) TYPE decfloat34.

  " The smallest coin is five cents.
  ev_rounded = round( val = iv_amount * 20 dec = 0 ) / 20.

ENDFUNCTION.
