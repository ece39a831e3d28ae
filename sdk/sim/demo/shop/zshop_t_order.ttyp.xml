<ttyp:rowType>
  <ttyp:typeKind>dictionaryType</ttyp:typeKind>
  <ttyp:typeName>ZSHOP_ORDER</ttyp:typeName>
  <ttyp:builtInType>
    <ttyp:dataType>STRU</ttyp:dataType>
    <ttyp:length>000000</ttyp:length>
    <ttyp:decimals>000000</ttyp:decimals>
  </ttyp:builtInType>
  <ttyp:rangeType/>
</ttyp:rowType>
<ttyp:initialRowCount>00000</ttyp:initialRowCount>
<ttyp:accessType>standard</ttyp:accessType>
<ttyp:primaryKey ttyp:isVisible="true" ttyp:isEditable="true">
  <ttyp:definition>standard</ttyp:definition>
  <ttyp:kind>nonUnique</ttyp:kind>
  <ttyp:components ttyp:isVisible="false"/>
  <ttyp:alias/>
</ttyp:primaryKey>
<ttyp:secondaryKeys ttyp:isVisible="true" ttyp:isEditable="true">
  <ttyp:allowed>notSpecified</ttyp:allowed>
</ttyp:secondaryKeys>
