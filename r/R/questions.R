# The questions. Further arguments have the names of the binary's flags, with _ for -.

discover <- function(data, ...) {
  found <- ask("discover", list(data = data), list(...), "etio_discovery")
  for (name in intersect(c("probability", "confounded", "summary"), names(found))) {
    dimnames(found[[name]]) <- list(found$variables, found$variables)
  }
  found
}

check <- function(data, graph, ...) {
  ask("check", list(data = data), list(graph = graph, ...), "etio_check")
}

effect <- function(data, cause, outcome, ..., row_effects = FALSE) {
  with_call("effect", list(data = data), list(cause = cause, outcome = outcome, ...), function(run, folder) {
    path <- file.path(folder, "effects.csv")
    found <- answer_of(run("--format=json", if (row_effects) paste0("--row-effects=", path)), "etio_effect")
    # JSON has null for the bound that a weak instrument cannot give.
    found$contrasts$low[is.na(found$contrasts$low)] <- -Inf
    found$contrasts$high[is.na(found$contrasts$high)] <- Inf
    for (name in c("estimate", "low", "high", "se")) {
      found[[name]] <- found$contrasts[[name]]
    }
    if (row_effects) {
      found$row_effects <- utils::read.csv(path)
    }
    found
  })
}

explain <- function(data, outcome, ...) {
  ask("explain", list(data = data), list(outcome = outcome, ...), "etio_explanation")
}

compare <- function(before, after, ...) {
  ask("compare", list(before = before, after = after), list(...), "etio_comparison")
}

report <- function(data, output, ..., title = "Table") {
  options <- list(output = path.expand(output), format = "html", title = title, ...)
  with_call("report", list(data = data), options, function(run, folder) {
    issue_warnings(jsonlite::fromJSON(run())$warnings)
  })
  invisible(output)
}

as_dagitty <- function(x, dag = FALSE) {
  if (dag && inherits(x, "etio_discovery")) {
    edges <- frame_or_empty(x$edges, c("from", "to"))[c("from", "to")]
    document <- list(format = jsonlite::unbox(1), variables = x$variables, edges = edges)
    x <- as.character(jsonlite::toJSON(document))
  }
  if (!requireNamespace("dagitty", quietly = TRUE)) {
    fail("argument", "as_dagitty() needs the package dagitty")
  }
  with_folder(function(folder) {
    dagitty::dagitty(run_binary(c("draw", "--format=dagitty", "--", graph_file(x, folder)), folder))
  })
}
