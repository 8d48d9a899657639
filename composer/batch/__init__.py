"""Many poems: a file of topics in, JSON Lines out."""
