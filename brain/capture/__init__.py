"""The sources of candidates. A source reads and proposes; `brain.review` screens what it yields and queues it.

- Commits: `commit` for one and `history` for the best of many. `lessons` reads a message, with `scoring`, `gist` and
  `packing`; `comments` reads a diff, with `literals`; `commit_paths` and `anchoring` tie a lesson to its code.
- What people and agents say: `text`, and `transcript` with `transcript_files`. `standing_work` reads one for a thread.
- Documents: `rules`, and other tools' `stores`.
- The code and the memory themselves: `drift` and `guide`.

`message`, `markers`, `wording` and `languages` read prose for all of them. `language_model` may reword what they find.
"""
