"""The contest kit: its rules, the packing of a solution, and a judge for any solution."""
