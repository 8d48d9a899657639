"""The speed benchmark. It times the composer from outside; the composer keeps no clocks for it."""
