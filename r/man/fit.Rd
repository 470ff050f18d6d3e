\name{fit}
\alias{fit}
\alias{save_model}
\alias{load_model}
\alias{sample_rows}
\alias{simulate.etio_model}
\alias{counterfactual}
\alias{noise}
\alias{embed_model}
\title{Fit a Causal Model, and Generate Rows}
\description{
\code{fit} makes each column a function of its parents and a noise of its own. \code{sample_rows} and \code{simulate}
draw new rows, \code{counterfactual} tells what these very rows would have been, \code{noise} recovers their noise, and
\code{embed_model} gives an embedding of each mechanism. A model holds the table's rows, so share it as you would them.
}
\usage{
fit(data, ...)
save_model(model, path)
load_model(path)
sample_rows(data, count = NULL, ...)
\method{simulate}{etio_model}(object, nsim = NULL, seed = NULL, ...)
counterfactual(data, do, ...)
noise(data, ...)
embed_model(data, ...)
}
\arguments{
\item{data}{A data frame, a file's path, or a model.}
\item{model, object}{What \code{fit} returned.}
\item{path}{A \file{.etio} file, which the command line reads too.}
\item{count, nsim}{The number of rows. The default is as many as the table has.}
\item{seed}{A whole number. R's own generator is not used.}
\item{do}{Interventions: \code{list(dose = 0)}, or text such as \code{"price*=1.1"}.}
\item{...}{\code{do} or \code{noise} for \code{sample_rows}; \code{rows}, a data frame to answer for in place of the
table; \code{mechanisms}; and those of \link{etio-package}.}
}
\value{\code{fit} and \code{load_model} give a model, \code{save_model} its path, and the others a data frame.}
\examples{
if (nzchar(Sys.which("etio"))) {
  model <- fit(trees, graph = "Girth -> Volume; Height -> Volume")
  sample_rows(model, 5, do = list(Girth = 12))
}
}
