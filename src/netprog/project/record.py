"""run.json: what a run was asked, what it read and made, and how it ended."""

import json
import platform
import re
from collections.abc import Iterable, Mapping
from importlib.metadata import version as installed
from typing import Any

from netprog.archive.format import FORMAT
from netprog.core.digest import code_version, library_versions
from netprog.storage.runs import RUN_RECORD
from netprog.storage.versioned import Lineage

MARKING = "PATIENT-LEVEL.txt"
_MARKED = (
    "These files of this run may hold patients' ids, values or exact times. Keep them as you keep the study.\n"
    "The others can be passed on."
)


def new_record(
    version: str,
    command: Mapping[str, object],
    parameters: Mapping[str, object],
    known: Lineage,
    read: Mapping[str, str],
    made: Mapping[str, str],
) -> dict[str, Any]:
    """`read` has the run that each intermediate comes from, and `made` the file of each output."""
    software = {"netprog": installed("netprog"), "code": code_version(), "python": platform.python_version()}
    without_passwords = re.sub(r"://[^/@\"]*@", "://", json.dumps(parameters))
    return {
        "format": FORMAT,
        "version": version,
        "status": "started",
        "command": {key: command[key] for key in ("env", "pipeline_names", "tags")},
        "software": software | library_versions(),
        "inputs": {source: checksums for source, checksums in known.items() if isinstance(checksums, dict)},
        "parameters": json.loads(without_passwords),
        "read": dict(read),
        "other_versions": {},
        "made": dict(made),
        "from_cache": [],
        "failed": {},
        "seconds": {},
    }


def marking(files: Iterable[str]) -> str:
    """The record may hold ids too: those in `intake.exclude`, in file names, and in the reason for a failure."""
    listed = sorted({"steps/" if file.startswith("steps/") else file for file in files} | {RUN_RECORD, ".records/"})
    return "\n".join([_MARKED, "", *listed, ""])
