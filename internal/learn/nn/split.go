package nn

// Split deals the entries that are not frozen into parts of about equal size that share p's Data. Optimisers that share
// their moments can then each step one part, at the same time, to the result of one step of p.
func (p *Params) Split(count int) []*Params {
	parts, sizes := make([]*Params, count), make([]int, count)
	for i := range parts {
		parts[i] = &Params{Data: p.Data}
	}
	for _, entry := range p.entries {
		if entry.Offset < p.Frozen {
			continue
		}
		smallest := 0
		for i, size := range sizes {
			if size < sizes[smallest] {
				smallest = i
			}
		}
		parts[smallest].entries = append(parts[smallest].entries, entry)
		sizes[smallest] += entry.Rows * entry.Cols
	}
	return parts
}
