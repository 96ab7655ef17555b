"""Choosing what memory to serve, and wording it for an agent. All of it runs on warm reads.

`signals`, `vocabulary` and `semantic` are the evidence by which `ranking` and `searching` order entries, and `vetting`
checks those against the code. `selection` decides what applies, `context` and `asides` fit it into a budget, and
`conversation` leaves out what a session has seen. `routing` makes the skill plan.
"""
