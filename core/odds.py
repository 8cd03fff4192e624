from math import tanh


def chance(log_odds: float) -> float:
    """The logistic function, in a form that cannot overflow."""
    return 0.5 + tanh(log_odds / 2) / 2
