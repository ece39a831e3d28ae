<dtel:dataElement xmlns:dtel="http://www.sap.com/adt/dictionary/dataelements">
  <dtel:typeKind>domain</dtel:typeKind>
  <dtel:typeName>ZSHOP_STATUS</dtel:typeName>
  <dtel:dataType>CHAR</dtel:dataType>
  <dtel:dataTypeLength>000001</dtel:dataTypeLength>
  <dtel:dataTypeDecimals>000000</dtel:dataTypeDecimals>
  <dtel:shortFieldLabel>Status</dtel:shortFieldLabel>
  <dtel:shortFieldLength>10</dtel:shortFieldLength>
  <dtel:shortFieldMaxLength>10</dtel:shortFieldMaxLength>
  <dtel:mediumFieldLabel>Order status</dtel:mediumFieldLabel>
  <dtel:mediumFieldLength>20</dtel:mediumFieldLength>
  <dtel:mediumFieldMaxLength>20</dtel:mediumFieldMaxLength>
  <dtel:longFieldLabel>Status of the order</dtel:longFieldLabel>
  <dtel:longFieldLength>40</dtel:longFieldLength>
  <dtel:longFieldMaxLength>40</dtel:longFieldMaxLength>
  <dtel:headingFieldLabel>Status</dtel:headingFieldLabel>
  <dtel:headingFieldLength>55</dtel:headingFieldLength>
  <dtel:headingFieldMaxLength>55</dtel:headingFieldMaxLength>
  <dtel:searchHelp/>
  <dtel:searchHelpParameter/>
  <dtel:setGetParameter/>
  <dtel:defaultComponentName>STATUS</dtel:defaultComponentName>
  <dtel:deactivateInputHistory>false</dtel:deactivateInputHistory>
  <dtel:changeDocument>true</dtel:changeDocument>
  <dtel:leftToRightDirection>false</dtel:leftToRightDirection>
  <dtel:deactivateBIDIFiltering>false</dtel:deactivateBIDIFiltering>
</dtel:dataElement>
