"""Downloads, against a server on loopback that is laid out like the real hosts."""

import gzip
import hashlib
import io
import os
import shutil
import ssl
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
import trustme
from support import QUICK, free_port, noise_cohort, noted, read, run_here, write_files

from netprog import NetprogError, load_study
from netprog.reading.find import find_study
from netprog.reading.sources.download import Downloads
from netprog.reading.sources.references import REFERENCE, download_reference
from netprog.reading.sources.xena import CLINICAL_DATA_RESOURCE, TCGA_CODES

XENA = "/tcga.xenahubs.net/download/"
MRNA = XENA + "TCGA.PAAD.sampleMap%2FHiSeqV2.gz"


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def through(server, cache, **more):
    return Downloads(cache=str(cache), mirror=server.url, **more)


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
    remotes = [replace(r, sha256=r.sha256 and hashlib.sha256(c).hexdigest()) for r, c in zip(REFERENCE, references)]
    monkeypatch.setattr("netprog.reading.sources.references.REFERENCE", remotes)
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
            self.send_response(
                int(fault) if str(fault).isdigit() else 200 if body else 403 if "xena" in self.path else 404
            )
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
    found = find_study("paad", downloads=through(server, tmp_path, layers=["mrna"]))
    assert found.paths["mrna"].read_bytes() == server.content[MRNA]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("cut", "cut short"), ("cut, no length", "part of the file"), ("page", "web page"), ("404", "404")],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, fault, cause):
    server.faults += [fault] * 3
    with pytest.raises(NetprogError, match=f"mrna.tsv.gz could not be downloaded .*{cause}"):
        find_study("paad", downloads=through(server, tmp_path, layers=["mrna"]))
    assert not list((tmp_path / "PAAD").iterdir())


def test_a_wrong_checksum_is_refused(server, tmp_path):
    server.content[REFERENCE[0].urls[0].removeprefix("https:/")] = zipped({"other.txt": "a\tb\n"})
    with pytest.raises(NetprogError, match="checksum is wrong"):
        download_reference(through(server, tmp_path))


def test_without_a_network_the_files_are_named(tmp_path):
    with pytest.raises(NetprogError, match="cannot be reached") as error:
        find_study(
            "tcga-coad", downloads=Downloads(cache=str(tmp_path), mirror=f"http://127.0.0.1:{free_port()}", retries=0)
        )
    assert "TCGA.COAD.sampleMap%2FHumanMethylation450.gz" in str(error.value)
    assert str(tmp_path / "COAD/clinical.xlsx") in str(error.value)


def packed(content):
    text = content.to_csv(sep="\t") if isinstance(content, pd.DataFrame) else content
    return gzip.compress(text.encode())


def load(name, server, cache, **options):
    return load_study(name, downloads=through(server, cache).model_dump(), **options)


@pytest.mark.parametrize("code", TCGA_CODES)
def test_every_tcga_cohort_comes_with_all_its_patients(server, tmp_path, code):
    """The server has what Xena has: for some cohorts the usual file is missing, or has only a few."""
    logs, clinical = noise_cohort(40, 60)
    patients = [f"TCGA-AA-{number:04}" for number in range(40)]
    sample_type = {"LAML": "03", "SKCM": "06"}.get(code, "01")
    logs.columns = [f"{patient}-{sample_type}" for patient in patients]
    probes = (logs / 20).set_axis([f"cg{number:08}" for number in range(60)])
    files = {"HiSeqV2": logs, "HumanMethylation450": probes}
    files |= {"HumanMethylation450": probes.iloc[:, :2], "HumanMethylation27": probes} if code in ("OV", "GBM") else {}
    files |= {"HiSeqV2": logs.iloc[:, :9], "HT_HG-U133A": logs} if code == "GBM" else {}
    files |= {"HiSeqV2": logs.iloc[:, :22], "GAV2": logs.iloc[:, 20:] + 3} if code in ("UCEC", "COAD", "READ") else {}
    server.content |= {f"{XENA}TCGA.{code}.sampleMap%2F{name}.gz": packed(table) for name, table in files.items()}
    mutations = (
        "TCGA.LAML.sampleMap%2Fmutation_wustl_gene.gz"
        if code == "LAML"
        else f"mc3_gene_level%2F{code}_mc3_gene_level.txt.gz"
    )
    server.content[XENA + mutations] = packed((logs > 9) * 1)
    server.content.pop(XENA + "TCGA.PAAD.sampleMap%2FGistic2_CopyNumber_Gistic2_all_data_by_genes.gz")
    clinical.set_axis(patients).rename_axis("bcr_patient_barcode").to_excel(workbook := io.BytesIO())
    server.content[CLINICAL_DATA_RESOURCE.urls[0].removeprefix("https:/")] = workbook.getvalue()

    study = load(code, server, tmp_path)
    assert study.X.shape == (40, 180) and study.X.notna().all(axis=None) and "cna.tsv.gz" in noted(study, "check")
    assert abs(study.X["mrna"][:20].mean(axis=None) - study.X["mrna"][22:].mean(axis=None)) < 0.2


