"""What other cohorts say about each gene, and keeping a cohort out of its own atlas."""
