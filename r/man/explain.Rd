\name{explain}
\alias{explain}
\alias{compare}
\title{Find Root Causes}
\description{
\code{explain} tells what made rows unusual. \code{compare} tells what changed between two windows of rows, and where
it started.
}
\usage{
explain(data, outcome, ...)
compare(before, after, ...)
}
\arguments{
\item{data}{A data frame, a file's path, or a model.}
\item{outcome}{The column to explain, or \code{"NAME=LEVEL"}.}
\item{before, after}{Data frames, or files' paths.}
\item{...}{For \code{explain}, \code{rows} (a data frame) or \code{row} (numbers); the default is the five oddest. For
\code{compare}, \code{outcome}. For both, those of \link{etio-package}.}
}
\value{A list with the keys of the binary's JSON. See \link{etio-methods}.}
\examples{
if (nzchar(Sys.which("etio"))) {
  explain(trees, "Volume", graph = "Girth -> Volume; Height -> Volume")
}
}
