@EndUserText.label : 'Order item'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
define structure zdemo_s_item {
  product    : abap.char(18);
  quantity   : abap.int4;
  unit_price : abap.dec(15,2);
}
