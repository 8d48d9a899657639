"""The compiled search. It stands apart, so that a checkout can use an installed build of it."""
