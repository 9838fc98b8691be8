"""One file a rule or close family, with its explanation and fix. Pure: (handoff, facts) -> findings."""
