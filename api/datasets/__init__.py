"""Collections whose rows pass through `dedup` as they came."""
