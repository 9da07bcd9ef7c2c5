"""Models and published signatures, judged on other cohorts."""
