cancer: lgg
