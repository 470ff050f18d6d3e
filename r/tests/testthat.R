library(testthat)
library(etio)

test_check("etio")
