# Answers as text.

show_frame <- function(heading, frame, most = 20) {
  cat(heading, "\n", sep = "")
  if (nrow(frame) > 0) {
    print(utils::head(frame, most), digits = 3, row.names = FALSE)
  }
  if (nrow(frame) > most) {
    cat("and", nrow(frame) - most, "more, which tidy() gives\n")
  }
}

print.etio_discovery <- function(x, ...) {
  edges <- tidy(x)
  show_frame(sprintf("%d columns, %d rows, %d edges", length(x$variables), x$row_count, nrow(edges)), edges)
  invisible(x)
}

print.etio_effect <- function(x, ...) {
  found <- x$identification
  heading <- if (found$strategy == "none") "Not identified, so this is no causal effect" else "Effect"
  show_frame(paste(heading, "of", x$cause, "on", x$outcome), tidy(x)[-1])
  cat("Adjusted for: ", if (length(found$adjusted) > 0) toString(found$adjusted) else "nothing", "\n", sep = "")
  cat("Why: ", found$reason, "\n", sep = "")
  invisible(x)
}

print.etio_model <- function(x, ...) {
  heading <- sprintf("A model of %d rows, with a %s graph", x$row_count, if (x$discovered) "discovered" else "supplied")
  show_frame(heading, x$nodes[c("name", "kind", "mechanism", "score", "parents")])
  invisible(x)
}

print.etio_check <- function(x, ...) {
  findings <- tidy(x)
  heading <- sprintf("Verdict: %s. The data rejects %d of %d implied independences", x$verdict, nrow(findings), x$tests)
  show_frame(heading, findings[c("message", "p_value")])
  invisible(x)
}

print.etio_explanation <- function(x, ...) {
  causes <- tidy(x)
  show_frame(paste("What moved", x$outcome, "most"), causes[causes$rank == 1, ])
  invisible(x)
}

print.etio_comparison <- function(x, ...) {
  if (x$changed) {
    show_frame("The likeliest causes of the change", tidy(x), most = 3)
  } else {
    cat("Nothing moved beyond what the first window makes usual\n")
  }
  invisible(x)
}

summary.etio_answer <- function(object, ...) {
  details <- list(
    "Columns" = object[["columns"]], "What the names suggest" = object[["suggested"]],
    "Groups" = object[["groups"]], "Event study" = object[["event_study"]], "Response" = object[["response"]],
    "Curve" = object[["curve"]], "Paths" = object[["paths"]], "Balance" = object[["balance"]],
    "With a hidden cause as strong as a measured one" = object[["sensitivity"]]$benchmarks
  )
  structure(list(answer = object, details = Filter(is.data.frame, details)), class = "etio_summary")
}

print.etio_summary <- function(x, ...) {
  print(x$answer)
  for (name in names(x$details)) {
    show_frame(paste0("\n", name), x$details[[name]], most = Inf)
  }
  cat(sprintf("\nWarning: %s\n", x$answer$warnings$message), sep = "")
  invisible(x)
}
