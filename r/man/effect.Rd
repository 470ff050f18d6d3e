\name{effect}
\alias{effect}
\title{Estimate a Causal Effect}
\description{Estimates how far setting the cause moves the outcome's mean, with a 95\% interval.}
\usage{effect(data, cause, outcome, ..., row_effects = FALSE)}
\arguments{
\item{data}{A data frame, a file's path, or a model.}
\item{cause}{The column to set.}
\item{outcome}{The column to watch, or \code{"NAME=LEVEL"} for the probability of a level.}
\item{...}{Those below, and those of \link{etio-package}.}
\item{row_effects}{Whether to give each row's expected effect too.}
}
\details{
Say what makes it causal: \code{randomized = TRUE}; the confounders, by \code{adjust} or \code{adjust_all = TRUE}; an
\code{instrument}; a panel, by \code{unit} and \code{time}; a series, by \code{time} and \code{horizon}; or a
\code{graph}. With none of these the graph is discovered, and \code{outcome_last = TRUE} says that the outcome causes
nothing.

\code{from} and \code{to} choose the contrast. \code{on} is \code{"all"}, \code{"treated"}, \code{"untreated"} or
\code{"overlap"}. \code{where} holds filters such as \code{"age>=40"}, and \code{by} names a column whose groups each
get an effect. \code{estimator} is \code{"auto"}, \code{"robust"}, \code{"linear"} or \code{"model"}.
}
\value{
A list with \code{estimate}, \code{low}, \code{high} and \code{se}, each with an entry per contrast, and the keys of the
binary's JSON, such as \code{identification}, \code{curve} and \code{balance}. See \link{etio-methods}.
}
\examples{
if (nzchar(Sys.which("etio"))) {
  effect(ToothGrowth, cause = "supp", outcome = "len", randomized = TRUE, adjust = "dose")
}
}
