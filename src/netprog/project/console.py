"""The `netprog` command. Nothing heavy is imported until the arguments are parsed."""

import argparse
import atexit
import gc
import os
import sys
from pathlib import Path
from typing import Any

from netprog import __version__
from netprog.core.errors import NetprogError, showing_user_errors
from netprog.project.conf import conf_folder

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
_STUDY = "a folder, an archive or one table; or a TCGA code, GEO accession or cBioPortal id"
_POOLED = f"{_STUDY}; repeat it to pool several"
_MODEL = "one of a run's model_*.npz files, or such as atlas:brca"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="netprog", description="Prognostic genes and validated survival models.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    check = commands.add_parser("check", help="print what would be read and what looks wrong; fits and stores nothing")
    check.add_argument("--study", action="append", required=True, help=_POOLED)
    check.add_argument("--reference", help="a folder with the network and HGNC's table (default: none)")
    check.add_argument("--cancer", help="a TCGA code such as paad: sets the horizon")

    run = commands.add_parser("run", help="analyse a study; with no study or cancer, the simulated cohort")
    run.add_argument("--study", action="append", help=_POOLED)
    run.add_argument("--reference", help="a folder with the network, HGNC's table and gene sets (default: download)")
    run.add_argument(
        "--cancer",
        help="a TCGA code such as paad: sets the horizon and the atlas's closest cohorts, and is the default study",
    )
    run.add_argument("--pipeline", "--pipelines", help="stop after this stage, such as gves")
    run.add_argument("--tags", help="run this stage alone, from stored intermediates")
    run.add_argument("--validate", action="append", metavar="STUDY", help="another cohort to validate on; may repeat")

    validate = commands.add_parser("validate", help="judge stored models and published signatures on other cohorts")
    validate.add_argument("--model", action="append", help=f"{_MODEL}; may repeat")
    validate.add_argument(
        "--study", action="append", required=True, dest="validate", metavar="STUDY", help="as for run; may repeat"
    )
    validate.add_argument("--train", dest="study", help="the study from which signatures without weights get them")
    validate.add_argument("--reference", help="a folder with HGNC's table (default: the first model's gene names)")
    for command in (run, validate):
        command.add_argument(
            "--signature",
            action="append",
            dest="signatures",
            metavar="FILE",
            help="genes, with weights, directions or neither; or proliferation, cin70, cin25 or ggi; may repeat",
        )

    predict = commands.add_parser("predict", help="apply a stored model to new patients")
    predict.add_argument("--model", required=True, help=_MODEL)
    predict.add_argument("--study", required=True, help="as for run; outcomes are optional")
    predict.add_argument(
        "--harmonise", action="store_true", help="move a cohort from another platform onto the model's scale"
    )

    for command in (run, validate, predict):
        command.add_argument("--atlas", help="a file that `netprog atlas` wrote, or none (default: the shipped one)")
        command.add_argument("--out", default="netprog-results", help="a folder or URL (default: %(default)s)")
    for command in (check, run, validate, predict):
        command.add_argument("--config", type=Path, help="a YAML file of parameters")
        command.add_argument(
            "--params", action="append", default=[], metavar="NAME=VALUE,...", help="further parameters"
        )

    atlas = commands.add_parser("atlas", help="add studies to the shipped atlas, or build one anew")
    atlas.add_argument("--study", action="append", default=[], help=f"{_STUDY}; may repeat")
    atlas.add_argument("--cancer", help="of those studies: a TCGA code, or a name of your own")
    atlas.add_argument("--cohorts", type=Path, help="a table of cohorts, each with its cancer, source and credit")
    atlas.add_argument("--data", type=Path, help="where that table's paths start (default: its own folder)")
    atlas.add_argument("--reference", help="a folder with HGNC's table (default: the names of the atlas added to)")
    atlas.add_argument("--onto", default="shipped", help="an atlas's file, or none (default: %(default)s)")
    atlas.add_argument("--out", required=True, help="the file to write, such as ours.npz")
    atlas.add_argument("--params", action="append", default=[], metavar="NAME=VALUE,...", help="intake parameters")
    atlas.set_defaults(config=None)

    commands.add_parser("parameters", help="print every parameter with its default, meaning and limits")

    benchmark = commands.add_parser("benchmark", help="time every method and stage, with peak memory")
    benchmark.add_argument("--study", help="default: a simulated cohort")
    benchmark.add_argument("--reference", help="needed with --study; for a simulated cohort, its network is used")
    benchmark.add_argument("--horizon", type=float, default=2, help="in years (default: %(default)s)")
    benchmark.add_argument("--patients", type=int, default=200, help="of the simulated cohort (default: %(default)s)")
    benchmark.add_argument("--genes", type=int, default=1000, help="of the simulated cohort (default: %(default)s)")
    benchmark.add_argument("--methods", default="all", help="such as gves+cpr (default: %(default)s)")
    benchmark.add_argument("--interfaces", default="api+console+kedro", help="default: %(default)s")
    return parser


