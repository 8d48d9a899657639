# A Bloom filter of the four-word runs in known verse. It holds no text.
#
# A text is an array of word hashes with LINE_BREAK before and after each line. A run of six words
# or a line of four is known only if three overlapping entries are: that makes false alarms rare
# at a few bits an entry, and a true copy is never missed.

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libcpp.vector cimport vector

cdef enum:
    LINE_BREAK = 0
    UNWRITTEN = 1  # stands for a line that is not there yet; no run crosses it
    GRAM = 4
    RUN = 6
    PROBES = 3


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    """The finaliser of SplitMix64."""
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9ULL
    value = (value ^ (value >> 27)) * 0x94D049BB133111EBULL
    return value ^ (value >> 31)


cdef inline bint probe(uint8_t *bits, size_t size, const uint32_t *gram, bint add) noexcept nogil:
    cdef uint64_t key = 0, bit
    cdef int index
    for index in range(GRAM):
        key = mix(key + gram[index] + 1)
    for index in range(PROBES):
        bit = mix(key + index) % (8 * size)
        if add:
            bits[bit >> 3] |= 1 << (bit & 7)
        elif not bits[bit >> 3] & (1 << (bit & 7)):
            return False
    return True


cdef inline bint visit(
    uint8_t *bits, size_t size, const uint32_t *text, Py_ssize_t length, bint add
) noexcept nogil:
    """Add the text's entries, or tell whether it copies a line or a run."""
    cdef vector[uint32_t] words
    cdef Py_ssize_t index, first, line_start = 0
    cdef int streak = 0
    cdef bint known
    for index in range(length):
        if text[index] == UNWRITTEN:
            words.clear()
            streak = 0
        elif text[index] == LINE_BREAK:
            known = index - line_start - 1 >= GRAM
            first = line_start
            while known and first + GRAM <= index + 1:
                known = probe(bits, size, text + first, add)
                first += 1
            if known and not add:
                return True
            line_start = index
        else:
            words.push_back(text[index])
            if words.size() >= GRAM:
                known = probe(bits, size, &words[words.size() - GRAM], add)
                streak = streak + 1 if known else 0
                if streak > RUN - GRAM and not add:
                    return True
    return False
