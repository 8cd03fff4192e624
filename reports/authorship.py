"""The page that shows who wrote some texts, and why to believe it or not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, isfinite, nan
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from .. import api
from .charts import Axis, Series, bars, lines, scatter
from .page import Page, render, short_names

if TYPE_CHECKING:
    from ..api import Attribution, Evaluation
    from ..queries.engine.session import Session

_AUTHORS, _QUERIES, _LABELLED = 6, 40, 8  # the most that the charts show, and name
_VOTING = 20  # known documents by each author in the two-vote plot
_LETTERS = 30
_WIDEST_TABLE = 12  # authors; with more, the confusion table is a list

_KNOWN = """
SELECT doc_id, name, author FROM documents
WHERE author IS NOT NULL AND words > 0 AND ($among::BIGINT[] IS NULL OR doc_id IN $among)
ORDER BY name
"""
_VOTES = """
SELECT voter, score
FROM author_scores($text, 'agreement', among := $among, held_out := $held_out)
WHERE author = $author
"""


def attribution_page(
    session: "Session",
    among: list[int] | None,
    answers: Sequence["Attribution"],
    evaluation: "Evaluation | None",
) -> Page:
    judged = [answer for answer in answers if answer.candidates and not answer.too_short]
    charts = _Charts(session, among, judged[:_QUERIES], [answer.query for answer in answers])
    title = charts.short[answers[0].query] if len(answers) == 1 else "Who wrote these texts?"
    return render(
        "attribution.html",
        title=title if answers else "The known authors",
        kind="Authorship",
        answers=answers,
        explained=[(answer, _candidates(answer)) for answer in charts.answers],
        unexplained=len(judged) - len(charts.answers),
        evaluation=evaluation,
        widest_table=_WIDEST_TABLE,
        short=charts.short,
        charts=charts,
    )


def _candidates(answer: "Attribution") -> Markup:
    return bars("The likeliest authors, by score", dict(answer.candidates))


class _Charts:
    """Each has a series per author, the likeliest first, and then one for the queries."""

    def __init__(
        self,
        session: "Session",
        among: list[int] | None,
        answers: Sequence["Attribution"],
        names: Iterable[str],
    ) -> None:
        self._session, self._among, self.answers = session, among, answers
        self._shares = self._rows("FROM author_distributions($among)")
        points = Counter(dict.fromkeys((row["author"] for row in self._shares), 0))
        for answer in answers:
            for place, candidate in enumerate(answer.candidates):
                points[candidate.author] += len(answer.candidates) - place
        self.authors = [author for author, _ in points.most_common(_AUTHORS)]
        self.hidden_authors = len(points) - len(self.authors)
        known = self._rows(_KNOWN)
        self._known = {
            author: [row for row in known if row["author"].casefold() == author.casefold()]
            for author in self.authors
        }
        self.short = short_names([*names, *(row["name"] for row in known)])
        self._own_shares = [
            session.records("FROM distributions($text)", {"text": answer.text})
            for answer in answers
        ]

    def two_votes(self) -> Markup:
        series = []
        for author, known in self._known.items():
            some = known[:: max(1, ceil(len(known) / _VOTING))]
            votes = [self._votes(self._text(row["doc_id"]), [row["doc_id"]]) for row in some]
            series.append(self._series(author, votes, [row["name"] for row in some]))
        series += self._queries([self._votes(answer.text, None) for answer in self.answers])
        sizes = [abs(vote) for one in series for vote in (*one.x, *one.y) if isfinite(vote)]
        # Zero lies in the middle, so that the four quadrants can be seen.
        reach = 1.1 * (max(sizes, default=0) or 1)
        x, y = (Axis(f"{name} vote", low=-reach, high=reach) for name in ("8-gram", "compression"))
        return scatter(f"Two votes for {self.authors[0]}", series, x, y)

    def style_map(self) -> Markup:
        rows = self._session.records(
            "FROM style_map($texts, $among)",
            {
                "texts": [answer.text for answer in self.answers],
                "among": [row["doc_id"] for known in self._known.values() for row in known],
            },
        )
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
        rows = self._rows(_VOTES, text=text, held_out=held_out, author=self.authors[0])
        votes = {row["voter"]: row["score"] for row in rows}
        return votes.get("ngram", nan), votes.get("bcl", nan)

    def _text(self, doc_id: int) -> str:
        return self._session.searcher.document(doc_id).text

    def _rows(self, query: str, **given: object) -> list[dict[str, Any]]:
        return self._session.records(query, {"among": self._among, **given})


class Authors(api.Authors):
    def report(
        self, attributions: Iterable["Attribution"] = (), evaluation: "Evaluation | None" = None
    ) -> Page:
        """One HTML page with the answers, their evidence, and charts of the authors' styles."""
        return attribution_page(self._store.session, self._among, list(attributions), evaluation)
