# Writes the sample tables of the bnlearn package as cases for `etio eval`, and prints the halved F1 of its own methods on them.
#
#     Rscript bench/bnlearn_networks.R FOLDER
library(bnlearn)

networks <- c("asia", "alarm", "insurance", "hailfinder", "learning.test", "gaussian.test", "clgaussian.test")
rows <- 5000
pages <- tools::Rd_db("bnlearn")
methods <- list(pc.stable = pc.stable, mmhc = mmhc, tabu = tabu)

# Each table's help page builds its true graph in an example.
true_graph <- function(name) {
  example <- capture.output(tools::Rd2ex(pages[[paste0(chartr(".", "-", name), ".Rd")]], commentDontrun = TRUE))
  scope <- new.env()
  eval(parse(text = example), scope)
  Find(function(value) inherits(value, "bn"), as.list(scope))
}

# An edge that the equivalence class leaves open counts half in each direction.
halved_f1 <- function(found, truth) {
  said <- amat(cpdag(found))
  said <- said / pmax(1, said + t(said))
  2 * sum(said * amat(truth)[rownames(said), colnames(said)]) / (sum(said) + narcs(truth))
}

set.seed(1)
for (name in networks) {
  table <- head(get(data(list = name)), rows)
  table <- table[, sample(ncol(table))]
  truth <- true_graph(name)
  folder <- file.path(commandArgs(TRUE)[1], name)
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  write.csv(table, file.path(folder, "data.csv"), row.names = FALSE)
  write.csv(arcs(truth), file.path(folder, "truth.csv"), row.names = FALSE)
  scores <- sapply(methods, function(method) halved_f1(suppressWarnings(method(table)), truth))
  cat(sprintf("%-16s", name), sprintf("%s %.2f ", names(scores), scores), "\n")
}
