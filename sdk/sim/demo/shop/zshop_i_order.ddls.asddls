@AccessControl.authorizationCheck: #NOT_REQUIRED
@EndUserText.label: 'Shop order'
define view entity ZSHOP_I_ORDER
  as select from zshop_order
  association [0..1] to ZSHOP_I_ORDER as _Previous on $projection.Follows = _Previous.OrderId
{
  key order_id as OrderId,
      follows  as Follows,
      status,
      cast( quantity as abap.int8 ) as Quantity,
      case status when 'S' then 'X' else '' end as IsDone,
      _Previous
}
