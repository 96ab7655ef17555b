"""Which imported entries a host reads from its own rule files, so that an export need not repeat them."""

from collections.abc import Callable

from brain.capture.rule_files.files import Files
from brain.capture.rule_files.follow import words_of
from brain.capture.rule_files.tree import Tree
from brain.git.repo import Repo
from brain.hosts.host import Export, Host
from brain.model.entry import Entry
from brain.review.screening import screen
from brain.store import host_rules


def is_in_own_files(repo: Repo, host: Host, export: Export, cited: set[str]) -> Callable[[Entry], bool]:
    """`cited` are the files that the entries were imported from."""
    sources = Files(Tree(repo), screen)  # a rule may since have moved to one of the host's files
    loaded = host_rules.loaded(repo, host, {*cited, *sources.catalogue.sources})
    loaded |= cited & {export.main}  # even if the host passes it over, its rules must not be written into it again
    own_rules = {rule.id for file in loaded for rule in sources.at(file)}
    return lambda entry: entry.source["file"] in loaded or words_of(entry) in own_rules
