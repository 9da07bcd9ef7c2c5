"""The Kedro project around the library: parameters, hooks and the console script."""
