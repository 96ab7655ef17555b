"""The terminal browser.

`panes` is the screen, `pages` what each tab lists, and `details` how one row reads. `app` adds the review's keys, which
`reviewing` carries out, and `dialogs` ask. Users' words go in as `Text`, which is never read as markup.
"""
