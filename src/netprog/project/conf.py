"""Where the configuration lies."""

from pathlib import Path


def conf_folder() -> Path:
    """Inside the installed package, or in the checkout for an editable install."""
    package = Path(__file__).parents[1]
    return package / "conf" if (package / "conf").is_dir() else package.parents[1] / "conf"
