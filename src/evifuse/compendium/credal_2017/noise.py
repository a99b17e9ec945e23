"""The data set of each of the paper's tables on noise."""

NOISE_DATA = {4: "iris", 5: "abalone", 6: "yeast", 7: "wine", 8: "sensor_4", 9: "sensor_2"}
