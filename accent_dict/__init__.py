"""The stress dictionary, as package data."""
