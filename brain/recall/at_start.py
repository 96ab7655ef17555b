"""What to offer when a conversation opens, beside the rules that always apply. Nothing has been asked yet."""

from brain.git.repo import TRUNKS
from brain.recall import at_prompt
from brain.recall.offers import Offer, merged
from brain.recall.signals import MAX_PATHS
from brain.recall.vetting import Vetter
from brain.store.lookup import Lookup

_SMALL = 8  # a memory of up to this many entries is listed, as that costs no more than one entry told whole


def offers(lookup: Lookup, vetter: Vetter, *, padded: bool) -> list[Offer]:
    """The branch's name and the changed files hint at the work. A hint earns titles only."""
    if not lookup.size:
        return []
    branch, changed = lookup.index.repo.branch_and_changes()
    subject = "" if branch in TRUNKS else branch.rpartition("/")[2]
    paths = vetter.with_former_names(changed[:MAX_PATHS])
    found = at_prompt.by_hearsay(at_prompt.judge(lookup, subject, paths, None), "the branch") if subject else []
    found += [one._replace(why=f"by the changes: {one.why}") for one in at_prompt.on_files(lookup, vetter, paths)]
    found = merged(found)[: at_prompt.MOST]
    if padded and lookup.size <= _SMALL and not lookup.index.is_partial:
        waiting = lookup.own_recipes()
        found += [Offer(key, "the memory is small", False) for key in lookup.index.served() if key not in waiting]
    return merged(found)
