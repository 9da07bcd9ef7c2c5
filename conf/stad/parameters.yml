cancer: stad
