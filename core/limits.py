"""The most that a command or a macro takes. docs/limits.md lists these and the others."""

from .errors import UsageError

QUERY_CHARS = 30_000_000  # a text that is given to a query
DOCUMENT_WORDS = 60_000_000  # a stored one; pyarrow cuts a row group at 2**26 rows
RESULT_CHARS = 1_000_000_000  # the text in the rows of one call of a macro


def too_long(text: str) -> str:
    """In words that follow the text's name."""
    return f"has {len(text):,} characters, which is over the limit of {QUERY_CHARS:,}. Split it."


def refuse_large_result(chars: int, advice: str) -> None:
    if chars > RESULT_CHARS:
        raise UsageError(f"The result would hold over {RESULT_CHARS:,} characters. {advice}")
