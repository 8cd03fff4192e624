"""Read a pattern: words with * and ? in them, (either|or), and {least,most} times."""

import re
import unicodedata
from collections import deque
from dataclasses import dataclass
from itertools import pairwise
from typing import NoReturn

from ....core.errors import UsageError
from ....indexer.analysis import word_offsets

LONGEST = 200  # words, counting each alternative and each repetition
_DEEPEST = 20  # brackets
_TOKEN = re.compile(r"\{[^{}]*\}|[()|]|\s+|[^\s(){}|]+|.")
_TIMES = re.compile(r"\{\s*([0-9]{1,9})?\s*(,)?\s*([0-9]{1,9})?\s*\}")
# What other query languages give a meaning to. To pass over it would answer another question.
_FOREIGN = re.compile(r"\.\.|…|(?<!\d)\.[*?]|[\[\]{}\\_#@%]")
_OPERATOR = re.compile(r"(?<![^\s(|])(?:AND|OR|NOT|NEAR(?:/\d+)?)(?![^\s)|])")
_LOOSE_HYPHEN = re.compile(r"^[-!]\w|\w-$")  # as for an ending, a sign or a word to leave out
_QUESTION_MARK = re.compile(r"(?<=\w) ?\?(?=\s|\Z)")
_PROSE = re.compile(r"[^\w *?|(){},'’-]|,\s|\A\W*\Z")  # a mark that no pattern has, or no word
_EMPHASIS = re.compile(r"(?<!\S)\*+(\w[^*]* [^*]*\w)\*+(?!\S)")
_PATTERN = re.compile(r"\*|(?<=\w)\|(?=\w)|\?(?=[a-z])|\{\d*,\d+\}")
_WILDCARDS = str.maketrans("*?", "00")  # a digit joins the letters around it, and parts Chinese


