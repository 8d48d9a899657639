"""How much one request may ask of the server. docs/server.md states these."""

from composer.contest.rules import GENERATE_SECONDS

BODY_BYTES = 64 * 1024
SCAN_BODY_BYTES = 1024 * 1024
SCAN_CHARACTERS = 100_000
JSON_DEPTH = 8

RECEIVE_SECONDS = 10  # for a request's headers, and again for its body

# Work is counted in quatrains at `fast` effort.
EFFORT_WORK = {"fast": 1, "normal": 3, "best": 18}
WORK = 120
WRITING_SECONDS = 30.0  # for all the poems of one request

EXPECTED_WAIT_SECONDS = 1.5  # a request that would wait longer is refused at once
WAIT_SECONDS = 3.5  # ...and one that has waited this long, against expectation, is refused then
ANSWER_SECONDS = GENERATE_SECONDS - 0.75  # for a quatrain; the search may run a little over
