cancer: brca
horizon_years: 5
