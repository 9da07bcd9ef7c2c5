cancer: luad
