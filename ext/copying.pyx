"""Fills and asks the filter that fingerprints.pxd defines."""

from libc.stdint cimport uint8_t, uint32_t

from fingerprints cimport visit


def remember(uint8_t[::1] bits not None, const uint32_t[::1] text not None):
    if bits.shape[0] and text.shape[0]:
        visit(&bits[0], bits.shape[0], &text[0], text.shape[0], True)


def is_copied(const uint8_t[::1] bits not None, const uint32_t[::1] text not None):
    if not (bits.shape[0] and text.shape[0]):
        return False
    return visit(<uint8_t *>&bits[0], bits.shape[0], &text[0], text.shape[0], False)
