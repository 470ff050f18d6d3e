# Finds the binary and runs it.

etio_binary <- function() {
  chosen <- getOption("etio.binary", Sys.getenv("ETIO_BINARY"))
  path <- if (nzchar(chosen)) path.expand(chosen) else unname(Sys.which("etio"))
  if (!utils::file_test("-f", path)) {
    fail("argument", paste0(
      "the etio binary was not found ", if (nzchar(chosen)) paste("at", path) else "on the PATH", ". ",
      "Take it from a release's archive, or run `go install ./cmd/etio` in a clone of Etio; ",
      "then put it on the PATH, or set options(etio.binary = \"/path/to/etio\")"
    ))
  }
  path
}

fail <- function(kind, message) {
  stop(errorCondition(message, class = c(paste0("etio_", kind, "_error"), "etio_error")))
}

issue_warnings <- function(found) {
  for (i in seq_len(NROW(found))) {
    warning(warningCondition(found$message[i], code = found$code[i], columns = found$columns[[i]],
                             class = "etio_warning"))
  }
}

# Runs a command, and returns its standard output. Its standard error holds only progress, and goes to the console.
run_binary <- function(arguments, folder) {
  output <- file.path(folder, "output")
  status <- system2(etio_binary(), shQuote(enc2utf8(c("--client=r", arguments))), stdout = output)
  text <- paste(readLines(output, encoding = "UTF-8", warn = FALSE), collapse = "\n")
  interrupted <- 130
  if (status == 0) {
    return(text)
  }
  if (status == interrupted) {
    fail("interrupt", "interrupted")
  }
  if (!jsonlite::validate(text)) {
    fail("input", paste("etio ended with status", status))
  }
  error <- jsonlite::fromJSON(text)$error
  # The temporary files are named after the arguments that they stand for.
  message <- gsub(file.path(folder, ""), "\001", error$message, fixed = TRUE)
  fail(error$kind, gsub("\001([a-z]+)(\\.[a-z]+)?", "`\\1`", message))
}

# Puts a question to the binary. Tables are the command's own arguments, by name. Use gets a function that runs the
# command with further flags, and the folder for its files.
with_call <- function(command, tables, options, use) {
  if (length(options) > 0 && (is.null(names(options)) || !all(nzchar(names(options))))) {
    fail("argument", "further arguments need their names, as in `adjust = c(\"age\", \"sex\")`")
  }
  with_folder(function(folder) {
    paths <- unlist(Map(table_file, tables, names(tables), folder))
    options <- with_factor_kinds(options, tables[[1]])
    flags <- unlist(Map(function(value, name) flags_of(name, passed(value, name, folder)), options, names(options)))
    use(function(...) run_binary(c(command, flags, ..., "--", paths), folder), folder)
  })
}

with_folder <- function(use) {
  folder <- tempfile("etio-")
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  use(folder)
}

answer_of <- function(text, class) {
  answer <- jsonlite::fromJSON(text)
  issue_warnings(answer$warnings)
  structure(answer, class = c(class, "etio_answer"), json = text)
}

ask <- function(command, tables, options, class) {
  with_call(command, tables, options, function(run, folder) answer_of(run("--format=json"), class))
}

ask_for_rows <- function(command, data, options) {
  with_call(command, list(data = data), options, function(run, folder) {
    path <- file.path(folder, "answer")
    run("--format=binary", paste0("--output=", path))
    read_rows(path)
  })
}
