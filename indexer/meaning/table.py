"""The model's embedding table, made fit for telling what some words say without the network."""

from collections.abc import Sequence

import numpy as np

from ...core.kernel import Floats, Ints
from ..analysis import detect_languages

SCALE = 400  # of a piece of full weight, whose coordinates then still fit in a byte
_COMMON, _RARE = 7.5, 12  # nats; a piece's weight rises from 0 to 1 between these surprisals
_WITHIN_WORD = 0.6  # the weight of a piece that opens no word
_FEWEST_PIECES = 300  # of a language that gets centres
_FIRST_UNSPACED = 0x2E00


def weighted_table(rows: Floats, pieces: Sequence[tuple[str, float]]) -> Ints:
    """From each piece with its log-probability. No text is needed, so no corpus can bias it."""
    spellings, surprisals = [one for one, _ in pieces], -np.array([one for _, one in pieces])
    rows = rows[: len(pieces)] / np.linalg.norm(rows[: len(pieces)], axis=1, keepdims=True)
    weights = np.clip((surprisals - _COMMON) / (_RARE - _COMMON), 0, 1) * list(
        map(_bulk, spellings)
    )
    # What sets a language apart would outweigh what is said in it, so those directions go.
    languages = np.array(detect_languages([one.replace("▁", " ") + " " for one in spellings]))
    centres = [
        (shares * weights)[own].astype(np.float32) @ rows[own]
        for own in (languages == language for language in np.unique(languages))
        if own.sum() > _FEWEST_PIECES
        for shares in (np.exp(-surprisals), np.ones(len(pieces)))
    ]
    basis = np.linalg.qr(np.array(centres).reshape(-1, rows.shape[1]).T)[0]
    rows -= rows @ basis @ basis.T
    rows *= (SCALE * weights / np.linalg.norm(rows, axis=1))[:, None]
    return np.asarray(np.clip(rows.round(out=rows), -127, 127, out=rows), np.int8)


def has_all_rows(table: Ints, pieces: Sequence[tuple[str, float]]) -> bool:
    """Whether only the rows of the commonest pieces are zero, as they were made."""
    return len(table) == len(pieces) and all(
        -pieces[row][1] < _COMMON + 1 or not _bulk(pieces[row][0])
        for row in np.flatnonzero(~table.any(axis=1)).tolist()
    )


def _bulk(piece: str) -> float:
    """Short pieces, and endings, say less."""
    letters = piece.lstrip("▁")
    if not letters:
        return 0.0
    if ord(letters[0]) > _FIRST_UNSPACED:
        return min(3 * len(letters) + 1, 5) / 5
    return min(len(letters) + 1, 5) / 5 * (1 if piece != letters else _WITHIN_WORD)
