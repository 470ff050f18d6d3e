# Each answer as one data frame.

# JSON's empty list stands for a frame without rows.
frame_or_empty <- function(found, columns) {
  if (is.data.frame(found)) found else list2DF(stats::setNames(rep(list(logical()), length(columns)), columns))
}

tidy.etio_discovery <- function(x, ...) {
  edges <- frame_or_empty(x$edges, c("from", "to", "probability", "reverse", "adjacent", "decided"))
  if (!is.data.frame(x$lagged)) {
    return(edges)
  }
  edges$lag <- rep(0L, nrow(edges))
  rbind(edges[c("from", "to", "lag", "probability")], x$lagged[c("from", "to", "lag", "probability")])
}

tidy.etio_effect <- function(x, ...) {
  data.frame(term = x$cause, from = x$contrasts$from, to = x$contrasts$to, estimate = x$estimate, std.error = x$se,
             conf.low = x$low, conf.high = x$high)
}

tidy.etio_model <- function(x, ...) x$nodes

tidy.etio_check <- function(x, ...) {
  frame_or_empty(x$findings, c("variables", "given", "correlation", "p_value", "message"))
}

tidy.etio_explanation <- function(x, ...) {
  do.call(rbind, Map(function(row, causes) cbind(row = row, causes), x$rows$row, x$rows$causes))
}

tidy.etio_comparison <- function(x, ...) frame_or_empty(x$causes, c("variable", "score", "share", "before", "after"))
