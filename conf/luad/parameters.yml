cancer: luad
horizon_years: 2
