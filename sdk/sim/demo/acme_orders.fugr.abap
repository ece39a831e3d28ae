INCLUDE /acme/lorderstop.
INCLUDE /acme/lordersuxx.
