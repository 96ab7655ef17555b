"""The things `brain` talks about (entries, candidates, settings) and pure functions on their text.

Nothing here does I/O. Only `schema` imports pydantic, so warm reads can use all the rest.
"""
