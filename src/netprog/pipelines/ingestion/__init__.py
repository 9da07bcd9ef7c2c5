"""What the input files hold, made sense of, under their own sample names."""
