cancer: brca
