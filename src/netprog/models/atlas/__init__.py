"""The atlas of other cohorts: the one that ships, and building one."""
