"""Statistics on plain arrays: metrics, intervals, survival curves and Cox regression."""
