"""Files and data frames as sheets of typed cells, whatever source they came from."""
