cancer: stad
horizon_years: 1
