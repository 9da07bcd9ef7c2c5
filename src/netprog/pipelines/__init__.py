"""A package for each stage: `nodes` has its pure functions, and `pipeline` wires them to the catalog."""
