"""Who wrote a text."""

from .authors import Authors, attribute
from .known import read_known
from .results import Attribution, Evaluation

__all__ = ["Attribution", "Authors", "Evaluation", "attribute", "read_known"]
