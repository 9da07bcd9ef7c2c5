cancer: paad
horizon_years: 1
