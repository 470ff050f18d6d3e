# A fitted model holds the bytes of its file, so saveRDS() keeps it too.

fit <- function(data, ...) {
  with_call("fit", list(data = data), list(...), function(run, folder) {
    path <- file.path(folder, "fitted.etio")
    model <- answer_of(run("--format=json", paste0("--output=", path)), "etio_model")
    structure(model, content = readBin(path, "raw", file.size(path)))
  })
}

save_model <- function(model, path) {
  if (!inherits(model, "etio_model")) {
    fail("argument", "`model` must be what fit() or load_model() returned")
  }
  partial <- tempfile(".etio-", dirname(path))
  on.exit(unlink(partial))
  writeBin(attr(model, "content"), partial)
  if (!file.rename(partial, path)) {
    fail("input", paste("cannot write", path))
  }
  invisible(path)
}

load_model <- function(path) fit(path)

sample_rows <- function(data, count = NULL, ...) ask_for_rows("sample", data, list(count = count, ...))

simulate.etio_model <- function(object, nsim = NULL, seed = NULL, ...) sample_rows(object, nsim, seed = seed, ...)

counterfactual <- function(data, do, ...) ask_for_rows("counterfactual", data, list(do = do, ...))

noise <- function(data, ...) ask_for_rows("noise", data, list(...))

embed_model <- function(data, ...) ask_for_rows("embed", data, list(...))
