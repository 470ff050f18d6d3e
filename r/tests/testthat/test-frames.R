test_that("factors, their order and awkward names go in and come back", {
  set.seed(2)
  size <- sample(3, 300, replace = TRUE)
  mixed <- data.frame(
    size = ordered(c("wee", "big", "vast")[size], levels = c("wee", "big", "vast")),
    "site, it's" = factor(sample(c("NA", "35", "$HOME"), 300, replace = TRUE), levels = c("NA", "35", "$HOME")),
    arm = factor(sample(c("placebo", "drug"), 300, replace = TRUE), levels = c("placebo", "drug")),
    member = runif(300) < 0.5,
    "-spent" = scale(size + ifelse(runif(300) < 0.1, NA, runif(300)), scale = FALSE),
    check.names = FALSE
  )
  columns <- quietly(discover(mixed))$columns
  expect_identical(columns$kind, c("ordinal", "categorical", "binary", "binary", "continuous"))
  expect_equal(columns$missing, unname(colSums(is.na(mixed))))
  rows <- quietly(sample_rows(mixed, 100, do = list(member = TRUE)))
  expect_identical(lapply(rows, levels), lapply(mixed, levels))
  expect_true(is.ordered(rows$size) && all(rows$member))
  found <- quietly(effect(mixed, "size", "-spent", adjust = "site, it's", from = "wee", to = "vast"))
  expect_equal(found$estimate, 2, tolerance = 0.05)
})
