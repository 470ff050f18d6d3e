\name{discover}
\alias{discover}
\alias{check}
\alias{as_dagitty}
\title{Find or Test a Causal Graph}
\description{
\code{discover} finds which column causes which, and how sure that is. \code{check} tests whether the data contradicts a
graph. \code{as_dagitty} turns a graph into a dagitty object.
}
\usage{
discover(data, ...)
check(data, graph, ...)
as_dagitty(x, dag = FALSE)
}
\arguments{
\item{data}{A data frame, or a file's path.}
\item{graph, x}{A discovery, a dagitty graph, a data frame of edges, text or a path.}
\item{dag}{Whether to point a discovery's undecided edges one of their possible ways, as many of dagitty's functions
need. Its suspected hidden causes are then left out.}
\item{...}{See \link{etio-package}.}
}
\value{
A discovery has \code{edges}, and the matrices \code{probability} (that the row causes the column) and
\code{confounded}. A check has a \code{verdict} and its \code{findings}. See \link{etio-methods}.
}
\examples{
if (nzchar(Sys.which("etio"))) {
  found <- discover(airquality, forbid = "*->Month", exclude = "Day")
  plot(found)
  check(trees, "Girth -> Volume; Height -> Volume")
}
}