@dataclass(frozen=True)
class Slot:
    """One word, which is any of these."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Alternatives:
    branches: tuple["Items", ...]


Items = tuple[Slot | Alternatives, ...]


def parse(text: str, unit: str) -> Items:
    items: Items
    if unit in ("wordlen", "t9"):
        items = tuple(map(Slot, _of_digits(text, unit)))
    else:
        if unit != "cased":
            _refuse_operators(text)
        items = _Parser(text).whole()
        if has_bare_bar(text) and _repeats_a_neighbour(text):
            raise unclear_bar(text)
    if not sizes(items)[0]:
        raise UsageError("A pattern needs at least one word, or a * for one.")
    _check_size(_slots(items))
    return items


def _refuse_operators(text: str) -> None:
    """Among other capitals, as in TO BE OR NOT TO BE, they are words."""
    rest = _OPERATOR.sub("", text)
    if (found := _OPERATOR.search(text)) and rest.strip() and not rest.isupper():
        raise UsageError(
            f"A pattern has no {found[0]}. Write (either|or), or *{{0,4}} for words in between. "
            f"For the word itself, write {found[0].lower()}."
        )


def refuse_pattern(phrase: str) -> None:
    """A phrase's punctuation does not count, but where it has only a pattern's, one was meant."""
    if not _PROSE.search(phrase) and (found := _PATTERN.search(_EMPHASIS.sub(r"\1", phrase))):
        raise UsageError(
            f"`occurrences` takes a phrase, and would pass over the {found[0]} in "
            f"`{phrase:.200}`. For a pattern, use `concordance`."
        )


def without_question_marks(text: str) -> str:
    return _QUESTION_MARK.sub("", text)


def unclear_question_mark(text: str) -> UsageError:
    return UsageError(
        f"In a pattern a ? stands for one letter, and `{text:.200}` has no hits. "
        f"Punctuation is not searched: write `{without_question_marks(text):.200}`."
    )


def has_bare_bar(text: str) -> bool:
    """Whether it has a | that may have been meant to part phrases, as in `sperm whale|right`."""
    return "(" not in text and any(len(one.split()) > 1 for one in text.split("|")) and "|" in text


def unclear_bar(text: str) -> UsageError:
    words = re.sub(r"[^\s|]+(\s*\|\s*[^\s|]+)+", r"(\g<0>)", text)
    return UsageError(
        f"Outside brackets a | parts single words. For those, write `{words}`. "
        f"For either phrase, write `({text})`."
    )


def _repeats_a_neighbour(text: str) -> bool:
    """`of the|in the` would find "of the the" and "of in the", which hardly anyone means."""
    slots = [one.split("|") for one in re.sub(r"\s*\|\s*", "|", text.lower()).split()]
    return any((len(a) > 1) != (len(b) > 1) and {*a} & {*b} - {"*"} for a, b in pairwise(slots))


def sizes(items: Items) -> tuple[int, int]:
    """The fewest and the most words that match."""
    fewest = most = 0
    for item in items:
        found = [(1, 1)] if isinstance(item, Slot) else list(map(sizes, item.branches))
        fewest, most = fewest + min(one for one, _ in found), most + max(one for _, one in found)
    return fewest, most


def _slots(items: Items) -> int:
    return sum(1 if isinstance(one, Slot) else sum(map(_slots, one.branches)) for one in items)


def _check_size(slots: int) -> None:
    if slots > LONGEST:
        raise UsageError(f"A pattern may have {LONGEST} words. `occurrences` takes more.")


class _Parser:
    """Outside brackets a | parts the words beside it, and inside them whole phrases."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._left = deque(_TOKEN.findall("|".join(one.strip() for one in text.split("|"))))

    def whole(self) -> Items:
        items: list[Slot | Alternatives] = []
        while self._left:
            items += self._choice(0)
            if self._left and self._left.popleft() == ")":
                self._refuse("a ) with no ( before it")
        return tuple(items)

    def _choice(self, depth: int) -> Items:
        branches = [self._sequence(depth)]
        while self._takes("|"):
            branches.append(self._sequence(depth))
        if len(branches) == 1:
            return branches[0]
        if not all(branches):
            self._refuse("nothing on one side of a |. A word that may be missing is word{0,1}")
        slots = [one[0] for one in branches if len(one) == 1 and isinstance(one[0], Slot)]
        others = [one for one in branches if len(one) > 1 or isinstance(one[0], Alternatives)]
        merged = [(Slot(tuple(word for one in slots for word in one.words)),)] if slots else []
        return (Alternatives((*merged, *others)),) if others else merged[0]

    def _sequence(self, depth: int) -> Items:
        items: list[Slot | Alternatives] = []
        last: Items = ()  # what a count would repeat
        while self._left and self._left[0] not in "|)" and (depth or not self._left[0].isspace()):
            token = self._left.popleft()
            if token.startswith("{") and token.endswith("}"):
                items[len(items) - len(last) :], last = self._repeated(last, token), ()
            elif token == "(":
                items += (last := self._group(depth + 1))
            else:
                items += (words := self._words(token))
                last = words[-1:]
        return tuple(items)

    def _group(self, depth: int) -> Items:
        if depth > _DEEPEST:
            self._refuse(f"over {_DEEPEST} brackets within each other")
        items = self._choice(depth)
        if not self._takes(")"):
            self._refuse("a ( that is never closed")
        if not items:
            self._refuse("brackets with nothing in them")
        if self._left and self._left[0][0] in "*?":
            self._refuse("a * or ? straight after a ). What may be missing is (some words){0,1}")
        return items

    def _repeated(self, items: Items, token: str) -> Items:
        found = _TIMES.fullmatch(token)
        least, comma, most = found.groups() if found else (None, None, None)
        most = most if comma else least
        if not items or most is None or (least and not comma and found and found[3]):
            self._refuse(f"{token}. A count follows a word directly and has an end, as in *{{1,4}}")
        if not int(least or 0) <= int(most) > 0:
            self._refuse(f"{token}, which allows no word")
        _check_size(int(most) * _slots(items))
        optional = (Alternatives((items, ())),)
        return items * int(least or 0) + optional * (int(most) - int(least or 0))

    def _words(self, token: str) -> Items:
        """What the tokenizer parts, such as well-known, fills several slots."""
        if token.isspace():
            return ()
        symbols = (one for one in token if unicodedata.category(one)[0] == "S")
        foreign = found[0] if (found := _FOREIGN.search(token)) else next(symbols, None)
        if foreign in ("..", "…"):
            self._refuse("dots. A gap of one to four words is *{1,4}")
        if _LOOSE_HYPHEN.search(token):
            self._refuse(f"{token}. Signs are not searched, and a word's part is *ing or un*")
        starts, ends = word_offsets(token.translate(_WILDCARDS))
        if foreign or not len(starts):
            self._refuse(
                f"{foreign or token}, which cannot be searched for. "
                "A pattern has words, * and ? for letters, *{1,4} for a gap, and (either|or)"
            )
        return tuple(Slot((token[start:end],)) for start, end in zip(starts, ends, strict=True))

    def _takes(self, token: str) -> bool:
        if is_next := bool(self._left) and self._left[0] == token:
            self._left.popleft()
        return is_next

    def _refuse(self, what: str) -> NoReturn:
        raise UsageError(f"The pattern `{self._text:.200}` has {what}.")


def _of_digits(text: str, unit: str) -> list[tuple[str, ...]]:
    text = "|".join(one.strip() for one in text.split("|"))
    # In the T9 code, 0 and 1 stand for what lies between words.
    slot = r"[\d*](?:\|\d)*" if unit == "wordlen" else r"[2-9*]+(?:\|[2-9*]+)*"
    if re.search(r"[^0-9*|\s]", text) or "|" in re.sub(slot, "", text):
        raise UsageError(f"A pattern of {unit} has digits, * and a|b only, unlike {text}.")
    return [tuple(one.split("|")) for one in re.findall(slot, text)]
