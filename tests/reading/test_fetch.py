"""Downloads, against a server on loopback that is laid out like the real hosts."""

import gzip
import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from support import QUICK, free_port, read, run_here

from netprog import NetprogError
from netprog.reading.sources import fetch

XENA = "/tcga.xenahubs.net/download/"
MRNA = XENA + "TCGA.PAAD.sampleMap%2FHiSeqV2.gz"


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def server(folders, monkeypatch):
    study, reference = folders
    methylation = pd.read_csv(study / "methylation.tsv", sep="\t")
    genes, methylation["gene"] = methylation["gene"], [f"cg{number:08}" for number in methylation.index]
    pd.read_csv(study / "clinical.tsv", sep="\t").to_excel(workbook := io.BytesIO(), index=False)
    references = [
        zipped({"FIsInGene.txt": (reference / "network.tsv").read_bytes()}),
        zipped({"ReactomePathways.gmt": (reference / "modules.gmt").read_bytes()}),
        b"symbol\tlocus_type\tprev_symbol\tentrez_id\tensembl_gene_id\nSIM00001\tother\t\t1\t\n",
        zipped({"x/README": "words", "x/Compendium_Cancer_Genes.tsv": "SYMBOL\tCANCER_TYPE\nSIM00001\tPAAD\n"}),
    ]
    remotes = [
        replace(r, sha256=r.sha256 and hashlib.sha256(c).hexdigest()) for r, c in zip(fetch.REFERENCE, references)
    ]
    monkeypatch.setattr(fetch, "REFERENCE", remotes)
    monkeypatch.setattr("time.sleep", lambda _: None)
    content = {remote.urls[0].removeprefix("https:/"): body for remote, body in zip(remotes, references)} | {
        MRNA: gzip.compress((study / "mrna.tsv").read_bytes()),
        XENA + "TCGA.PAAD.sampleMap%2FGistic2_CopyNumber_Gistic2_all_data_by_genes.gz": gzip.compress(
            (study / "cna.tsv").read_bytes()
        ),
        XENA + "TCGA.PAAD.sampleMap%2FHumanMethylation450.gz": gzip.compress(
            methylation.to_csv(sep="\t", index=False).encode()
        ),
        XENA + "probeMap%2FilluminaMethyl450_hg19_GPL16304_TCGAlegacy": pd.DataFrame(
            {"#id": methylation["gene"], "gene": genes}
        )
        .to_csv(sep="\t", index=False)
        .encode(),
        XENA + "mc3_gene_level%2FPAAD_mc3_gene_level.txt.gz": gzip.compress((study / "mutations.tsv").read_bytes()),
        "/api.gdc.cancer.gov/data/1b5f413e-a8d1-4d10-92eb-7c4ae739ed81": workbook.getvalue(),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            served.requests.append(self.path)
            fault = served.faults.pop(0) if served.faults and self.path in content else None
            body = b"<html>\tBusy</html>\n" if fault == "page" else content.get(self.path, b"")
            self.send_response(404 if fault == "404" or not body else 200)
            if fault != "cut, no length":
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if str(fault).startswith("cut") else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as served:
        served.requests, served.faults, served.content = [], [], content
        served.url = f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
        yield served
        served.shutdown()


def test_a_cohort_by_name_is_downloaded_once(server, study, tmp_path):
    settings = f"{QUICK},downloads.mirror={server.url},downloads.cache={tmp_path}/cache"
    folder = run_here(env="paad", pipeline="preprocessing", settings=settings, storage=tmp_path)
    assert read(folder, "labels")["patient"].tolist() == study.X.index.tolist()
    assert read(folder, "intake").query("kind == 'layer'")["reason"].str.startswith("240 genes").sum() == 4
    run_here(env="paad", pipeline="ingestion", settings=settings, storage=tmp_path)
    assert sorted(server.requests) == sorted(server.content)


@pytest.mark.parametrize("fault", ["cut", "cut, no length", "page"])
def test_a_bad_transfer_is_retried(server, tmp_path, fault):
    server.faults += [fault] * 2
    found = fetch.Downloads(cache=str(tmp_path), mirror=server.url, layers=["mrna"]).study("paad")
    assert found.paths["mrna"].read_bytes() == server.content[MRNA]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("cut", "cut short"), ("cut, no length", "part of the file"), ("page", "web page"), ("404", "404")],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, fault, cause):
    server.faults += [fault] * 3
    with pytest.raises(NetprogError, match=f"mrna.tsv.gz could not be downloaded .*{cause}"):
        fetch.Downloads(cache=str(tmp_path), mirror=server.url, layers=["mrna"]).study("paad")
    assert not list((tmp_path / "PAAD").iterdir())


def test_a_wrong_checksum_is_refused(server, tmp_path):
    server.content[fetch.REFERENCE[0].urls[0].removeprefix("https:/")] = zipped({"other.txt": "a\tb\n"})
    with pytest.raises(NetprogError, match="checksum is wrong"):
        fetch.Downloads(cache=str(tmp_path), mirror=server.url).reference()


def test_without_a_network_the_files_are_named(tmp_path):
    with pytest.raises(NetprogError, match="cannot be reached") as error:
        fetch.Downloads(cache=str(tmp_path), mirror=f"http://127.0.0.1:{free_port()}", retries=0).study("tcga-coad")
    assert "TCGA.COAD.sampleMap%2FHumanMethylation450.gz" in str(error.value)
    assert str(tmp_path / "COAD/clinical.xlsx") in str(error.value)
