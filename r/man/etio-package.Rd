\name{etio-package}
\alias{etio-package}
\alias{etio}
\alias{etio_binary}
\title{Causal Graphs, Causal Models and Effects}
\description{
Each function puts its question to the \command{etio} binary, and so gives the numbers that the command line gives.
Start with \code{\link{discover}}, \code{\link{effect}} or \code{\link{fit}}.
}
\usage{etio_binary()}
\value{The binary's path: the option \code{etio.binary}, the environment variable \env{ETIO_BINARY}, or else the
one on the \env{PATH}. If there is none, the error says how to get it.}
\section{Arguments that all questions take}{
An argument has the name of its flag, with \code{_} for \code{-}. These say what the columns and rows are:
\describe{
\item{\code{columns}, \code{exclude}, \code{keep}}{Names of columns to use, to leave out, or to use even if they look
like identifiers.}
\item{\code{log}}{Positive columns to analyse as logarithms.}
\item{\code{type}}{Kinds by column, as in \code{list(dose = "continuous")}. Factors are categorical, ordered factors
ordinal, and logical columns binary.}
\item{\code{cluster}, \code{row_weights}, \code{frequency}}{The column of clusters, sampling weights or counts.}
\item{\code{time}, \code{unit}}{The column that orders the rows, and the one that tells whose series each is in.}
\item{\code{condition}, \code{intervened}}{The column of batches, and the one that lists what each experiment set.}
}
These say what is known of the graph, and how it is discovered:
\describe{
\item{\code{forbid}, \code{require}}{Edges such as \code{"*->age"}.}
\item{\code{knowledge}}{A file, or a list such as \code{list(tiers = list(c("age", "sex"), "dose"))}.}
\item{\code{graph}}{What \code{discover} returned, a dagitty graph, a data frame with \code{from} and \code{to}, text
such as \code{"a -> b"}, or a file.}
\item{\code{method}, \code{effort}, \code{threshold}, \code{use_names}, \code{lags}, \code{seed}}{As in
\command{etio discover --help}.}
}
}
\section{Conditions}{
Errors have the class \code{etio_error}, and one of \code{etio_argument_error}, \code{etio_input_error} and
\code{etio_limit_error}. Warnings have the class \code{etio_warning}, with a stable \code{code} and their
\code{columns}; each answer keeps them in \code{warnings}.
}
