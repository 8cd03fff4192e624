"""Honest essays on set readings, alone and with colluding pairs planted among them."""

import random
from pathlib import Path

import echoline as api
from harness import parser, print_table

PAIRS, ALARM, EDITED = 10, 0.2, 0.08


def planted(essays: list[api.Document], share: float, seed: int) -> dict[str, api.Document]:
    """By the name of its source, each essay of which a share is now another's, lightly edited."""
    chance, copies = random.Random(seed), {}
    chosen = chance.sample(essays, 2 * PAIRS)
    for source, own in zip(chosen[:PAIRS], chosen[PAIRS:], strict=True):
        theirs, ours = source.text.split(), own.text.split()
        taken = theirs[: round(share * len(theirs))]
        edited = [chance.choice(ours) if chance.random() < EDITED else word for word in taken]
        kept = ours[: round((1 - share) * len(theirs))]
        copies[source.name] = api.Document(own.name, f"{' '.join(kept)}.\n\n{' '.join(edited)}")
    return copies


def alarms(essays: list[api.Document]) -> list[object]:
    with api.temporary() as warehouse:
        findings = list(warehouse.check_many(essays, peers=True))

    def over(with_common: bool) -> int:
        return sum(
            ALARM * one.words
            < sum(
                p.counted_words
                for p in one.passages
                if not p.quoted and (with_common or not p.common)
            )
            for one in findings
        )

    return [len(findings), over(True), over(False)]


def ranks(essays: list[api.Document], share: float, seed: int) -> list[object]:
    copies = planted(essays, share, seed)
    wanted = {frozenset([source, copy.name]) for source, copy in copies.items()}
    with api.temporary() as warehouse:
        warehouse.add({one.name: one for one in [*essays, *copies.values()]}.values())
        pairs = warehouse.pairs().pairs
    places = [n for n, one in enumerate(pairs, 1) if {one.a, one.b} in wanted and not one.common]
    return [f"{share:.0%}", len(places), sum(n <= PAIRS for n in places), max(places)]


if __name__ == "__main__":
    folder: Path = parser(__doc__).parse_args().data / "essays-dev/honest"
    honest = [api.Document(file.name, file.read_text("utf-8")) for file in sorted(folder.iterdir())]
    print_table(["essays", "over 20% unquoted", "and not common"], [alarms(honest)])
    print_table(
        ["copied", "planted pairs named, of 10", "in the top 10", "last place"],
        [ranks(honest, share, seed) for seed, share in enumerate((1, 0.75, 0.5, 0.25))],
    )
