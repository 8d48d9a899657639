"""The endpoints that need no network: poets, scansion and rhymes."""

from falcon.asgi import Request, Response

from composer.composing.composer import Composer
from composer.composing.rhyme_finder import rhymes
from composer.errors import RequestError
from composer.prosody.scansion import scan
from composer.web import bodies, limits
from composer.web.queueing import Queue

RHYME_FIELDS = {
    "word": str,
    "syllables": int,
    "part_of_speech": str,
    "poet": str,
    "topic": str,
    "limit": int,
}
CHARACTERS_PER_UNIT = 1000  # scanning them is about as much work as finding a word's rhymes


class Reference:
    """They have a queue of their own, so that they never wait for a poem."""

    def __init__(self, composer: Composer) -> None:
        self._composer = composer
        self._queue = Queue(seconds_per_unit=0.03)

    async def on_get_poets(self, req: Request, resp: Response) -> None:
        poets = [
            {"id": poet.id, "name": poet.name, "forms": [one._asdict() for one in poet.habits]}
            for poet in self._composer.poets()
        ]
        bodies.send(resp, {"poets": poets})

    async def on_post_scan(self, req: Request, resp: Response) -> None:
        body = await bodies.read_object(req, limits.SCAN_BODY_BYTES)
        bodies.check_fields(body, {"text": str}, required="text")
        text = body["text"]
        if len(text) > limits.SCAN_CHARACTERS:
            raise RequestError(
                f"text has {len(text):,} characters; the limit is {limits.SCAN_CHARACTERS:,}"
            )
        work = 1 + len(text) // CHARACTERS_PER_UNIT
        await self._queue.run(lambda waited: bodies.send(resp, scan(text).to_json()), work)

    async def on_post_rhymes(self, req: Request, resp: Response) -> None:
        body = await bodies.read_object(req)
        bodies.check_fields(body, RHYME_FIELDS, required="word")
        folder = self._composer.models.folder
        found = await self._queue.run(lambda waited: rhymes(**body, models=folder), work=1)
        bodies.send(resp, found.to_json())
