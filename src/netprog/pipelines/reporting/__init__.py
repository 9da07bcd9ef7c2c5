"""The headline, the figures, the subnetworks and the page."""
