package pairnet

import "github.com/etio/etio/internal/discover/evidence"

// input is a table's evidence with the triangles among its pairs.
type input struct {
	*evidence.Evidence
	triangles []triangle
}

// triangle holds the pairs i → j, i → k and k → j.
type triangle struct{ direct, first, second int32 }

func newInput(e *evidence.Evidence) *input {
	in := &input{Evidence: e}
	for p, i := range e.From {
		j := e.To[p]
		for a, b := e.First[i], e.First[j]; a < e.First[i+1] && b < e.First[j+1]; {
			switch {
			case e.To[a] < e.To[b]:
				a++
			case e.To[a] > e.To[b]:
				b++
			default:
				in.triangles = append(in.triangles, triangle{int32(p), int32(a), int32(e.Reverse[b])})
				a, b = a+1, b+1
			}
		}
	}
	return in
}
