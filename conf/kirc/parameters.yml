cancer: kirc
