"""From a source to a queued candidate. Everything here reads and proposes; `brain.review` alone writes memory.

Each source has a folder: `commits`, `rule_files`, `transcripts`, `text`, `other_tools` and `drift`. They share `prose`,
which reads sentences, and `language_model`, which may reword what they find. What they propose goes through `proposals`
into the queue. `pending` first finishes what the git hooks have noted, and `background` starts the worker that does so.
`learn` picks the best of a long past, and `evidence` shows a reviewer what a candidate came from;
`code_today` shows what is left of it. `polish` has a model reword what waits.
`questions` asks an agent for the lesson of its own commit. `second_process` lets long work use two cores.
"""
