"""Writes the parts of a model folder."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from verse_ext import copying

from composer.composing.features import Tables
from composer.composing.lexicon import Lexicon, fingerprint
from composer.composing.ngrams import sentence
from composer.composing.poets import NGRAMS, Poet
from composer.russian.text import ACUTE
from composer.training.dataset import Dataset, Kind
from composer.training.export import export
from composer.training.habits import count_habits
from composer.training.kneser_ney import write_arpa
from composer.training.model import Network
from composer.training.poet_folder import write_poet
from composer.training.shipped_poets import SHIPPED_POETS
from composer.training.vocabulary import Text, Vocabulary

VERSE_MIN_COUNTS = (4, 12, 12)
STYLE_WEIGHT = 0.1  # the network knows these poets already, and more costs sense
FINGERPRINT_BITS = 5  # for each word and each line


def write_ngrams(texts: Sequence[Text], folder: Path) -> None:
    """The model of all verse, and a folder for each shipped poet whom the corpus has."""
    poems = [text for text in texts if text.kind == Kind.VERSE and not text.heldout]
    folder.mkdir(parents=True, exist_ok=True)
    lines = (sentence(line) for poem in poems for line in poem.lines)
    write_arpa(lines, folder / NGRAMS, VERSE_MIN_COUNTS)
    for poet_id, portrait in SHIPPED_POETS.items():
        own = [
            [[token.replace(ACUTE, "") for token in line] for line in poem.lines]
            for poem in poems
            if poem.author == portrait.author
        ]
        if not (habits := count_habits(own)):
            continue
        poet = Poet(
            poet_id,
            folder / "poets" / poet_id,
            portrait.name,
            portrait.author,
            STYLE_WEIGHT,
            portrait.steps,
            portrait.near_rhymes,
            habits,
        )
        write_poet(poet, own)


def write_lexicon(texts: Sequence[Text], vocabulary: Vocabulary, folder: Path) -> None:
    prints = [fingerprint(text.lines) for text in texts if text.kind in (Kind.VERSE, Kind.TAUGHT)]
    known_verse = np.zeros(FINGERPRINT_BITS * sum(map(len, prints)) // 8 + 1024, np.uint8)
    for one in prints:
        copying.remember(known_verse, one)
    listed = slice(vocabulary.listed)
    Lexicon.save(folder, vocabulary.words[listed], vocabulary.popularity[listed], known_verse)


@torch.no_grad()
def write_network(
    network: Network, data: Dataset, tables: Tables, listed: int, folder: Path
) -> None:
    """`listed` is the size of the lexicon, whose vectors are worked out once, here."""
    network.cpu().eval()
    vectors = network.embedder(
        torch.tensor(data.word_rows[:listed]).long(),
        torch.tensor(data.vectors[data.word_vector[:listed]]).float(),
        torch.tensor(data.word_bits[:listed]),
        torch.tensor(data.prior[:listed]),
    )
    (folder / "network").mkdir(parents=True, exist_ok=True)
    tables.save(folder / "network" / "tables.json")
    export(network, vectors.numpy(), data.prior[:listed], folder / "network")
