"""Bulk access to a kenlm.Model."""

import numpy as np

from kenlm_bridge cimport Context, KenModel, Model, log_prob, start_context, unwrap


def word_ids(Model model not None, list words not None):
    """The id of each word; 0 for one that the model lacks."""
    unwrap(model)
    ids = np.empty(len(words), np.uint32)
    cdef unsigned[::1] view = ids
    cdef Py_ssize_t index
    for index in range(len(words)):
        view[index] = model.vocabulary.index((<str?>words[index]).encode())
    return ids


def next_log_probs(
    Model model not None, const unsigned[::1] history not None, const unsigned[::1] words not None
):
    """Nats for each of `words` after the sentence start and `history`. Ids come from word_ids."""
    cdef KenModel *scorer = unwrap(model)
    cdef Context context, after
    scores = np.empty(words.shape[0], np.float32)
    cdef float[::1] view = scores
    cdef Py_ssize_t index
    with nogil:
        start_context(scorer, &context)
        for index in range(history.shape[0]):
            log_prob(scorer, &context, history[index], &after)
            context = after
        for index in range(words.shape[0]):
            view[index] = log_prob(scorer, &context, words[index], &after)
    return scores
