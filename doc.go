// Package etio finds the causal graph of a table and fits a causal model to it, with networks that
// were trained once on simulated data and are embedded in the package.
//
// Read a table with package table. [Discover] gives its graph, with a probability on every edge.
// [Fit] gives a [Model] to sample from, intervene on and ask for counterfactuals. [Train] makes new
// weights from a recipe and a prior of package sim.
package etio
