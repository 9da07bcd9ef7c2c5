cancer: lgg
horizon_years: 3
