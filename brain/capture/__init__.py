"""The sources of candidates, one module each: `commit`, `text` and `rule_file`.

A source reads and proposes. It stores nothing: `brain.review` screens what it yields and queues it.
`message`, `markers` and `wording` read prose for all of them.
"""
