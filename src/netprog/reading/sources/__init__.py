"""Public sources, and downloading from them."""
