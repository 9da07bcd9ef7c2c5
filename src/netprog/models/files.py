"""Saving and loading models, priors and atlases."""

from pathlib import Path

from fsspec import url_to_fs

from netprog.archive.files import load, whole_or_nothing
from netprog.archive.format import write_archive
from netprog.core.errors import NetprogError
from netprog.models.atlas.atlas import Atlas, load_atlas
from netprog.models.model import Model
from netprog.models.prior import Prior
from netprog.models.ranking import ATLAS_PREFIX


def save(value: Model | Prior | Atlas, path: str | Path) -> None:
    """Store a model, a prior or an atlas, whole or not at all.

    Parameters
    ----------
    value : Model, Prior or Atlas
        What to store.
    path : str or Path
        A file or an s3:// URL; by convention its name ends in .npz.

    Examples
    --------
    >>> netprog.save(netprog.learn_prior([other_study]), folder / "prior.npz")
    """
    if not isinstance(value, Model | Prior | Atlas):
        raise NetprogError(
            "Save a Model, Prior or Atlas: wrap an estimator with Model.from_estimator(estimator, study)."
        )
    with whole_or_nothing(*url_to_fs(str(path))) as file:
        write_archive(value, file)


def load_model(path: str | Path) -> Model:
    """Open a stored model. Loading runs no code from the file.

    Parameters
    ----------
    path : str or Path
        One of a run's model_*.npz files, what `save` wrote, or such as "atlas:brca" for the shipped atlas's.

    Examples
    --------
    >>> cox = netprog.NetworkCox().fit(study.X, study.y)
    >>> netprog.save(netprog.Model.from_estimator(cox, study), folder / "model.npz")
    >>> netprog.load_model(folder / "model.npz")
    Model(NetworkCox for OS, trained on simulated)
    """
    if (name := str(path)).startswith(ATLAS_PREFIX):
        return load_atlas().model(name.removeprefix(ATLAS_PREFIX))
    return load(path, Model)


def load_prior(path: str | Path) -> Prior:
    """Open a stored prior. Loading runs no code from the file.

    Parameters
    ----------
    path : str or Path
        A run's prior.npz, or what `save` wrote.

    Examples
    --------
    >>> netprog.save(netprog.learn_prior([other_study]), folder / "prior.npz")
    >>> netprog.load_prior(folder / "prior.npz").studies
    ['simulated']
    """
    return load(path, Prior)
