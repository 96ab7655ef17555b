"""A check's result in SARIF 2.1.0, which code hosts show beside a pull request."""

from typing import Any
from urllib.parse import quote

from brain import __version__, api


def of(found: "api.Checked") -> dict[str, Any]:
    entries = {one.entry.id: one.entry for one in found.violations}
    rules = [
        {"id": id_, "shortDescription": {"text": entry.title}, "fullDescription": {"text": entry.body or entry.title}}
        for id_, entry in entries.items()
    ]
    results = [
        {
            "ruleId": one.entry.id,
            "level": "error",
            "message": {
                "text": " ".join(filter(None, [f"{one.entry.title}.", one.entry.detail, f"Found: {one.text}"]))
            },
            "locations": [
                {"physicalLocation": {"artifactLocation": {"uri": quote(one.path)}, "region": {"startLine": one.line}}}
            ],
        }
        for one in found.violations
    ]
    notes = [{"level": "warning", "message": {"text": warning}} for warning in found.warnings]
    run = {
        "tool": {"driver": {"name": "brain", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notes}],
        "results": results,
    }
    return {"version": "2.1.0", "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "runs": [run]}
