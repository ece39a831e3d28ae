REPORT zhello.

START-OF-SELECTION.
  WRITE / |Hello, { sy-uname }!|.
