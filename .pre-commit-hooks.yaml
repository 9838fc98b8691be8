- id: handoff-check
  name: handoff check
  description: Finds handoffs that are incomplete, hold a secret, or are no longer true
  entry: handoff check --only-handoffs
  language: python
  types: [markdown]
  require_serial: true
