# Passes data frames to the binary and back, as numbers rather than text.

table_file <- function(data, name, folder) {
  if (is.character(data) && length(data) == 1) {
    return(path.expand(data))
  }
  if (inherits(data, "etio_model")) {
    path <- file.path(folder, name)
    writeBin(attr(data, "content"), path)
    return(path)
  }
  if (!is.data.frame(data)) {
    fail("argument", sprintf("`%s` must be a data frame or a file's path, not %s", name, class(data)[1]))
  }
  if (anyDuplicated(names(data))) {
    fail("input", sprintf("two columns are named \"%s\"", names(data)[anyDuplicated(names(data))]))
  }
  columns <- Map(plain_column, data, names(data))
  path <- file.path(folder, paste0(name, ".parquet"))
  nanoparquet::write_parquet(list2DF(columns), path, compression = "uncompressed")
  path
}

# Drops what only R knows of a column, such as the labels of haven or the matrix that scale() returns.
plain_column <- function(column, name) {
  if (NCOL(column) > 1 || is.list(column)) {
    fail("input", sprintf("column \"%s\" holds a list or a matrix; give each cell one value", name))
  }
  if (inherits(column, c("factor", "Date", "POSIXct", "difftime"))) column else as.vector(unclass(column))
}

# Parquet does not say that a factor is ordered, so the options do.
with_factor_kinds <- function(options, data) {
  if (!is.data.frame(data)) {
    return(options)
  }
  ordered <- names(Filter(function(column) is.ordered(column) && nlevels(column) > 1, data))
  design <- options[c("cluster", "unit", "condition", "intervened", "exclude")]
  stated <- c(names(options[["levels"]]), names(options[["type"]]), unlist(design))
  if (!is.null(options[["columns"]])) {
    ordered <- intersect(ordered, c(options[["columns"]], options[["time"]]))
  }
  options[["levels"]] <- c(options[["levels"]], lapply(as.list(data)[setdiff(ordered, stated)], levels))
  options
}

# Reads the binary format of rows, and issues its warnings.
read_rows <- function(path) {
  width <- 8
  size <- file.size(path)
  connection <- file(path, "rb")
  on.exit(close(connection))
  seek(connection, size - width)
  trailer_size <- readBin(connection, "double", endian = "little")
  seek(connection, 0)
  cells <- readBin(connection, "double", (size - width - trailer_size) / width, endian = "little")
  text <- rawToChar(readBin(connection, "raw", trailer_size))
  Encoding(text) <- "UTF-8"
  trailer <- jsonlite::fromJSON(text, simplifyMatrix = FALSE)
  issue_warnings(trailer$warnings)

  described <- trailer$columns
  cells <- matrix(cells, nrow = nrow(described))
  columns <- lapply(seq_len(nrow(described)), function(i) {
    column_of(cells[i, ], described$kind[i], described$levels[[i]])
  })
  list2DF(stats::setNames(columns, described$name))
}

column_of <- function(values, kind, labels) {
  values[is.nan(values)] <- NA
  if (length(labels) == 0) {
    values
  } else if (identical(labels, c("false", "true"))) {
    as.logical(values)
  } else {
    factor(labels[values + 1], levels = labels, ordered = kind == "ordinal")
  }
}
