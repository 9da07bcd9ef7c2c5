"""Downloading into a cache. Only requests for public files leave the machine."""

import gzip
import re
import shutil
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

from pydantic import Field

from netprog.core.errors import NetprogError
from netprog.core.parameters import Listed, Section
from netprog.core.progress import track
from netprog.core.study import OMICS, Layer
from netprog.reading.intake import CHECK, Intake

_CHUNK_BYTES, _TIMEOUT_SECONDS = 1 << 20, (10, 60)


@dataclass(frozen=True)
class Remote:
    name: str
    urls: list[str]
    sha256: str | None = None
    optional: bool = False  # a run goes on without it, where the server has none
    passing: tuple[int, ...] = (429,)  # answers, beside those from 500, that are worth another try


class _RefusedError(Exception):
    """The server's answer will not change on another try. Not a ValueError, which pooch would retry."""


class Downloads(Section):
    cache: str | None = Field(None, description="The folder for downloads; by default your user cache.")
    mirror: str | None = Field(None, description="With one, https://host/path is fetched from <mirror>/host/path.")
    layers: Annotated[list[Layer], Listed] = Field(list(OMICS), min_length=1, description="The layers to download.")
    retries: int = Field(2, ge=0, description="Further tries after a failed download.")

    def folder(self, name: str) -> Path:
        import pooch

        return Path(self.cache or pooch.os_cache("netprog")).expanduser() / name

    def fetch(self, folder_name: str, remotes: Sequence[Remote], intake: Intake) -> dict[str, Path]:
        """The files by name, less the optional ones that the server does not have."""
        folder, found = self.folder(folder_name), {}
        for remote in remotes:
            # Remembering that the server had none lets a later run go on without a network.
            absent = folder / f".{remote.name}.absent"
            error = self._fetch_one(folder, remote)
            if error is None:
                found[remote.name] = folder / remote.name
            elif remote.optional and (isinstance(error, _RefusedError) or absent.exists()):
                with suppress(OSError):  # a team's cache may be read-only
                    absent.touch()
                intake.note(remote.name, "file", [remote.name], CHECK, f"not downloaded ({_cause(error)})")
            else:
                wanted = [other for other in remotes if other is remote or not (folder / other.name).exists()]
                raise NetprogError(
                    f"{remote.name} could not be downloaded ({_cause(error)}). Try again, leave a layer out with "
                    "`downloads.layers`, or fetch these files elsewhere and put them in place:\n"
                    + "\n".join(f"  {other.urls[0]}\n    as {folder / other.name}" for other in wanted)
                )
        return found

    def _fetch_one(self, folder: Path, remote: Remote) -> Exception | None:
        """None once the file is in place; otherwise what went wrong at its first address."""
        import pooch

        pooch.get_logger().setLevel("ERROR")
        errors = []
        for url in remote.urls:
            address = re.sub(r"^https://", f"{self.mirror.rstrip('/')}/", url) if self.mirror else url
            store = pooch.Pooch(folder, "", {remote.name: remote.sha256}, {remote.name: address}, self.retries)
            try:
                if not folder.exists():
                    folder.mkdir(parents=True, exist_ok=True)
                    shutil.copymode(folder.parent, folder)
                # pooch moves a download into place only after `_download` and the checksum accept it.
                store.fetch(remote.name, downloader=partial(_download, remote))
                return None
            except (_RefusedError, ValueError, OSError) as error:
                errors.append(error)
        return errors[0]


def _cause(error: Exception) -> str:
    import requests

    causes = {
        requests.exceptions.ProxyError: "the proxy cannot be reached or refuses: check HTTPS_PROXY",
        requests.exceptions.SSLError: "the certificate cannot be verified: name your authority's in REQUESTS_CA_BUNDLE",
        requests.ConnectionError: "the server cannot be reached",
        requests.Timeout: "the server does not answer",
    }
    named = next((words for kind, words in causes.items() if isinstance(error, kind)), str(error))
    return "its checksum is wrong" if "hash of downloaded" in named else named


def _download(remote: Remote, url: str, target: str, _: object) -> None:
    import requests
    import urllib3

    name, path = remote.name, Path(target)
    # pooch's temporary file is private. Whoever may read the cache may read the download.
    path.chmod(path.parent.stat().st_mode & 0o666)
    with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS) as response, path.open("wb") as file:
        if response.status_code == 407:
            raise requests.exceptions.ProxyError
        if not response.ok:
            temporary = response.status_code >= 500 or response.status_code in remote.passing
            raise (ValueError if temporary else _RefusedError)(f"the server answered {response.status_code}")
        chunks = 1 + int(response.headers.get("Content-Length", -_CHUNK_BYTES)) // _CHUNK_BYTES
        # A .gz served with Content-Encoding must stay compressed, to match its name.
        content = response.raw.stream(_CHUNK_BYTES, decode_content=not name.endswith(".gz"))
        try:
            file.writelines(track(content, chunks, name))
        except urllib3.exceptions.HTTPError as error:
            raise ValueError("the transfer was cut short") from error
    if not _is_whole(path, name):
        raise ValueError("the server sent a web page or part of the file")


def _is_whole(path: Path, name: str) -> bool:
    """Servers do not always say how long a file is, and some answer 200 with an error page."""
    if name.endswith((".zip", ".xlsx")):
        return zipfile.is_zipfile(path)
    if name.endswith((".html", ".json")):  # lists, which their readers check
        return True
    try:
        with gzip.open(path) if name.endswith(".gz") else path.open("rb") as file:
            first = last = file.read(_CHUNK_BYTES)
            while chunk := file.read(_CHUNK_BYTES):
                last = chunk
    except (OSError, EOFError, zlib.error):
        return False
    return not first.lstrip().startswith(b"<") and (
        name.endswith(".gz") or (last.endswith(b"\n") and b"\t" in first + last)
    )
