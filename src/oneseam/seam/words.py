"""The little English that naming a helper needs."""

import itertools
import re
from collections.abc import Iterable

_VERBS = """
    add adjust align allocate append apply assemble assign attach build calculate cap check choose clamp
    clean clear close collapse collect combine compare compile compute configure construct convert copy
    count create decide decode delete derive detect determine discard drop dump emit encode ensure escape
    estimate expand extend extract fetch fill filter find finish fix flatten flush format gather generate
    get group guess handle increment infer init initialize insert join keep limit load look lookup make map
    mark match measure merge move normalise normalize open pad parse pick populate prepare print process
    prune pull push put raise rank read rebuild record reduce register reject remove render reorder replace
    report reset resolve restore reverse round save scale scan search select send set setup shift skip sort
    split start store strip substitute subtract sum swap tally tokenize transform translate trim truncate
    unpack update validate verify walk warn wrap write
"""
_VAGUE = """
    self cls result results res ret retval rv out output value values val var tmp temp data obj arg args
    kwargs item elem element idx index num str len none true false the new old cur curr buf buff flag orig
"""
VERBS = frozenset(_VERBS.split())
_VAGUE_WORDS = frozenset(_VAGUE.split())
_FILLERS = {
    "a",
    "an",
    "the",
    "any",
    "all",
    "our",
    "its",
    "each",
    "this",
    "that",
    "these",
    "some",
    "it",
    "out",
}
_OPENERS = {"now", "first", "then", "next", "finally", "also", "we", "lets", "let", "s", "just"}
_CLAUSES = {
    *("if", "when", "so", "because", "unless", "which", "since", "but", "and", "or", "as", "while", "where"),
    *("for", "from", "of", "in", "on", "to", "with", "by", "into", "based", "using", "before", "after", "at"),
}
_TAGS = {"fn", "func", "tmp"}
_MAX_PHRASE = 4


def words_in(text: str) -> list[str]:
    """The lower-case words of a phrase, or of a name in any style."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*", text)]


def telling(names: Iterable[str]) -> list[str]:
    """Those that say something, such as `rate` for `self.rate`, and not `i` or `result`."""
    phrases = ([word for word in words_in(name.rpartition(".")[2]) if word not in _TAGS] for name in names)
    return list(dict.fromkeys(" ".join(words) for words in phrases if any(map(_says_something, words))))


def _says_something(word: str) -> bool:
    return len(word.rstrip("0123456789")) > 2 and word not in _VAGUE_WORDS


def phrase_of(comment: str) -> list[str]:
    """The first clause of a comment, if it is short: `apply discount` for "Now apply a discount"."""
    words = words_in(re.split(r"[.,;:(]| -+ ", comment)[0])
    words = list(itertools.dropwhile(_OPENERS.__contains__, words))
    # "Check for a leading sign" says nothing until after its preposition.
    head, rest = words[:1], words[2:] if words[1:2] == ["for"] else words[1:]
    clause = itertools.takewhile(lambda word: word not in _CLAUSES, rest)
    phrase = [*head, *(word for word in clause if word not in _FILLERS)]
    return phrase if 1 < len(phrase) <= _MAX_PHRASE else []
