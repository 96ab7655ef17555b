"""From proposal to memory. This package is the only writer of entries.

`intake` screens proposals and queues them, and `lineage` keeps them in step with rewritten commits. `safety` says
which are safe. `gate.promote` is the one way into memory; `decisions` dismisses, undoes and restores.
All of them work at a `Desk`, which holds the clone's write lock.
"""
