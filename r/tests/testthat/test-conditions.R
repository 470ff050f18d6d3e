test_that("errors name arguments and not flags", {
  ask <- function(...) effect(cohort, "treated", "gain", ...)
  expect_error(ask(adjust = "aeg"), "`adjust`: unknown column \"aeg\"", class = "etio_input_error")
  expect_error(ask(row_weight = "age"), "did you mean \"row_weights\"", class = "etio_argument_error")
  expect_error(ask("age"), "need their names", class = "etio_argument_error")
  expect_error(discover(cohort[1:3, ]), "^`data`: ", class = "etio_error")
  expect_error(discover(as.matrix(cohort)), "not matrix")
})

test_that("warnings are conditions with codes", {
  caught <- expect_warning(sample_rows(cohort[c("age", "gain")], 1, forbid = "*->age"), class = "etio_warning")
  expect_identical(caught$code, "discovered-graph")
  expect_match(conditionMessage(caught), "`graph`")
})

test_that("a missing binary is told of, with how to get it", {
  previous <- options(etio.binary = file.path(tempdir(), "nowhere"))
  on.exit(options(previous))
  expect_error(discover(cohort), "go install")
})
