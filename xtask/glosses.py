"""Prints `word<TAB>english` for common words of other languages, for `xtask lexicon`.

Each word gets the English word nearest to it in a multilingual sentence model. A word that is
frequent but has no clear counterpart, such as a particle, gets "the".
Needs `pip install sentence-transformers`, and about five minutes on one core.
"""

import json
import re
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# The router reads scripts without spaces two characters at a time.
UNSPACED = re.compile("[一-鿿]{2}|[가-힯]{2}|[ぁ-ゖ]{2}")
SPACED = re.compile("[a-zß-öø-ÿ]{2,}|[а-яё]{2,}")
# Positions in the model's vocabulary, which is in order of frequency over all languages.
FUNCTION_WORDS = 450
FREQUENT_WORDS = 4000
MIN_SIMILARITY = 0.7

Vectors = NDArray[np.float32]


def download(repository: str, name: str) -> str:
    return Path(hf_hub_download(repository, name)).read_text(encoding="utf-8")


def foreign_words(pieces: list[str], english: set[str]) -> dict[str, int]:
    """Each word with its position. Multilingual BERT narrows them to the larger languages."""
    wikipedia = set(
        download("google-bert/bert-base-multilingual-cased", "vocab.txt").lower().split()
    )
    words: dict[str, int] = {}
    for position, piece in enumerate(pieces):
        word = piece.removeprefix("▁").lower()
        whole = piece.startswith("▁") and SPACED.fullmatch(word) and word in wikipedia
        if UNSPACED.fullmatch(word) or (
            whole and (word not in english or position < FUNCTION_WORDS)
        ):
            words.setdefault(word, position)
    return words


def main() -> None:
    pieces = [piece for piece, _ in json.loads(download(MODEL, "tokenizer.json"))["model"]["vocab"]]
    bert = download("google-bert/bert-base-uncased", "vocab.txt").split()
    ranked = [word for word in bert[bert.index("the") :] if re.fullmatch("[a-z]+", word)]
    gpt2 = {
        t[1:] for t in json.loads(download("openai-community/gpt2", "vocab.json")) if t[0] == "Ġ"
    }
    foreign = foreign_words(pieces, set(ranked) | gpt2)

    # Targets are lower-case English words that the model knows whole: no names, no fragments.
    whole = {piece[1:] for piece in pieces if piece.startswith("▁")}
    ranks = {
        word: rank
        for rank, word in enumerate(ranked)
        if word in gpt2 and (rank < 3000 or (word in whole and len(word) > 3))
    }
    targets = list(ranks)
    model = SentenceTransformer(MODEL)
    english, others = (model.encode(words, batch_size=256) for words in (targets, list(foreign)))
    centre = english.mean(axis=0)
    english, others = normalise(english - centre), normalise(others - centre)

    # Some words are near everything. Those, and rare ones, must be nearer to be chosen.
    crowding = np.sort(english @ others[::8].T, axis=1)[:, -10:].mean(axis=1)
    handicap = 0.5 * crowding + 0.02 * np.log(np.array(list(ranks.values())) + 100)
    for (word, position), vector in zip(foreign.items(), others, strict=True):
        similarities = english @ vector
        best = int((similarities - handicap).argmax())
        clear = similarities[best] > max(MIN_SIMILARITY, crowding[best] - 0.03)
        if position < FUNCTION_WORDS or not clear:
            if position < FREQUENT_WORDS or "ぁ" <= word[0] <= "ゖ":
                print(f"{word}\tthe")
        else:
            print(f"{word}\t{targets[best]}")


def normalise(vectors: Vectors) -> Vectors:
    unit: Vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit


if __name__ == "__main__":
    main()
