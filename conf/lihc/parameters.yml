cancer: lihc
