\name{etio-methods}
\alias{etio-methods}
\alias{tidy}
\alias{tidy.etio_effect}
\alias{plot.etio_effect}
\alias{summary.etio_answer}
\title{Print, Summarise, Plot and Tidy an Answer}
\description{
\code{print} shows an answer briefly, and \code{summary} with its details and warnings. \code{tidy} gives it as one
data frame: edges, contrasts, mechanisms, findings or causes. \code{plot} draws a graph, with undecided edges dashed; an
effect's event study, response, groups or curve; or the ranking of root causes.
}
\usage{
\method{tidy}{etio_effect}(x, ...)
\method{plot}{etio_effect}(x, ...)
\method{summary}{etio_answer}(object, ...)
}
\arguments{
\item{x, object}{An answer.}
\item{...}{For \code{plot}, graphical parameters.}
}
\value{\code{tidy} gives a data frame, and \code{summary} a list that prints.}
