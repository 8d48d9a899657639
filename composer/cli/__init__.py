"""The verse command."""
