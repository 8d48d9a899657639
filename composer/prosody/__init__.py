"""Meter, rhyme and scansion."""
