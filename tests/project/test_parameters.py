import doctest
import inspect
import logging
import re

import pytest
import yaml
from support import PROJECT, command

import netprog
from netprog.project.parameters import as_yaml, complete


@pytest.mark.parametrize(
    ("given", "years"),
    [
        ({}, 2),
        ({"cancer": "brca"}, 5),
        ({"cancer": "TCGA-PAAD"}, 1),
        ({"cancer": "coad"}, 2),
        ({"cancer": "brca", "horizon_years": 2}, 2),
    ],
)
def test_the_horizon_follows_the_cancer_unless_it_is_set(given, years):
    assert complete(given)["horizon_years"] == years


def test_the_printed_list_is_the_defaults():
    printed = command("netprog", "parameters").stdout
    assert complete(yaml.safe_load(printed)) == complete({"intake": {"endpoint": "OS"}})
    assert "ratio: 0.2  # The paper's r: the share of genes that is kept. [above 0, at most 1]" in printed


def test_the_list_in_conf_is_current():
    """`make parameters` writes it again."""
    lines = (PROJECT / "conf/base/parameters.yml").read_text().splitlines()[2:]
    assert len(lines) > 100 and {line[2:] for line in lines if line.startswith("# ")} <= {*as_yaml().splitlines()}


@pytest.mark.parametrize("name", netprog.__all__)
def test_a_public_name_lists_its_parameters_and_has_an_example_that_runs(
    name, folders, study, other_study, tmp_path, caplog
):
    caplog.set_level(logging.WARNING, "netprog")  # after a Kedro run in this process, the log goes to stdout
    public = getattr(netprog, name)
    if not isinstance(public, type) or not issubclass(public, Exception):
        listed = public.__doc__.partition("Parameters\n")[2]
        assert all(
            re.search(rf"^\W*(\w+, )*{parameter}\b", listed, re.M) for parameter in inspect.signature(public).parameters
        )
    names = {"netprog": netprog, "study": study, "other_study": other_study, "folder": tmp_path}
    names |= {"study_folder": folders[0], "reference_folder": folders[1]}
    example = doctest.DocTestParser().get_doctest(public.__doc__, names, name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(example)
    assert result.attempted and not result.failed
