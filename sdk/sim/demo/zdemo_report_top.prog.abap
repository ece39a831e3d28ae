PARAMETERS p_cust TYPE zdemo_order-customer OBLIGATORY.
