cancer: lihc
horizon_years: 2
