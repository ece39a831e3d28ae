@EndUserText.label : 'Sales orders'
@AbapCatalog.enhancement.category : #NOT_EXTENSIBLE
@AbapCatalog.tableCategory : #TRANSPARENT
@AbapCatalog.deliveryClass : #A
@AbapCatalog.dataMaintenance : #RESTRICTED
define table zdemo_order {
  key client   : abap.clnt not null;
  key order_id : abap.numc(10) not null;
  customer     : abap.char(10);
  status       : abap.char(1);
  @Semantics.amount.currencyCode : 'zdemo_order.currency'
  total        : abap.curr(15,2);
  currency     : abap.cuky;
}
