@AccessControl.authorizationCheck: #CHECK
@EndUserText.label: 'Sales order'
@Metadata.allowExtensions: true
define root view entity ZI_DEMO_ORDER
  as select from zdemo_order
{
  key order_id as OrderId,
      customer as Customer,
      status   as Status,
      @Semantics.amount.currencyCode: 'Currency'
      total    as Total,
      currency as Currency
}
