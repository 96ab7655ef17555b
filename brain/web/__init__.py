"""The web page, which only reads.

`page` puts `static/` and the `libraries/` that the build adds into one document, `data` is what it shows, and `server`
hands both to one browser.
"""
