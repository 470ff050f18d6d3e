# Writes dagitty's answers on seeded random graphs: Rscript dagitty.R > dagitty.jsonl
library(dagitty)
set.seed(16)

subsets <- function(names) unlist(lapply(0:length(names), combn, x = names, simplify = FALSE), recursive = FALSE)
spell <- function(set) paste(sort(unlist(set)), collapse = "")

random_graph <- function(hidden) {
  names <- sample(letters[1:7])
  pairs <- t(combn(names, 2))
  draw <- function(share, link) paste(pairs[, 1], link, pairs[, 2])[runif(nrow(pairs)) < share]
  lines <- c(names, draw(0.33, "->"))
  if (hidden) lines <- c(lines, draw(0.1, "<->"), paste(sample(names[1:4], 1), "[latent]"))
  dagitty(paste("dag {", paste(lines, collapse = " "), "}"))
}

for (kind in rep(c("dag", "hidden", "hidden", "cpdag"), 40)) {
  repeat {
    g <- random_graph(kind == "hidden")
    observed <- setdiff(names(g), latents(g))
    ends <- sample(observed, 2)
    if (ends[2] %in% descendants(g, ends[1])) break
  }
  if (kind == "cpdag") g <- equivalenceClass(g)
  others <- subsets(setdiff(observed, ends))
  answer <- list(
    graph = gsub("\n", " ", as.character(g)), cause = ends[1], outcome = ends[2],
    valid = I(vapply(Filter(function(z) isAdjustmentSet(g, z, ends[1], ends[2]), others), spell, ""))
  )
  if (kind != "cpdag") {
    answer$separating <- I(vapply(Filter(function(z) dseparated(g, ends[1], ends[2], z), others), spell, ""))
    answer$instruments <- I(vapply(instrumentalVariables(g, ends[1], ends[2]), function(found) found$I, ""))
  }
  cat(jsonlite::toJSON(answer, auto_unbox = TRUE), "\n", sep = "")
}
