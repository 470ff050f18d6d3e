# Answers as pictures, in base graphics.

plot.etio_discovery <- function(x, ...) {
  edges <- frame_or_empty(x$edges, c("from", "to", "decided"))
  places <- layered(x$variables, edges)
  draw_graph(places, edges, ...)
  if (is.data.frame(x$lagged)) {
    draw_edges(places, x$lagged$from, x$lagged$to, col = "steelblue", lty = "dotted")
  }
  invisible(x)
}

plot.etio_model <- function(x, ...) {
  parents <- x$nodes$parents
  edges <- data.frame(from = as.character(unlist(parents)), to = rep(x$nodes$name, lengths(parents)))
  edges$decided <- rep(TRUE, nrow(edges))
  draw_graph(layered(x$nodes$name, edges), edges, ...)
  invisible(x)
}

# Puts each variable a layer below its lowest parent, and near its parents' middle.
layered <- function(variables, edges) {
  depth <- stats::setNames(rep(0, length(variables)), variables)
  repeat {
    shallow <- which(depth[edges$to] <= depth[edges$from])
    if (length(shallow) == 0) break
    depth[edges$to[shallow]] <- depth[edges$from[shallow]] + 1
  }
  across <- depth
  for (layer in sort(unique(depth))) {
    own <- variables[depth == layer]
    pull <- vapply(own, function(name) mean(across[edges$from[edges$to == name]]), 0)
    # Layers are shifted in turn, so that an edge that skips one does not run through it.
    across[own] <- (rank(pull, ties.method = "first") + (layer %% 3 - 1) / 3) / (length(own) + 1)
  }
  data.frame(x = across, y = -depth, row.names = variables)
}

draw_graph <- function(places, edges, ...) {
  previous <- graphics::par(mar = c(1, 1, 2, 1), xpd = NA)
  on.exit(graphics::par(previous))
  graphics::plot(places$x, places$y, type = "n", axes = FALSE, xlab = "", ylab = "", xlim = c(0, 1), ...)
  decided <- edges$decided
  draw_edges(places, edges$from[decided], edges$to[decided], col = "grey30")
  draw_edges(places, edges$from[!decided], edges$to[!decided], col = "grey30", lty = "dashed", code = 0)
  graphics::text(places$x, places$y, rownames(places))
}

draw_edges <- function(places, from, to, ...) {
  margin <- 0.12
  start <- as.matrix(places[match(from, rownames(places)), ])
  way <- as.matrix(places[match(to, rownames(places)), ]) - start
  share <- margin / pmax(1, abs(way[, 2]))
  graphics::arrows(start[, 1] + share * way[, 1], start[, 2] + share * way[, 2],
                   start[, 1] + (1 - share) * way[, 1], start[, 2] + (1 - share) * way[, 2], length = 0.08, ...)
}

# Draws the most telling of what the answer has: its course over time, its groups, its curve, or its contrasts.
plot.etio_effect <- function(x, ...) {
  change <- paste("change in", x$outcome)
  if (is.data.frame(x[["event_study"]])) {
    draw_intervals(x$event_study$period, x$event_study, "periods from adoption", change, ...)
  } else if (is.data.frame(x[["response"]])) {
    draw_intervals(x$response$step, x$response, "steps", change, ...)
  } else if (is.data.frame(x[["groups"]])) {
    draw_intervals(x$groups$group, x$groups, x$by, change, ...)
  } else if (is.data.frame(x[["curve"]])) {
    draw_intervals(x$curve$value, x$curve, x$cause, x$outcome, ...)
  } else {
    draw_intervals(paste(x$contrasts$from, "to", x$contrasts$to), x$contrasts, x$cause, change, ...)
  }
  invisible(x)
}

draw_intervals <- function(values, intervals, across, up, ...) {
  at <- if (is.numeric(values)) values else seq_along(values)
  defaults <- list(x = at, y = intervals$estimate, xlab = across, ylab = up, pch = 19, xaxt = "n",
                   ylim = range(intervals[c("estimate", "low", "high")], finite = TRUE, na.rm = TRUE))
  do.call(graphics::plot, utils::modifyList(defaults, list(...)))
  graphics::axis(1, at = at, labels = if (is.numeric(values)) signif(values, 3) else values)
  edge <- graphics::par("usr")[3:4]
  graphics::segments(at, pmax(intervals$low, edge[1]), at, pmin(intervals$high, edge[2]))
  graphics::abline(h = 0, col = "grey")
}

plot.etio_explanation <- function(x, ...) {
  causes <- tidy(x)
  shares <- tapply(causes$share, causes$variable, mean)
  graphics::dotchart(sort(c(shares)), xlab = paste("mean share in what moved", x$outcome), ...)
  invisible(x)
}

plot.etio_comparison <- function(x, ...) {
  causes <- utils::head(tidy(x), 10)
  graphics::dotchart(rev(causes$score), labels = rev(causes$variable), xlab = "score", ...)
  invisible(x)
}
