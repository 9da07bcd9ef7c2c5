"""The biology behind a signature: pathways, driver genes and survival curves."""
