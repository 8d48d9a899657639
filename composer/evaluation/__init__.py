"""Measuring poems, speed and encoders."""
