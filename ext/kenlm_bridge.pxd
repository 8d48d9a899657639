# The C++ objects behind a kenlm.Model, so that words can be scored without the GIL.
#
# kenlm installs no headers. These declarations follow lm/virtual_interface.hh and the fields of
# kenlm.Model in python/kenlm.pyx: only the order of methods and fields matters. The version is
# pinned, and composer.composing.ngrams compares both ways of scoring whenever it loads a model.

from libc.math cimport M_LN10
from libc.string cimport memcpy

cdef extern from *:
    """
    struct KenVocabulary {
        virtual ~KenVocabulary();
        virtual unsigned index_of_piece(const void *) const = 0;
        virtual unsigned index_of_string(const void *) const = 0;
        virtual unsigned index(const char *) const = 0;
    };
    struct KenModel {
        virtual ~KenModel();
        virtual float base_score(const void *, unsigned, void *) const = 0;
        size_t state_size;
        const void *sentence_start;
    };
    struct KenWrapper {
        PyObject_HEAD
        KenModel *model;
        PyObject *path;
        KenVocabulary *vocabulary;
    };
    """
    cppclass KenVocabulary:
        unsigned index(const char *word) noexcept nogil

    cppclass KenModel:
        float base_score(const void *state, unsigned word, void *after) noexcept nogil
        size_t state_size
        const void *sentence_start

    ctypedef class kenlm.Model [object KenWrapper, check_size error]:
        cdef KenModel *model
        cdef KenVocabulary *vocabulary


cdef struct Context:
    unsigned storage[16]


cdef inline KenModel *unwrap(Model model) except NULL:
    if model.model == NULL or model.model.state_size > sizeof(Context):
        raise ValueError("this build of KenLM has an unexpected layout")
    return model.model


cdef inline void start_context(KenModel *model, Context *context) noexcept nogil:
    memcpy(context, model.sentence_start, model.state_size)


cdef inline float log_prob(
    KenModel *model, const Context *context, unsigned word, Context *after
) noexcept nogil:
    """In nats. `word` is an id in this model's vocabulary; `after` is not `context`."""
    return M_LN10 * model.base_score(context, word, after)
