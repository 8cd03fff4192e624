"""The page that shows who wrote some texts, and why to believe it or not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, isfinite, nan
from typing import TYPE_CHECKING

from markupsafe import Markup

from .. import api
from ..api import Attribution, Evaluation
from ..queries.engine.macros import call
from .charts import Axis, Series, bars, lines, scatter, strips
from .page import Page, render, short_names

if TYPE_CHECKING:
    from ..queries.engine.searcher import Searcher

_AUTHORS, _QUERIES, _LABELLED = 6, 40, 8  # the most that the charts show, and name
_VOTING = 20  # known documents by each author in the two-vote plot
_LETTERS = 30
_WIDEST_TABLE = 12  # authors; with more, the confusion table is a list


class Authors(api.Authors):
    def report(
        self, attributions: Iterable[Attribution] = (), evaluation: Evaluation | None = None
    ) -> Page:
        """One HTML page with the answers, their evidence, and charts of the authors' styles."""
        answers = list(attributions)
        judged = [answer for answer in answers if answer.candidates and not answer.too_short]
        with self._store.searchers.acquire() as searcher:
            names = [answer.query for answer in answers]
            charts = _Charts(searcher, self._among, judged[:_QUERIES], names)
            title = charts.short[names[0]] if len(answers) == 1 else "Who wrote these texts?"
            return render(
                "attribution.html",
                title=title if answers else "The known authors",
                kind="Authorship",
                answers=answers,
                claims=[(one, _claim(one)) for one in sorted(answers, key=_suspicion) if one.claim],
                explained=[(answer, _candidates(answer)) for answer in charts.answers],
                unexplained=len(judged) - len(charts.answers),
                evaluation=evaluation,
                widest_table=_WIDEST_TABLE,
                short=charts.short,
                charts=charts,
            )


def _suspicion(answer: Attribution) -> tuple[bool, float]:
    return answer.claim != "contradicted", answer.claim_probability or 1


def _claim(answer: Attribution) -> Markup | None:
    if not (evidence := answer.claim_evidence):
        return None
    rows = {
        "this text": [evidence.score],
        f"by {answer.claimed}": evidence.own,
        "by others": evidence.impostors,
    }
    half = (max(map(max, rows.values())) - min(map(min, rows.values()))) / 300
    marks = {name: [(one - half, one + half) for one in some] for name, some in rows.items()}
    return strips(f"How much each text is like {answer.claimed}", marks, Axis("score"))


def _candidates(answer: Attribution) -> Markup:
    return bars("The likeliest authors, by score", dict(answer.candidates))


class _Charts:
    """Each has a series per author, the likeliest first, and then one for the queries."""

    def __init__(
        self,
        searcher: "Searcher",
        among: list[int],
        answers: Sequence[Attribution],
        names: Iterable[str],
    ) -> None:
        self._searcher, self._among, self.answers = searcher, among, answers
        self._shares = call("author_distributions", searcher, among=among)
        points = Counter(dict.fromkeys((row["author"] for row in self._shares), 0))
        for answer in answers:
            for place, candidate in enumerate(answer.candidates):
                points[candidate.author] += len(answer.candidates) - place
        self.authors = [author for author, _ in points.most_common(_AUTHORS)]
        self.hidden_authors = len(points) - len(self.authors)
        stored = (one for one in searcher.narrowed(among) if one.author and len(one))
        known = sorted(stored, key=lambda document: document.name)
        self._known = {
            author: [one for one in known if str(one.author).casefold() == author.casefold()]
            for author in self.authors
        }
        self.short = short_names([*names, *(one.name for one in known)])
        self._own_shares = [call("distributions", text=answer.text) for answer in answers]

    def two_votes(self) -> Markup:
        series = []
        for author, known in self._known.items():
            some = known[:: max(1, ceil(len(known) / _VOTING))]
            votes = [self._votes(one.text, [one.doc_id]) for one in some]
            series.append(self._series(author, votes, [one.name for one in some]))
        series += self._queries([self._votes(answer.text, None) for answer in self.answers])
        sizes = [abs(vote) for one in series for vote in (*one.x, *one.y) if isfinite(vote)]
        # Zero lies in the middle, so that the four quadrants can be seen.
        reach = 1.1 * (max(sizes, default=0) or 1)
        x, y = (Axis(f"{name} vote", low=-reach, high=reach) for name in ("8-gram", "compression"))
        return scatter(f"Two votes for {self.authors[0]}", series, x, y)

    def style_map(self) -> Markup:
        texts = [answer.text for answer in self.answers]
        among = [one.doc_id for known in self._known.values() for one in known]
        rows = call("style_map", self._searcher, texts=texts, among=among)
        series = []
        for author in self.authors:
            own = [row for row in rows if row["author"] == author]
            places = [(row["x"], row["y"]) for row in own]
            series.append(self._series(author, places, [row["name"] for row in own]))
        series += self._queries([(row["x"], row["y"]) for row in rows if row["text_no"]])
        return scatter("A map of the texts", series, Axis("first axis"), Axis("second axis"))

    def word_lengths(self) -> Markup:
        series = [
            Series(name, map(int, shares), shares.values())
            for name, shares in self.shares("word length").items()
        ]
        x, y = Axis("letters in a word", low=1, high=16), Axis("words", low=0, form="{:.0%}")
        return lines("Word lengths", series, x, y)

    def letters(self) -> list[tuple[str, list[float]]]:
        """The commonest letters, each with its share in every series."""
        columns = self.shares("letter").values()
        totals: Counter[str] = Counter()
        for shares in columns:
            totals.update(shares)
        return [
            (letter, [shares.get(letter, 0) for shares in columns])
            for letter, _ in totals.most_common(_LETTERS)
        ]

    def shares(self, kind: str) -> dict[str, dict[str, float]]:
        """By series and value. The queries' is the mean of theirs."""
        series: dict[str, dict[str, float]] = {author: {} for author in self.authors}
        for row in self._shares:
            if row["kind"] == kind and row["author"] in series:
                series[row["author"]][row["value"]] = row["share"]
        mean: dict[str, float] = defaultdict(float)
        for row in (row for own in self._own_shares for row in own if row["kind"] == kind):
            mean[row["value"]] += row["share"] / len(self.answers)
        return {**series, self._queries_name: mean} if self.answers else series

    @property
    def _queries_name(self) -> str:
        return "(this text)" if len(self.answers) == 1 else "(these texts)"

    def _queries(self, places: Sequence[tuple[float, float]]) -> list[Series]:
        names = [answer.query for answer in self.answers]
        is_labelled = len(names) <= _LABELLED
        return [self._series(self._queries_name, places, names, is_labelled)] if names else []

    def _series(
        self,
        name: str,
        places: Sequence[tuple[float, float]],
        documents: Sequence[str],
        is_labelled: bool = False,
    ) -> Series:
        tips = [self.short[document] for document in documents]
        xs, ys = [x for x, _ in places], [y for _, y in places]
        return Series(name, xs, ys, tips if is_labelled else (), tips)

    def _votes(self, text: str, held_out: list[int] | None) -> tuple[float, float]:
        given = {"text": text, "method": "agreement", "among": self._among, "held_out": held_out}
        rows = call("author_scores", self._searcher, **given)
        votes = {row["voter"]: row["score"] for row in rows if row["author"] == self.authors[0]}
        return votes.get("ngram", nan), votes.get("bcl", nan)
