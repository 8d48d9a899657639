"""Building the models from a corpus."""
