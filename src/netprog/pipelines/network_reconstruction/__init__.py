"""Both papers' gene scores, and the subnetworks that they keep."""
