INCLUDE lzdemo_utilstop.
INCLUDE lzdemo_utilsuxx.
