<srvb:services srvb:name="ZSHOP_UI_ORDER">
  <srvb:content srvb:version="0001" srvb:releaseState="NOT_RELEASED">
    <srvb:serviceDefinition adtcore:uri="/sap/bc/adt/ddic/srvd/sources/zshop_ui_order" adtcore:type="SRVD/SRV" adtcore:name="ZSHOP_UI_ORDER"/>
  </srvb:content>
</srvb:services>
<srvb:binding srvb:type="ODATA" srvb:version="V4" srvb:category="0">
  <srvb:implementation adtcore:name="ZSHOP_UI_ORDER_O4"/>
</srvb:binding>
