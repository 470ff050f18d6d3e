test_that("every question gives the numbers of the command line, and shows itself", {
  answers <- quietly(list(
    "discover data.csv --forbid *->age --seed 3" = discover(cohort, forbid = "*->age", seed = 3),
    "check data.csv --graph graph.txt" = check(cohort, edges),
    "fit data.csv --graph graph.txt -o model.etio" = fit(cohort, graph = edges),
    "effect data.csv --cause treated --outcome gain --adjust age" = effect(cohort, "treated", "gain", adjust = "age"),
    "explain data.csv --outcome cost --graph graph.txt --row 2,5" =
      explain(cohort, "cost", graph = edges, row = c(2, 5)),
    "compare data.csv after.csv --graph graph.txt" = compare(cohort, cohort[1:100, ], graph = edges)
  ))
  pdf(NULL)
  on.exit(dev.off())
  for (line in names(answers)) {
    answer <- answers[[line]]
    own <- jsonlite::fromJSON(attr(answer, "json"))
    printed <- command(line)
    expect_identical(own[names(own) != "warnings"], printed[names(printed) != "warnings"], label = line)
    expect_s3_class(tidy(answer), "data.frame")
    expect_output(print(summary(answer)))
    if (!inherits(answer, "etio_check")) expect_no_error(plot(answer))
  }
})

test_that("rows are those of the command line", {
  model <- quietly(fit(cohort, graph = edges))
  answers <- quietly(list(
    "sample -n 50 --do treated=1 --seed 2" = simulate(model, 50, seed = 2, do = list(treated = 1)),
    "counterfactual --do age*=1.1" = counterfactual(model, "age*=1.1"),
    "noise" = noise(model)
  ))
  for (line in names(answers)) {
    expect_equal(unname(as.matrix(answers[[line]])), command(paste(line, "data.csv --graph graph.txt"))$rows)
  }
  expect_identical(levels(quietly(embed_model(model))$variable), names(cohort))
})

test_that("an effect is the known one", {
  found <- effect(cohort, "treated", "gain", adjust = "age", by = "age", row_effects = TRUE)
  expect_true(found$low < 2 && 2 < found$high && found$high - found$low < 0.4)
  expect_identical(c(nrow(found$groups), nrow(found$row_effects)), c(4L, 400L))
  useless <- quietly(effect(cbind(cohort, coin = rep(0:1, 200)), "treated", "gain", instrument = "coin"))
  expect_identical(c(useless$low, useless$high), c(-Inf, Inf))
})

test_that("graphs go in and out as dagitty objects", {
  skip_if_not_installed("dagitty")
  found <- quietly(discover(cohort, knowledge = list(tiers = list("age", "treated", "gain", "cost"))))
  expect_gt(found$probability["gain", "cost"], 0.9)
  expect_true("gain" %in% dagitty::parents(as_dagitty(found), "cost"))
  unsure <- quietly(discover(cohort))
  expect_identical(dagitty::graphType(as_dagitty(unsure, dag = TRUE)), "dag")
  expect_true(quietly(fit(cohort, graph = found))$discovered)
  hidden <- dagitty::dagitty("dag { u [latent]; u -> treated; u -> gain; treated -> gain }")
  expect_output(print(quietly(effect(cohort, "treated", "gain", graph = hidden))), "Not identified")
  drawn <- data.frame(from = c("age", "age", "treated"), to = c("treated", "gain", "gain"))
  expect_identical(quietly(effect(cohort, "treated", "gain", graph = drawn))$identification$adjusted, "age")
})

test_that("a model survives saving, and a report is written", {
  model <- quietly(fit(cohort, graph = edges))
  path <- save_model(model, tempfile(fileext = ".etio"))
  expect_identical(quietly(sample_rows(load_model(path), 5)), quietly(sample_rows(model, 5)))
  page <- quietly(report(model, tempfile(fileext = ".html"), title = "Trial 7"))
  expect_match(readChar(page, file.size(page)), "Trial 7")
})
