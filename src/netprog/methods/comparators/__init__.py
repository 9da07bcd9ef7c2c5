"""The methods that the papers compare with, survival peers, and controls."""
