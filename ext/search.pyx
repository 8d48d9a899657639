"""The beam search. It writes a line at a time, each from its rhyme back to its first word.

All hypotheses of a line grow by one token a step. Those that finish it wait until the rest have
finished or fallen behind, and the best of them start the next line. Scores are in nats.
"""

from libc.math cimport INFINITY, logf
from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t
from libcpp.algorithm cimport pop_heap, push_heap, stable_sort
from libcpp.unordered_map cimport unordered_map
from libcpp.utility cimport pair
from libcpp.vector cimport vector

import numpy as np

from beam cimport (
    CONTENT, FINAL, LEANS_BACK, MARK, MAX_LINES, NONE, VERB, Choice, Line, Node, Step, Tuning, Word,
)
from fingerprints cimport LINE_BREAK, UNWRITTEN, mix, visit
from kenlm_bridge cimport Context, KenModel, Model, log_prob, start_context, unwrap

from composer.composing import layout

cdef int LINE = layout.LINE
cdef int FIRST_WORD = layout.FIRST_WORD
cdef int POEM_START = layout.POEM_START
cdef int COMMA = layout.SPECIAL_TOKENS.index(",")
cdef int SCAN_BLOCK = 64
cdef float UNLIKELY = -13  # no word below this is tried, except as a rhyme or a keyword
cdef float INITIAL_COST = 5  # expected, of opening a line with a given letter
cdef float STYLE_LIMIT = 2.5  # on one word's log ratio: small models have wild ones


cdef bint better(const Step &first, const Step &second) noexcept nogil:
    return first.priority > second.priority


