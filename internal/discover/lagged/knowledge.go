package lagged

import "github.com/etio/etio/graph"

// known is knowledge as it binds a series, in which required edges may form loops.
type known struct {
	forbidden *graph.Constraints
	required  [][2]int
}

func resolve(knowledge *graph.Knowledge, columns []string) (known, error) {
	if knowledge == nil {
		return known{}, nil
	}
	part := graph.Knowledge{Tiers: knowledge.Tiers, Forbidden: knowledge.Forbidden}
	forbidden, err := part.Resolve(columns)
	if err != nil {
		return known{}, err
	}
	k := known{forbidden: forbidden}
	for _, required := range knowledge.Required {
		part.Required = []graph.Link{required}
		constraints, err := part.Resolve(columns)
		if err != nil {
			return known{}, err
		}
		for from := range columns {
			for to := range columns {
				if constraints.Required(from, to) {
					k.required = append(k.required, [2]int{from, to})
				}
			}
		}
	}
	return k, nil
}

// require makes each required edge certain at the lag that the data favours, or else at lag 1.
func (k known) require(links map[link]support, result *Result) {
	for _, ends := range k.required {
		from, to := ends[0], ends[1]
		best := link{from, to, 1}
		for lag := 2; lag <= result.Lags; lag++ {
			if links[link{from, to, lag}].probability > links[best].probability {
				best.lag = lag
			}
		}
		p := result.Probability
		if p[to][from] < 1 && p[from][to]+p[to][from] > max(0.5, links[best].probability) {
			p[from][to], p[to][from] = 1, 0
		} else {
			links[best] = support{1, links[best].sign}
		}
	}
}
