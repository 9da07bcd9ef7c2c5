"""Patient groups, gene vectors, and the signatures of both variants."""
