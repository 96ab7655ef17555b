"""The index's tables."""

VERSION = 20  # raise it whenever parsing, splitting into words, cues or this schema changes
SCHEMA = """
CREATE TABLE files (
    row INTEGER PRIMARY KEY, scope TEXT, name BLOB, stamp TEXT, digest TEXT, changed INTEGER,
    problem TEXT,  -- why it could not be parsed
    conflicted INTEGER,  -- whether that is an unfinished merge
    clash TEXT,    -- which other file has its id
    key TEXT, id TEXT, label TEXT, title TEXT, kind TEXT, always INTEGER, importance INTEGER,
    commit_hash TEXT, rule_file TEXT, tags TEXT, created TEXT, expires TEXT, supersedes TEXT, own_status TEXT,
    status TEXT,   -- null while the entry is broken, clashes, or is hidden by a nearer scope
    UNIQUE (scope, name)
);
CREATE INDEX files_by_key ON files (key);
CREATE TABLE entries (row INTEGER PRIMARY KEY, title_stems TEXT, stems TEXT, length INTEGER, json TEXT);
CREATE INDEX files_by_kind ON files (kind);
CREATE INDEX files_always ON files (always) WHERE always;
CREATE INDEX files_weighty ON files (importance) WHERE importance = 2;
CREATE INDEX files_by_change ON files (changed);
CREATE INDEX files_imported ON files (rule_file) WHERE rule_file NOT NULL;
CREATE INDEX files_broken ON files (row) WHERE coalesce(problem, clash) NOT NULL;
CREATE TABLE paths (row INTEGER, pattern TEXT, folder TEXT, family TEXT, expression TEXT);
CREATE INDEX paths_by_row ON paths (row);
CREATE INDEX paths_by_pattern ON paths (pattern);
CREATE INDEX paths_by_folder ON paths (folder);
CREATE INDEX paths_by_family ON paths (family);
CREATE INDEX paths_with_globs ON paths (expression) WHERE expression NOT NULL;
CREATE TABLE links (row INTEGER, relation TEXT, target TEXT);
CREATE INDEX links_by_row ON links (row);
CREATE INDEX links_by_target ON links (target);
-- A term's words (as phrases, and as name keys), triggers, symbols, the state, and whether it has a check.
-- Also the cues of commands and of new code, as JSON, each under a role that ends in the word to look it up by.
CREATE TABLE names (row INTEGER, role TEXT, name TEXT);
CREATE INDEX names_by_row ON names (row);
CREATE INDEX names_by_role ON names (role, name);
CREATE TABLE spellings (length INTEGER, word TEXT, PRIMARY KEY (length, word)) WITHOUT ROWID;
-- What an entry was before each change that we saw.
CREATE TABLE history (time INTEGER, key TEXT, json TEXT);
CREATE VIRTUAL TABLE words USING fts5 (title, body, other, tokenize = "porter unicode61 categories 'L* N* M*'");
-- It has one row, from the time that the index is first finished. Nobody reads an index that is not whole.
CREATE TABLE listing (statuses BLOB, is_whole INTEGER)
"""


def tag_list(tags: list[str]) -> str:
    """Tags joined and surrounded by newlines, so that a substring test with `tag_list([tag])` finds a whole tag."""
    return "\n".join(["", *tags, ""]).casefold()
