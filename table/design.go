package table

// Design holds the columns that say what the rows are. None of them is a variable, none has a
// missing cell, and each is nil unless [Options] names it.
type Design struct {
	// Cluster is categorical, with any number of levels. Rows with one label may depend on each other.
	Cluster *Column
	// Unit is categorical too, and tells whose series each row belongs to. Units are clusters as well.
	Unit *Column
	// Time orders the rows. It holds numbers, or dates and periods as labels.
	Time *Column
	// Weights are sampling weights, none below zero.
	Weights *Column
	// Frequency tells how many observations each row stands for.
	Frequency *Column
}
