REPORT zshop_list.

PARAMETERS p_status TYPE zshop_status.

WRITE: / TEXT-001, p_status.