def test_what_the_server_lacks_does_not_stop_a_later_run_offline(server, tmp_path):
    del server.content[REFERENCE[-1].urls[0].removeprefix("https:/")]
    for mirror in (server.url, f"http://127.0.0.1:{free_port()}"):
        files = download_reference(Downloads(cache=str(tmp_path), mirror=mirror, retries=0))
        assert "drivers" not in files.paths and files.notes.table()["item"].tolist() == ["IntOGen-Drivers.zip"]


def test_a_teams_cache_is_readable_by_the_team(server, tmp_path):
    tmp_path.chmod(0o2775)
    before = os.umask(0o077)
    try:
        mrna = find_study("paad", downloads=through(server, tmp_path, layers=["mrna"])).paths["mrna"]
    finally:
        os.umask(before)
    assert (mrna.stat().st_mode & 0o777, mrna.parent.stat().st_mode & 0o777) == (0o664, 0o775)


def test_a_proxy_that_fails_is_named(server, tmp_path, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    with pytest.raises(NetprogError, match="the proxy cannot be reached"):
        find_study("paad", downloads=through(server, tmp_path, retries=0))


def test_a_certificate_that_is_not_trusted_is_named(tmp_path):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    with ThreadingHTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as served:
        served.socket = context.wrap_socket(served.socket, server_side=True)
        threading.Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
        downloads = Downloads(cache=str(tmp_path), mirror=f"https://127.0.0.1:{served.server_port}", retries=0)
        with pytest.raises(NetprogError, match="the certificate cannot be verified"):
            find_study("paad", downloads=downloads)
        served.shutdown()


def test_a_cbioportal_id(server, folders, study, tmp_path):
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w:gz") as tar:
        tar.add(folders[0], "sim_ours_2020")
    server.content["/datahub.assets.cbioportal.org/sim_ours_2020.tar.gz"] = archive.getvalue()
    server.content["/datahub.assets.cbioportal.org/study_list.json"] = b'["sim_ours_2020"]'
    pd.testing.assert_frame_equal(load("sim_ours_2020", server, tmp_path).X, study.X)
    with pytest.raises(NetprogError, match="neither a folder nor a study of cBioPortal"):
        load("our_patients", server, tmp_path)
    assert not [path for path in server.requests if "our_patients" in path]


SERIES = "/ftp.ncbi.nlm.nih.gov/geo/series/GSE1nnn/GSE1234/matrix/"
ANNOTATION = "/ftp.ncbi.nlm.nih.gov/geo/platforms/GPLnnn/GPL7/annot/GPL7.annot.gz"
SUBMITTED = "/www.ncbi.nlm.nih.gov/geo/query/acc.cgi?targ=self&acc=GPL7&form=text&view=full"
COUNTS = "/www.ncbi.nlm.nih.gov/geo/download/?type=rnaseq_counts&acc=GSE1234&format=file"
COUNTS += "&file=GSE1234_raw_counts_GRCh38.p13_NCBI.tsv.gz"


def series(platform, rows):
    """Two colours, with the patient in the second; ragged characteristics; one normal tissue."""
    lines = [
        ["!Series_summary", "made\rup"],
        ["!Sample_geo_accession", "GSM1", "GSM2", "GSM3"],
        ["!Sample_characteristics_ch1", *["tissue: normal pool"] * 3],
        ["!Sample_characteristics_ch2", "tissue: tumor", "tissue: tumor", "tissue: adjacent"],
        ["!Sample_characteristics_ch2", "age: 61", "os.event: 0", "os.event: 0"],
        ["!Sample_characteristics_ch2", "os.event: 1", "os.delay (years): 2", "os.delay (years): 2"],
        ["!Sample_characteristics_ch2", "os.delay (years): 1", "", ""],
        ["!Sample_platform_id", *[platform] * 3],
        ["!Sample_data_row_count", *[str(len(rows))] * 3],
    ]
    above = ["\t".join([key, *(f'"{cell}"' for cell in cells)]) for key, *cells in lines]
    table = ['"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"', *rows]
    return packed("\n".join([*above, "!series_matrix_table_begin", *table, "!series_matrix_table_end\n"]))


@pytest.mark.parametrize(
    ("path", "table"),
    [
        (ANNOTATION, "ID\tGene symbol\tGene ID\n7157\t\t\n2\tOLD///MET\t4609///4233\n3\tOLD\t4609"),
        (
            SUBMITTED,
            "ID\tgene_assignment\n7157\t---\n2\tx // OLD // t // 8q // 4609 /// y // MET // t // 7q // 4233\n3\tx // "
            "OLD // t // 8q // 4609",
        ),
    ],
)
def test_an_array_series(server, tmp_path, path, table):
    platform = f"^PLATFORM = GPL7\n!platform_table_begin\n{table}\n!platform_table_end\n"
    halves = {f"GSE1234-{name}_series_matrix.txt.gz": name for name in ("GPL7", "GPL8")}
    rows = ["7157\t9.5\t9.5\t9.5", "2\t1.5\t2.5\t3.5", "3\t3.5\tnull\t5.5"]
    server.content |= {SERIES + name: series(half, rows) for name, half in halves.items()}
    server.content[SERIES] = "".join(f'<a href="{name}">{name}</a>' for name in halves).encode()
    server.content[path] = packed(platform) if path == ANNOTATION else platform.encode()
    server.faults.append("403")
    hgnc = "symbol,locus_type,prev_symbol,entrez_id,ensembl_gene_id / MYC,x,,4609, / MET,x,,4233, / TP53,x,,7157,"
    reference = write_files(tmp_path, {"hgnc.csv": hgnc, "network.csv": "MYC,MET"})

    study = load("gse1234", server, tmp_path, reference=reference)
    assert study.X["mrna"].to_dict("index") == {"GSM1": {"MET": 1.5, "MYC": 2.5}, "GSM2": {"MET": 2.5, "MYC": 2.5}}
    assert study.y.tolist() == [(True, 365.25), (False, 730.5)] and study.X["clinical"]["age"].iloc[0] == 61
    assert noted(study, "passed over") == ["GSE1234-GPL8_series_matrix.txt.gz"]
    alone = shutil.copy(tmp_path / "GSE1234/GSE1234-GPL7_series_matrix.txt.gz", tmp_path)
    with pytest.raises(NetprogError, match=r"put its platform beside it as GPL7\.txt"):
        load_study(alone)


def test_an_rna_seq_series(server, tmp_path):
    server.content[SERIES] = b"GSE1234_series_matrix.txt.gz"
    server.content[SERIES + "GSE1234_series_matrix.txt.gz"] = series("GPL7", [])
    with pytest.raises(NetprogError, match="NCBI's counts for it are not there"):
        load("GSE1234", server, tmp_path)
    server.content[COUNTS] = b"<html>Are you a robot?</html>"
    with pytest.raises(NetprogError, match="NCBI's counts for it are not there"):
        load("GSE1234", server, tmp_path)
    server.content[COUNTS] = packed("GeneID\tGSM1\tGSM2\tGSM3\n7157\t63\t127\t1\n")
    assert load("GSE1234", server, tmp_path).X["mrna"]["7157"].tolist() == [6, 7]
