cancer: paad
