<mc:messages mc:msgno="001" mc:msgtext="Order &amp;1 does not exist" mc:selfexplainatory="true" mc:documented="false" adtcore:name=""/>
<mc:messages mc:msgno="002" mc:msgtext="The cart is empty" mc:selfexplainatory="true" mc:documented="false" adtcore:name=""/>
