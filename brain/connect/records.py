"""Making a host's edits all together, and remembering enough to put each file back as it was."""

import base64
import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from brain import atomic
from brain.connect import edits
from brain.git import absent
from brain.git.repo import Repo
from brain.hosts.site import Part, Plan, Site, Steering
from brain.model.encoding import read
from brain.model.errors import BrainError, require_version
from brain.store.entry_files import digest

FORMAT_VERSION = 1


def _next_bytes(site: Site, plan: Plan, change: Callable[[str, Part], str]) -> dict[Path, bytes]:
    """Return the new bytes of each file that would change, as `change` adds or removes our parts.

    A file that cannot be read stops the whole host, before anything is written.
    """
    planned: dict[Path, bytes] = {}
    for file, part in plan:
        real = Path(os.path.realpath(file))
        name = file.relative_to(site.root).as_posix() if file.is_relative_to(site.root) else str(file)
        if not site.user and not atomic.inside(site.root, real):
            raise BrainError(f"{name} leads outside the work tree.")
        try:
            old = planned[real] if real in planned else atomic.read(real) or b""
            before, encoding = read(old, name)
            text = change(before, part)
            if text == before:
                planned[real] = old
            else:
                planned[real] = text.encode(encoding) if text.strip() else b""
        except (ValueError, RecursionError, OSError) as error:
            raise BrainError(f"{name} cannot be changed: {getattr(error, 'strerror', None) or error}.") from None
    return {file: data for file, data in planned.items() if data != (atomic.read(file) or b"")}


def missing(site: Site, plan: Plan) -> list[Path]:
    """Files that lack something of ours, if any does. What an earlier release wrote will do."""
    settings = [file for file, part in plan if not isinstance(part, Steering)]
    if absent_files := [file for file in dict.fromkeys(settings) if not os.path.lexists(file)]:
        return absent_files  # as for most hosts; composing their settings would be slow

    def completed(text: str, part: Part) -> str:
        return text if edits.has_part(text, part) else edits.with_part(text, part)

    return list(_next_bytes(site, plan, completed))


def programs(site: Site, plan: Plan) -> set[str]:
    """The programs that our parts start."""
    found: set[str] = set()

    def note(text: str, part: Part) -> str:
        found.update(edits.programs(text, part))
        return text

    _next_bytes(site, plan, note)
    return found


def unread(site: Site, plan: Plan) -> list[Path]:
    """The files that should hold the steering rule, and lack it or have it beyond where the host stops reading."""

    def mended(text: str, part: Part) -> str:
        return edits.with_part(text, part) if isinstance(part, Steering) and not edits.is_read(text, part) else text

    return list(_next_bytes(site, plan, mended))


def outdated(site: Site, plan: Plan) -> bool:
    """Whether connecting again would change a file."""
    return bool(_next_bytes(site, plan, edits.with_part))


@dataclass
class Records:
    """For each file that we changed: the hosts that it serves, what it held, and the folders that we made for it."""

    file: Path
    site: Site

    def _load(self) -> dict[str, Any]:
        try:
            kept = json.loads(atomic.read(self.file) or b"{}")
        except ValueError:  # without the records, our parts can still be taken out one by one
            return {}
        require_version(kept.get("version", 1), FORMAT_VERSION, str(self.file))
        return dict(kept.get("files", {}))

    def _save(self, files: dict[str, Any]) -> None:
        if files:  # only the owner may read it, because a host's settings may hold API keys
            atomic.write(self.file, json.dumps({"version": FORMAT_VERSION, "files": files}).encode(), mode=0o600)
        else:
            self.file.unlink(missing_ok=True)

    def _is_inside(self, name: str) -> bool:
        """It is not if the repository has moved since."""
        return atomic.inside(self.site.root, Path(name))

    def hosts(self) -> list[str]:
        return list(dict.fromkeys(host for record in self._load().values() for host in record["hosts"]))

    def connect(self, host: str, plan: Plan) -> list[Path]:
        planned = _next_bytes(self.site, plan, edits.with_part)
        for file in planned:
            if not self.site.user and not file.exists():
                absent.require_on_disk(Repo.find(self.site.root), file.relative_to(self.site.root).as_posix())
        files = self._load()
        for file, data in planned.items():
            old, record = atomic.read(file), files.get(str(file))
            before = None if old is None else base64.b64encode(old).decode()
            if not record:
                made = [str(folder) for folder in file.parents if not folder.exists()]
                record = {"hosts": [], "before": before, "made": made, "exact": True}
            elif record["after"] != digest(old or b"") and record["before"] != before:
                # Someone has changed the file since we did, so its first bytes are no longer the ones to go back to.
                record = record | {"exact": False}
            files[str(file)] = record | {"after": digest(data)}
        for record in filter(None, (files.get(os.path.realpath(file)) for file, _ in plan)):
            record["hosts"] = list(dict.fromkeys([*record["hosts"], host]))
        self._save(files)
        for file, data in planned.items():
            atomic.write(file, data)
        return list(planned)

    def disconnect(self, host: str, plan: Plan) -> list[Path]:
        """Remove a host's parts. A file that nobody else has changed gets back exactly the bytes that it had."""
        files = self._load()
        shared = {name for name, record in files.items() if set(record["hosts"]) - {host}}
        # The steering rule may be in a file that the host read when it was connected, and reads no longer.
        steered = [name for name, record in files.items() if host in record["hosts"] and name.endswith(".md")]
        plan = [*plan, *((Path(name), Steering()) for name in steered if self.site.user or self._is_inside(name))]
        planned = _next_bytes(
            self.site, [step for step in plan if os.path.realpath(step[0]) not in shared], edits.without_part
        )
        for file, data in planned.items():
            record = files.get(str(file), {})
            restored = data or None
            if record.get("exact") and record["after"] == digest(file.read_bytes()):
                restored = None if record["before"] is None else base64.b64decode(record["before"])
            if restored is None:
                file.unlink()
            else:
                atomic.write(file, restored)
        for folder in sorted({folder for record in files.values() for folder in record["made"]}, reverse=True):
            with suppress(OSError):
                os.rmdir(folder)
        for record in files.values():
            record["hosts"] = [other for other in record["hosts"] if other != host]
        left = {name: record for name, record in files.items() if record["hosts"]}
        for record in left.values():  # a folder that we made may hold another host's file
            record["made"] = sorted({folder for other in files.values() for folder in other["made"]})
        self._save(left)
        return list(planned)
