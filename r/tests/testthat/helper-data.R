# The old are treated more often, and treatment adds 2 to the gain.
set.seed(1)
age <- round(rgamma(400, 4, scale = 10), 3)
treated <- as.numeric(runif(400) < plogis((age - 40) / 30))
gain <- round(2 * treated + age / 10 + runif(400, -1, 1), 3)
cohort <- data.frame(age, treated, gain, cost = round(gain^2 + runif(400, 0, 9), 3))
edges <- "age -> treated; age -> gain; treated -> gain; gain -> cost"

quietly <- function(answer) suppressWarnings(answer, classes = "etio_warning")

# Runs the command line on the cohort's CSV, and returns its JSON.
command <- function(line) {
  folder <- tempfile()
  dir.create(folder)
  previous <- setwd(folder)
  on.exit(setwd(previous))
  write.csv(cohort, "data.csv", row.names = FALSE)
  write.csv(cohort[1:100, ], "after.csv", row.names = FALSE)
  writeLines(edges, "graph.txt")
  arguments <- shQuote(c(strsplit(line, " ")[[1]], "--format=json"))
  jsonlite::fromJSON(system2(etio_binary(), arguments, stdout = TRUE, stderr = FALSE))
}
