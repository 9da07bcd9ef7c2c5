"""What a paper needs beside the results: the model in full, the patients, the methods, and figures for print."""
