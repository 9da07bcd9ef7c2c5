cancer: kirc
horizon_years: 4
