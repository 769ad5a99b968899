"""`try`, `doctor` and `audit`: records a real request of an installed Hermes and explains it."""
