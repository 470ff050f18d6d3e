package linalg

// Sequence returns 0, 1, …, count−1.
func Sequence(count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// Pick returns the values at the indexes, in their order.
func Pick[T any](values []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = values[index]
	}
	return picked
}

// Square returns size rows of that many zeros.
func Square(size int) [][]float64 {
	cells, rows := make([]float64, size*size), make([][]float64, size)
	for i := range rows {
		rows[i] = cells[i*size : (i+1)*size : (i+1)*size]
	}
	return rows
}
