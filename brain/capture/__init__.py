"""The sources of candidates, one module each: `commit`, `text`, `transcript`, `rules` and `stores`.

A source reads and proposes. It stores nothing: `brain.review` screens what it yields and queues it.
`message`, `markers` and `wording` read prose for all of them.
"""
