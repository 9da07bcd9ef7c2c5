"""One module a stage, each with its nodes. A node calls the library and does no I/O of its own."""
