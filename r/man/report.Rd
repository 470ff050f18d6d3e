\name{report}
\alias{report}
\title{Put It All on One Web Page}
\description{Writes the graph, the mechanisms and what-if curves to a self-contained page.}
\usage{report(data, output, ..., title = "Table")}
\arguments{
\item{data}{A data frame, a file's path, or a model.}
\item{output}{The file to write.}
\item{...}{\code{points}, how many of the rows the page holds; \code{cause} and \code{outcome}, a question to lead
with; and those of \link{etio-package}.}
\item{title}{The page's heading.}
}
\value{The file's path, invisibly.}