def _parameters(arguments: argparse.Namespace) -> dict[str, Any]:
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException
    from yaml import YAMLError

    pairs = [pair.strip() for text in arguments.params for pair in text.split(",")]
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise NetprogError(f"--params takes name=value, with lists as a+b, and {wrong[0]!r} is not that.")
    named = {
        name: value
        for name in ("study", "reference", "cancer", "atlas", "model", "validate", "signatures")
        if (value := getattr(arguments, name, None))
    }
    named |= {"prediction": {"harmonise": True}} if getattr(arguments, "harmonise", False) else {}
    if isinstance(studies := named.get("study"), list) and len(studies) == 1:
        named["study"] = studies[0]  # which may be a+b
    try:
        layers = [OmegaConf.load(arguments.config) if arguments.config else {}, OmegaConf.from_dotlist(pairs), named]
        merged: Any = OmegaConf.to_container(
            OmegaConf.merge({"storage": arguments.out} if "out" in arguments else {}, *layers)
        )
    except (OSError, YAMLError, OmegaConfBaseException, TypeError, UnicodeError) as error:
        raise NetprogError(f"{arguments.config or '--params'} cannot be read as parameters: {error}") from None
    return dict(merged)


def _check(arguments: argparse.Namespace) -> None:
    from netprog.models.pool import pool
    from netprog.project.parameters import complete
    from netprog.reading.files import listed_sources
    from netprog.reading.load import load_study
    from netprog.reading.summary import summarise_study

    given = complete(_parameters(arguments))
    options = given["intake"] | given["features"] | given["network"] | {"downloads": given["downloads"]}
    study = pool(load_study(source, given["reference"], **options) for source in listed_sources(given["study"]))
    print(summarise_study(study, given["horizon_years"]))
    if not given["reference"]:
        print("Without --reference, gene names were taken as they are and no network was looked at.")


def _run(arguments: argparse.Namespace) -> None:
    from kedro.framework.project import configure_project, pipelines, settings
    from kedro.framework.session import KedroSession

    from netprog.models.borrowing.columns import cancer_code

    configure_project("netprog")
    sys.excepthook = showing_user_errors(sys.excepthook)  # Kedro has put its own in place
    # kedro-viz's hooks write into a checkout, which this command does not have.
    settings.set("DISABLE_HOOKS_FOR_PLUGINS", (*settings.DISABLE_HOOKS_FOR_PLUGINS, "kedro-viz"))
    parameters, conf = _parameters(arguments), conf_folder()
    cancer = cancer_code(str(parameters.get("cancer") or ""))
    if arguments.command == "validate" and not (parameters.get("model") or parameters.get("signatures")):
        raise NetprogError("There is nothing to judge: give --model or --signature.")
    name = {"predict": "prediction", "validate": "validation"}.get(arguments.command) or arguments.pipeline
    tags = getattr(arguments, "tags", None)
    for stage in {name, tags} - {None, *pipelines}:
        raise NetprogError(f"There is no stage {stage!r}: choose from {', '.join(list(pipelines)[1:])}.")
    env = cancer if cancer and (conf / cancer).is_dir() else "base"
    session = KedroSession.create(
        conf.parent, save_on_close=False, env=env, runtime_params=parameters, conf_source=str(conf)
    )
    with session:
        session.run(pipeline_names=[name] if name else None, tags=[tags] if tags else None)


def main() -> None:
    os.environ["KEDRO_DISABLE_TELEMETRY"] = "1"
    # A quarter of a short command would go on searching the libraries' objects for garbage: at import, and at exit.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    arguments = _parser().parse_args()
    sys.excepthook = showing_user_errors(sys.excepthook)
    try:
        if arguments.command == "benchmark":
            from netprog.project.benchmark import run_benchmark

            run_benchmark(**{name: value for name, value in vars(arguments).items() if name != "command"})
        elif arguments.command == "check":
            _check(arguments)
        elif arguments.command == "atlas":
            from netprog.project.atlas import write_atlas

            print(write_atlas(_parameters(arguments), arguments.cohorts, arguments.data, arguments.onto, arguments.out))
        elif arguments.command == "parameters":
            from netprog.project.parameters import as_yaml

            print(as_yaml())
        else:
            _run(arguments)
    except KeyboardInterrupt:
        print("Stopped. Finished fits are kept, and the same command goes on from them.", file=sys.stderr)
        sys.exit(130)
