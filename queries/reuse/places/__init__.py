"""Where short stretches of a query stand in the stored documents: seed, vote, align."""
