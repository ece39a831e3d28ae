<enqu:content>
  <enqu:allowRFC>false</enqu:allowRFC>
  <enqu:primaryTable>
    <enqu:tableName>ZSHOP_ORDER</enqu:tableName>
    <enqu:lockMode>E</enqu:lockMode>
  </enqu:primaryTable>
  <enqu:secondaryTables/>
  <enqu:lockParameters>
    <enqu:lockParameter>
      <enqu:parameterWanted>true</enqu:parameterWanted>
      <enqu:parameterName>CLIENT</enqu:parameterName>
      <enqu:tableName>ZSHOP_ORDER</enqu:tableName>
      <enqu:fieldName>CLIENT</enqu:fieldName>
    </enqu:lockParameter>
    <enqu:lockParameter>
      <enqu:parameterWanted>true</enqu:parameterWanted>
      <enqu:parameterName>ORDER_ID</enqu:parameterName>
      <enqu:tableName>ZSHOP_ORDER</enqu:tableName>
      <enqu:fieldName>ORDER_ID</enqu:fieldName>
    </enqu:lockParameter>
  </enqu:lockParameters>
  <enqu:lockModules>
    <enqu:lockModule adtcore:type="FUGR/FF" adtcore:name="ENQUEUE_EZSHOP_ORDER"
      adtcore:uri="/sap/bc/adt/functions/groups/%2f1bcdwben%2fzen0000/fmodules/enqueue_ezshop_order"/>
    <enqu:lockModule adtcore:type="FUGR/FF" adtcore:name="DEQUEUE_EZSHOP_ORDER"
      adtcore:uri="/sap/bc/adt/functions/groups/%2f1bcdwben%2fzen0000/fmodules/dequeue_ezshop_order"/>
  </enqu:lockModules>
</enqu:content>
