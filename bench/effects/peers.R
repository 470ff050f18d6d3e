# Scores grf's causal forest and BART, then Etio, on one set of cases, each on one thread.
#
#   go build -o effects ./bench/effects
#   Rscript bench/effects/peers.R ./effects $DATA/effects/acic2016 all
#   Rscript bench/effects/peers.R ./effects $DATA/effects/ihdp treated
arguments <- commandArgs(trailingOnly = TRUE)
etio <- arguments[1]
set <- arguments[2]
on_treated <- arguments[3] == "treated"

causal_forest <- function(x, cause, outcome) {
  forest <- grf::causal_forest(x, outcome, cause, num.threads = 1, seed = 1)
  effect <- grf::average_treatment_effect(forest, target.sample = if (on_treated) "treated" else "all")
  list(estimate = effect[[1]], interval = effect[[1]] + c(-1.96, 1.96) * effect[[2]], rows = predict(forest)$predictions)
}

# BART with its own estimate of the propensity as a further input (Hahn, Murray and Carvalho).
bart <- function(x, cause, outcome) {
  set.seed(1)
  x <- cbind(x, propensity = colMeans(pnorm(dbarts::bart(x, cause, verbose = FALSE)$yhat.train)))
  fit <- dbarts::bart(cbind(x, cause = cause), outcome, cbind(x, cause = 1 - cause), verbose = FALSE)
  effects <- sweep(fit$yhat.train - fit$yhat.test, 2, 2 * cause - 1, `*`)
  draws <- rowMeans(effects[, !on_treated | cause == 1])
  list(estimate = mean(draws), interval = unname(quantile(draws, c(0.025, 0.975))), rows = colMeans(effects))
}

score <- function(folder, method) {
  question <- jsonlite::read_json(file.path(folder, "question.json"), simplifyVector = TRUE)
  truth <- jsonlite::read_json(file.path(folder, "truth.json"))[[if (on_treated) "att" else "ate"]]
  data <- read.csv(file.path(folder, "data.csv"))
  x <- model.matrix(~ . - 1, data[question$adjust])
  time <- system.time(answer <- method(x, data[[question$cause]], data[[question$outcome]]))
  c(
    error = abs(answer$estimate - truth),
    covered = answer$interval[1] <= truth && truth <= answer$interval[2],
    width = diff(answer$interval),
    cpu = time[["user.self"]] + time[["sys.self"]],
    pehe = sqrt(mean((answer$rows - read.csv(file.path(folder, "rows.csv"))$effect)^2))
  )
}

for (name in c("bart", "causal_forest")) {
  cat(name, "\n")
  print(round(rowMeans(sapply(list.dirs(set, recursive = FALSE), score, method = get(name))), 3))
}
cat("etio\n")
system2(etio, c("cases", "-rows", if (on_treated) "-treated", shQuote(set)), env = "GOMAXPROCS=1")
