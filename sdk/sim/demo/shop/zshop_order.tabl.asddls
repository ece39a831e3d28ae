@EndUserText.label : 'Shop orders'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #A
@AbapCatalog.dataMaintenance : #RESTRICTED
define table zshop_order {
  key client   : abap.clnt not null;
  key order_id : abap.numc(10) not null;
  follows      : abap.numc(10);
  status       : zshop_status;
  quantity     : abap.int4;
}
