package nn

func RowsOf(s Sequences) int { return s.rows() }

// Held returns how many numbers the arena has room for.
func (t *Tape) Held() int {
	total := 0
	for _, chunk := range t.floats.chunks {
		total += len(chunk)
	}
	return total
}
