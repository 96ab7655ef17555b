"""Which of the repository's files an import means. Each language says it in its own way."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable

from brain.code.languages import language_of

_SCRIPT_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", "/index.ts", "/index.tsx", "/index.js")


class Resolver:
    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._in_folder: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self.files):
            self._by_name[posixpath.basename(path)].append(path)
            self._in_folder[posixpath.dirname(path)].append(path)

    def resolve(self, importer: str, text: str) -> list[str]:
        """Nothing, for what comes from outside the repository."""
        language = language_of(importer)
        found: list[str] = getattr(self, f"_{language.name}")(importer, text) if language else []
        return [path for path in dict.fromkeys(found) if path != importer]

    def _ending(self, importer: str, *tails: str) -> list[str]:
        """The nearest file whose path ends so."""
        for tail in tails:
            if found := [p for p in self._by_name.get(posixpath.basename(tail), []) if f"/{p}".endswith(f"/{tail}")]:
                return [max(found, key=lambda path: (len(posixpath.commonpath([path, importer])), -len(path)))]
        return []

    def _first(self, paths: Iterable[str]) -> list[str]:
        return [path for path in map(posixpath.normpath, paths) if path in self.files][:1]

    def _python(self, importer: str, text: str) -> list[str]:
        parts = re.match(r"(?:from (\.*) ?([\w.]*) )?import (.*)", text)
        if not parts:
            return []
        dots, module = parts[1] or "", (parts[2] or "").replace(".", "/")
        found = []
        for name in re.findall(r"([\w.]+|\*)(?: as \w+)?", parts[3]):
            stems = [posixpath.join(module, name.replace(".", "/")), *([module] if parts[1] is not None else [])]
            tails = [
                posixpath.join(stem, "__init__.py") if package else f"{stem}.py" for stem in stems for package in (0, 1)
            ]
            if dots:
                base = posixpath.dirname(importer) + "/.." * (len(dots) - 1)
                found += self._first(posixpath.join(base, tail) for tail in tails)
            else:  # `import json` does not mean a json.py inside some package
                hits = [(tail, path) for tail in tails for path in self._ending(importer, tail)]
                found += [path for tail, path in hits if f"{path.removesuffix(tail)}__init__.py" not in self.files][:1]
        return found

    def _script(self, importer: str, text: str) -> list[str]:
        name = text.strip("\"'`")
        stems = dict.fromkeys([name, re.sub(r"\.[cm]?jsx?$", "", name)])
        if name.startswith("."):
            return self._first(
                posixpath.join(posixpath.dirname(importer), stem + end) for stem in stems for end in _SCRIPT_ENDINGS
            )
        aliased = name.startswith(("@/", "~/", "#/"))  # the usual names for the source folder
        return self._ending(importer, *(stem[2:] + end for stem in stems for end in _SCRIPT_ENDINGS)) if aliased else []

    def _go(self, importer: str, text: str) -> list[str]:
        parts = [part for part in text.strip('"`').split("/") if not re.fullmatch(r"v\d+", part)]
        for start in range(1, len(parts)):  # the module's own name comes first; the standard library has none
            if files := [
                p for p in self._in_folder.get("/".join(parts[start:]), []) if re.search(r"(?<!_test)\.go$", p)
            ]:
                return files if "." in parts[0] or (start == 1 and "/" in "/".join(parts[start:])) else []
        return []

    def _rust(self, importer: str, text: str) -> list[str]:
        own = posixpath.dirname(importer) if re.search(r"(?:^|/)(?:mod|lib|main)\.rs$", importer) else importer[:-3]
        if declared := re.search(r"\bmod (\w+)", text):
            return self._first(posixpath.join(own, declared[1] + end) for end in (".rs", "/mod.rs"))
        prefix, _, group = text.partition("use ")[2].rstrip(";").partition("{")
        found = []
        for item in re.findall(r"[\w:]+", group) or [""]:
            first, *rest = (prefix.partition(" as ")[0] + item).split("::")
            root = importer.rpartition("src/")[0] + "src"
            crate = self._ending(importer, f"{first.replace('_', '-')}/src/lib.rs", f"{first}/src/lib.rs")
            bases = {"crate": root, "self": own, "super": posixpath.dirname(own)}
            base = bases.get(first) or (posixpath.dirname(crate[0]) if crate else posixpath.join(own, first))
            stems = (posixpath.join(base, *rest[:n]) for n in range(len(rest), -1, -1))
            found += self._first(stem + end for stem in stems for end in (".rs", "/mod.rs", "/lib.rs"))
        return found

    def _java(self, importer: str, text: str) -> list[str]:
        parts = text.rstrip("; ").rpartition(" ")[2].split(".")
        if parts[-1] == "*" and (
            folder := next((f for f in self._in_folder if f"/{f}".endswith("/" + "/".join(parts[:-1]))), None)
        ):
            return self._in_folder[folder]
        return self._ending(importer, *("/".join(parts[:n]) + ".java" for n in (len(parts), len(parts) - 1)))

    def _c(self, importer: str, text: str) -> list[str]:
        name = text.strip('"<>')
        beside = self._first([posixpath.join(posixpath.dirname(importer), name)])
        return beside or (self._ending(importer, name) if text.startswith('"') or "/" in name else [])
