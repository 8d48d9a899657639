# The search's plain data. Structs that NumPy fills have a dtype of the same fields in Python.

from libc.stdint cimport int32_t, uint32_t, uint64_t

from kenlm_bridge cimport Context

cdef enum:
    MAX_LINES = 8
    NONE = -1

cdef enum Flag:  # composer.composing.lexicon.Flag
    MARK = 1
    FINAL = 2  # a mark that can end the poem
    CONTENT = 4
    VERB = 8
    LEANS_BACK = 16  # cannot open a line


cdef struct Word:  # composer.composing.lexicon.WORD
    int32_t shape
    int32_t syllables
    int32_t flags
    int32_t initial  # the first letter's code point
    int32_t rival  # another reading of the same spelling, or NONE
    uint32_t spelling
    uint32_t lemma
    uint32_t family  # shared by words of one root
    uint32_t root  # shared by words too alike to rhyme
    uint32_t rhyme
    uint32_t near_rhyme


cdef struct Choice:  # composer.composing.search.CHOICE: a word's standing in one request
    float bonus  # minus infinity forbids it
    float rhyme_cost  # of ending the first-written line of a rhyme; infinity forbids it
    int32_t keyword  # which one it is a form of, or NONE
    uint32_t poet_id  # in the poet's KenLM model
    uint32_t verse_id  # in the model of all verse


cdef struct Line:  # composer.composing.search.LINE_PLAN, in the order of writing
    int32_t number  # from the top
    int32_t start  # a state of the meter's automaton
    int32_t rhyme  # lines of one number rhyme; NONE for an unrhymed line
    int32_t initial  # the letter that it must begin with, or 0
    int32_t is_last  # it must end a sentence
    int32_t is_given  # by the user, so it may be a quotation


cdef struct Tuning:  # composer.composing.tuning explains each
    int expansions
    float margin
    float syllable_cost
    float pending_rhyme_cost
    float noise
    float style
    float repeated_word
    float repeated_family
    float repeated_mark
    float verb_rhyme
    float empty_rhyme
    float near_rhyme


cdef struct Step:  # one token added to a hypothesis
    int parent
    int token
    int state
    uint32_t covered  # a bit for each keyword used
    float score
    float priority  # the score less what finishing is expected to cost
    float promise  # the critic's opinion of the lines finished so far
    int judged_slot  # the row that gave it


cdef struct Node:
    Step step
    int depth
    int slot  # in the network's cache, once it has read the token
    int line  # an index into the plan
    int ends[MAX_LINES]  # the rhyme word of each line of the plan
    uint64_t ends_key
    Context poet
    Context verse
