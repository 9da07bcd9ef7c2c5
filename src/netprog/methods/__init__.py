"""scikit-learn estimators and their steps. Nothing here knows of Kedro or of files."""
