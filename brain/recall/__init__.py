"""Choosing what memory to serve, and wording it for an agent.

`ranking` orders entries, `context` fits them into a budget, and `conversation` leaves out what a session has seen.
All of it runs on warm reads, so it imports nothing slow.
"""
