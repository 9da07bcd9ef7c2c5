"""What every other package builds on: studies, networks, outcomes, parameters, errors and parallel work."""
