package etio

import "github.com/etio/etio/graph"

// Knowledge returns what the model was told about its graph, or nil. Do not change it.
func (m *Model) Knowledge() *graph.Knowledge { return m.contents.Knowledge }
