# Spells R values as the binary's flags.

# The binary splits these at commas, so each name is quoted.
column_lists <- c("columns", "exclude", "keep", "log", "adjust", "instrument")

# NULL gives no flag, and a vector or a list a flag for each entry.
flags_of <- function(name, value) {
  if (length(value) == 0) {
    return(character())
  }
  texts <- if (name %in% column_lists) {
    csv_quoted(unlist(value))
  } else if (name == "levels") {
    paste0(names(value), "=", vapply(value, function(labels) paste(csv_quoted(labels), collapse = ","), ""))
  } else {
    vapply(value, text_of, "")
  }
  if (name %in% c("type", "do", "where") && !is.null(names(value))) {
    texts <- paste0(names(value), ifelse(nzchar(names(value)), "=", ""), texts)
  }
  paste0("--", gsub("_", "-", name, fixed = TRUE), "=", texts)
}

text_of <- function(value) {
  if (is.logical(value)) {
    tolower(value)
  } else if (is.numeric(value)) {
    sprintf("%.17g", as.numeric(value))
  } else {
    as.character(value)
  }
}

csv_quoted <- function(text) paste0("\"", gsub("\"", "\"\"", text, fixed = TRUE), "\"")

# Puts in a file what an argument can only give as one.
passed <- function(value, name, folder) {
  if (is.null(value)) {
    return(NULL)
  }
  switch(name,
    rows = ,
    noise = table_file(value, name, folder),
    graph = graph_file(value, folder),
    knowledge = if (is.list(value)) knowledge_file(value, folder) else path.expand(value),
    value
  )
}

text_file <- function(text, name, folder) {
  path <- file.path(folder, name)
  writeLines(enc2utf8(text), path, useBytes = TRUE)
  path
}

knowledge_file <- function(knowledge, folder) {
  text_file(jsonlite::toJSON(knowledge), "knowledge.yaml", folder)
}

graph_file <- function(graph, folder) {
  if (inherits(graph, "etio_discovery")) {
    text_file(attr(graph, "json"), "graph.json", folder)
  } else if (is.data.frame(graph)) {
    rows <- do.call(paste, c(lapply(graph, csv_quoted), sep = ","))
    text_file(c(paste(csv_quoted(names(graph)), collapse = ","), rows), "graph.csv", folder)
  } else if (!is.character(graph)) {
    fail("argument", "`graph` must be a discovery, a dagitty graph, a data frame of edges, text or a path")
  } else if (any(grepl("->|<-|--|[{]", graph)) && !file.exists(graph[1])) {
    text_file(as.character(graph), "graph", folder)
  } else {
    path.expand(graph)
  }
}