cdef class Search:
    """Call `pending`, run the network on its rows, call `advance`; repeat while there are rows."""

    cdef const Word[::1] words
    cdef const Choice[::1] choices
    cdef const Line[::1] plan
    cdef const int32_t[:, ::1] moves  # state, shape -> state or NONE
    cdef const float[:, ::1] move_costs
    cdef const int32_t[::1] left  # syllables that a state's line still lacks
    cdef const float[::1] urgency  # the cost of ending the poem without each keyword
    cdef const uint8_t[::1] known_verse
    cdef object models  # keeps the two below alive
    cdef KenModel *poet
    cdef KenModel *verse
    cdef Tuning tuning
    cdef uint64_t seed
    cdef int prompt_rows, slots_used, line, total_syllables, earlier_syllables
    cdef vector[int] keyword_forms, beam, done
    cdef vector[Node] nodes
    cdef vector[Step] steps, closings
    cdef vector[int] history  # the tokens of the hypothesis being extended, last first
    cdef vector[pair[float, int]] likeliest

    def __init__(
        self, words, choices, plan, automaton, urgency, known_verse,
        Model poet not None, Model verse not None, Tuning tuning, uint64_t seed,
        int prompt_rows, given,
    ):
        """`given` holds the tokens of the plan's given lines, which come first, as written."""
        self.words, self.choices, self.plan = words, choices, plan
        self.moves, self.move_costs, self.left = automaton
        self.urgency, self.known_verse = urgency, known_verse
        self.models = poet, verse
        self.poet, self.verse = unwrap(poet), unwrap(verse)
        self.tuning, self.seed = tuning, seed
        self.prompt_rows = self.slots_used = prompt_rows
        if len(words) != len(choices) or len(urgency) > 32 or not len(given) < len(plan) <= MAX_LINES:
            raise ValueError("the search's arrays do not agree")
        self.keyword_forms = np.flatnonzero(choices["keyword"] != NONE).tolist()
        self.total_syllables = automaton.left[plan["start"][len(given):]].sum()
        self._take_given(given)

    cdef _take_given(self, given):
        cdef Step step = Step(NONE, LINE, self.plan[0].start, 0, 0, 0, 0, 0)
        for tokens in given:
            for step.token in (LINE, *tokens):
                if self.choices[step.token].keyword != NONE:
                    step.covered |= 1u << self.choices[step.token].keyword
                step.parent = self._add_node(step)
                self.nodes.back().slot = self.slots_used
                self.slots_used += 1
            self.line += 1
        step.token = LINE
        self.beam.push_back(self._add_node(step))

    def pending(self):
        """A layout.Row for each hypothesis, and the cache slots of all before it (-1 pads)."""
        cdef int count = self.beam.size(), depth = 0, row, slot, index
        for index in self.beam:
            depth = max(depth, self.nodes[index].depth)
        rows = np.empty((count, 4), np.int64)
        paths = np.full((count, self.prompt_rows + depth), NONE, np.int64)
        cdef long long[:, ::1] row_view = rows, path_view = paths
        cdef Node *node
        with nogil:
            for row in range(count):
                node = &self.nodes[self.beam[row]]
                node.slot = self.slots_used + row
                row_view[row, 0] = node.step.token
                row_view[row, 1] = POEM_START + node.depth
                row_view[row, 2] = self.left[node.step.state]
                row_view[row, 3] = self.plan[node.line].number
                for slot in range(self.prompt_rows):
                    path_view[row, slot] = slot
                while node.step.parent != NONE:
                    node = &self.nodes[node.step.parent]
                    path_view[row, self.prompt_rows + node.depth] = node.slot
        return rows, paths

    def advance(
        self, const float[:, ::1] log_probs not None, const float[::1] promises not None, int width
    ):
        """Extend the pending hypotheses by their rows of `log_probs`; keep at most `width`.

        One whose line ends here has its item of `promises` added to its priority from now on.
        """
        cdef int row, count = self.beam.size()
        if log_probs.shape[0] != count or log_probs.shape[1] != self.words.shape[0]:
            raise ValueError("log_probs does not match the pending rows")
        if promises.shape[0] != count:
            raise ValueError("promises does not match the pending rows")
        with nogil:
            self.slots_used += count
            self.steps.clear()
            for row in range(count):
                self._expand(self.beam[row], &log_probs[row, 0], promises[row])
            self._select(self.steps, width, self._bar(width))
            if self.beam.empty() and not self.closings.empty():
                self._start_next_line(width)

    def finished(self):
        """Each whole stanza, best first: its tokens as written, keyword bits, score, last slot."""
        stanzas = []
        cdef int index
        cdef Step last
        for index in self.done:
            last = self.nodes[index].step
            self._recall(last.parent)
            tokens = list(self.history)[::-1]
            stanzas.append((tokens, last.covered, last.score, last.judged_slot))
        return stanzas

    # Expansion

    cdef void _recall(self, int index) noexcept nogil:
        self.history.clear()
        while index != NONE:
            self.history.push_back(self.nodes[index].step.token)
            index = self.nodes[index].step.parent

    cdef void _expand(self, int index, const float *log_probs, float promise) noexcept nogil:
        cdef const Node *node = &self.nodes[index]
        cdef bint opens = node.step.token == LINE
        cdef int token
        self._recall(index)
        if self.left[node.step.state] == 0:
            self._close_line(index, log_probs[LINE], promise)
        elif not self.words[node.step.token].flags & MARK:
            for token in range(FIRST_WORD):
                if self.words[token].flags & (FINAL if opens and self.plan[self.line].is_last else MARK):
                    self._add_step(index, token, log_probs[token])
        if opens and self.plan[self.line].is_last:
            return
        self._add_likeliest(index, log_probs, False)
        if self.plan[self.line].initial:
            self._add_likeliest(index, log_probs, True)
        for token in self.keyword_forms:
            if self._allows(node, token, log_probs):
                self._add_step(index, token, log_probs[token])

    cdef void _add_likeliest(self, int index, const float *log_probs, bint opening) noexcept nogil:
        """Keep the likeliest allowed words in a heap, passing over hopeless blocks at once.

        With `opening`, only the words that give an acrostic's line its letter; without, the rest.
        """
        cdef const Node *node = &self.nodes[index]
        cdef float bar = -INFINITY if opening or self._owes_rhyme(node) else UNLIKELY
        cdef pair[float, int] entry
        cdef int start = FIRST_WORD, count = self.words.shape[0], end, token, hits
        self.likeliest.clear()
        while start < count:
            end = min(count, start + SCAN_BLOCK)
            hits = 0
            for token in range(start, end):
                hits += log_probs[token] > bar
            for token in range(start, end if hits else start):
                if log_probs[token] <= bar or not self._allows(node, token, log_probs):
                    continue
                if self.choices[token].keyword != NONE:
                    continue
                if opening != self._gives_initial(self.moves[node.step.state, self.words[token].shape], token):
                    continue
                self.likeliest.push_back(pair[float, int](-log_probs[token], token))
                push_heap(self.likeliest.begin(), self.likeliest.end())
                if <int>self.likeliest.size() > self.tuning.expansions:
                    pop_heap(self.likeliest.begin(), self.likeliest.end())
                    self.likeliest.pop_back()
                    bar = -self.likeliest.front().first
            start = end
        for entry in self.likeliest:
            self._add_step(index, entry.second, -entry.first)

    # Masks

    cdef inline bint _allows(self, const Node *node, int token, const float *log_probs) noexcept nogil:
        cdef const Word *word = &self.words[token]
        cdef int state = self.moves[node.step.state, word.shape]
        if state == NONE or (node.ends[self.line] == NONE and not self._may_rhyme(node, token)):
            return False
        if self.choices[token].bonus == -INFINITY:
            return False
        if word.syllables == 0 and node.step.token >= FIRST_WORD:
            if self.words[node.step.token].syllables == 0:
                return False
        if self.left[state] == 0 and word.flags & LEANS_BACK:
            return False
        if self.left[state] == 0 and self.plan[self.line].initial not in (0, word.initial):
            if not word.syllables or <Py_UCS4>self.plan[self.line].initial not in "вкс":
                return False  # only those three prepositions can still come before it
        # A reader takes the reading that the context makes likelier, whatever the meter wants.
        return word.rival == NONE or log_probs[token] >= log_probs[word.rival]

    cdef inline bint _gives_initial(self, int state, int token) noexcept nogil:
        return self.left[state] == 0 and self.words[token].initial == self.plan[self.line].initial

    cdef inline int _rhyme_partner(self, const Node *node) noexcept nogil:
        cdef int line
        for line in range(self.line):
            if self.plan[line].rhyme == self.plan[self.line].rhyme != NONE:
                return node.ends[line]
        return NONE

    cdef inline bint _owes_rhyme(self, const Node *node) noexcept nogil:
        return node.ends[self.line] == NONE and self._rhyme_partner(node) != NONE

    cdef inline bint _may_rhyme(self, const Node *node, int token) noexcept nogil:
        """It rhymes with the lines that it should, and with no others."""
        cdef const Word *word = &self.words[token]
        cdef const Word *other
        cdef int line
        for line in range(self.line):
            other = &self.words[node.ends[line]]
            if self.plan[line].rhyme == self.plan[self.line].rhyme != NONE:
                if word.near_rhyme != other.near_rhyme:
                    return False
                if word.rhyme != other.rhyme and self.tuning.near_rhyme == INFINITY:
                    return False
                if word.root == other.root or word.lemma == other.lemma:
                    return False
            elif word.near_rhyme == other.near_rhyme:
                return False
        return True

    # Scores

    cdef void _add_step(self, int parent, int token, float token_log_prob) noexcept nogil:
        cdef const Node *node = &self.nodes[parent]
        cdef const Choice *choice = &self.choices[token]
        cdef Step step = node.step
        cdef Context poet, verse
        cdef float style = self._style(node, token, &poet, &verse)
        step.parent, step.token = parent, token
        step.score += token_log_prob + choice.bonus + self.tuning.style * style
        step.score -= self._repetition(token)
        if token >= FIRST_WORD:
            step.state = self.moves[node.step.state, self.words[token].shape]
            step.score += self._noise(token) - self.move_costs[node.step.state, self.words[token].shape]
            if node.ends[self.line] == NONE:
                step.score -= self._rhyme_cost(node, token)
        if choice.keyword != NONE:
            if step.covered & (1u << choice.keyword) and self.words[token].flags & CONTENT:
                return
            step.covered |= 1u << choice.keyword
        if step.score == -INFINITY:
            return
        step.priority = step.score + step.promise - self._cost_to_finish(&step)
        if token < FIRST_WORD and self._owes_rhyme(node):
            step.priority -= self.tuning.pending_rhyme_cost
        if self.plan[self.line].initial and not self._gives_initial(step.state, token):
            step.priority -= INITIAL_COST
        self.steps.push_back(step)

    cdef float _style(self, const Node *node, int token, Context *poet, Context *verse) noexcept nogil:
        """How much likelier the poet is than all verse to write this; 0 for a word he never used."""
        cdef const Choice *choice = &self.choices[token]
        cdef float ratio = log_prob(self.poet, &node.poet, choice.poet_id, poet)
        ratio -= log_prob(self.verse, &node.verse, choice.verse_id, verse)
        if choice.poet_id == 0 or choice.verse_id == 0:
            return 0
        return max(-STYLE_LIMIT, min(STYLE_LIMIT, ratio))

    cdef float _repetition(self, int token) noexcept nogil:
        """A content word or a pair of words never comes twice; anything else costs more."""
        cdef const Word *word = &self.words[token]
        cdef const Word *earlier
        cdef float cost = 0
        cdef size_t back
        for back in range(self.history.size()):
            earlier = &self.words[self.history[back]]
            if earlier.lemma == word.lemma:
                if word.flags & MARK:
                    cost += 0 if token == COMMA else self.tuning.repeated_mark
                elif word.flags & CONTENT or back == 0:
                    return INFINITY
                elif self.history[0] >= FIRST_WORD and self.history[back + 1] == self.history[0]:
                    return INFINITY
                else:
                    cost += self.tuning.repeated_word * max(1, word.syllables)
            elif earlier.family == word.family and word.flags & earlier.flags & CONTENT:
                if NONE in (self.choices[token].keyword, self.choices[self.history[back]].keyword):
                    cost += self.tuning.repeated_family
        return cost

    cdef float _rhyme_cost(self, const Node *node, int token) noexcept nogil:
        cdef const Word *word = &self.words[token]
        cdef int partner = self._rhyme_partner(node)
        cdef float cost = 0 if word.flags & CONTENT else self.tuning.empty_rhyme
        if partner == NONE:
            return cost + (0 if self.plan[self.line].rhyme == NONE else self.choices[token].rhyme_cost)
        if word.flags & self.words[partner].flags & VERB:
            cost += self.tuning.verb_rhyme
        return cost + (0 if word.rhyme == self.words[partner].rhyme else self.tuning.near_rhyme)

    cdef inline float _noise(self, int token) noexcept nogil:
        """Gumbel noise that depends only on the seed and the lemma, so that seeds differ."""
        cdef float uniform = ((mix(self.seed + self.words[token].lemma) >> 41) + 0.5) / (1 << 23)
        return self.tuning.noise * (-logf(-logf(uniform)) - 0.5772)

    cdef float _cost_to_finish(self, const Step *step) noexcept nogil:
        """The line's remaining syllables, and missing keywords, dearer as room runs out."""
        cdef int left = self.left[step.state], keyword
        cdef float written = self.earlier_syllables + self.left[self.plan[self.line].start] - left
        cdef float missing = 0
        for keyword in range(self.urgency.shape[0]):
            if not step.covered & (1u << keyword):
                missing += self.urgency[keyword]
        return self.tuning.syllable_cost * left + missing * written / self.total_syllables

    # Ends of lines

    cdef void _close_line(self, int index, float line_log_prob, float promise) noexcept nogil:
        cdef Step step = self.nodes[index].step
        cdef int initial = self.plan[self.line].initial
        if (initial and self.words[step.token].initial != initial) or self._is_copied():
            return
        step.parent, step.token = index, LINE
        step.score += line_log_prob
        step.priority += line_log_prob + promise - step.promise
        step.promise, step.judged_slot = promise, self.nodes[index].slot
        self.closings.push_back(step)

    cdef bint _is_copied(self) noexcept nogil:
        """Whether the lines in `history` repeat known verse. Lines given by the user may."""
        cdef vector[uint32_t] text = vector[uint32_t](1, LINE_BREAK)
        cdef int number, line, token
        cdef size_t before
        for number in range(self.plan.shape[0]):
            line, before = self.line, text.size()
            for token in self.history:
                line -= token == LINE
                if token >= FIRST_WORD and self.plan[line].number == number:
                    if not self.plan[line].is_given:
                        text.push_back(self.words[token].spelling)
            if text.size() == before:
                text.push_back(UNWRITTEN)
            text.push_back(LINE_BREAK)
        return visit(
            <uint8_t *>&self.known_verse[0], self.known_verse.shape[0], text.data(), text.size(), False
        )

    cdef void _start_next_line(self, int width) noexcept nogil:
        self.earlier_syllables += self.left[self.plan[self.line].start]
        self.line += 1
        self._select(self.closings, width, -INFINITY)
        self.closings.clear()
        if self.line == self.plan.shape[0]:
            self.done.swap(self.beam)

    # Pruning

    cdef float _bar(self, int width) noexcept nogil:
        """What a hypothesis must promise to be worth a step, given the lines already finished."""
        if self.closings.empty():
            return -INFINITY
        stable_sort(self.closings.begin(), self.closings.end(), better)
        cdef float bar = self.closings[0].priority - self.tuning.margin
        if <int>self.closings.size() >= width:
            bar = max(bar, self.closings[width - 1].priority)
        return bar

    cdef void _select(self, vector[Step] &steps, int width, float bar) noexcept nogil:
        """Make the best steps the beam. Quotas keep it varied in rhymes, words and keywords."""
        cdef unordered_map[uint64_t, int] taken
        cdef uint64_t rhymes, wording, keywords
        cdef const Node *parent
        cdef Step step
        stable_sort(steps.begin(), steps.end(), better)
        self.beam.clear()
        for step in steps:
            if <int>self.beam.size() >= width or step.priority < bar:
                break
            parent = &self.nodes[step.parent]
            rhymes = parent.ends_key
            if step.token >= FIRST_WORD and parent.ends[parent.line] == NONE:
                rhymes = mix(rhymes + step.token)
            wording = mix(mix(rhymes + step.token) + parent.step.token)
            keywords = mix(step.covered + 1)
            if taken[wording] >= 2 or taken[rhymes] >= 2 + width // 8:
                continue
            if self.urgency.shape[0] and taken[keywords] > max(1, 2 * width // 3):
                continue
            taken[rhymes] += 1
            taken[wording] += 1
            taken[keywords] += 1
            self.beam.push_back(self._add_node(step))

    cdef int _add_node(self, Step step) noexcept nogil:
        cdef Node node
        cdef int line
        if step.parent == NONE:
            node.depth, node.ends_key = 0, 0
            for line in range(MAX_LINES):
                node.ends[line] = NONE
        else:
            node = self.nodes[step.parent]
            node.depth += 1
        node.step, node.line = step, self.line
        if step.token == LINE:
            start_context(self.poet, &node.poet)
            start_context(self.verse, &node.verse)
            if self.line < self.plan.shape[0]:
                node.step.state = self.plan[self.line].start
        else:
            self._style(&self.nodes[step.parent], step.token, &node.poet, &node.verse)
            if self.words[step.token].syllables and node.ends[self.line] == NONE:
                node.ends[self.line] = step.token
                node.ends_key = mix(node.ends_key + step.token)
        self.nodes.push_back(node)
        return self.nodes.size() - 1
