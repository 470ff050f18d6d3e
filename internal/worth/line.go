package worth

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/num/seeds"
	"github.com/etio/etio/table"
)

const (
	// tolerated is the design effect that a draw may keep: its standard errors are at most a tenth too small.
	tolerated = 1.2
	// fewestRows is what any analysis needs.
	fewestRows = 20
)

// line lays the rows end to end, each as long as its weight: the clusters in a random order, and so the
// rows within each. Evenly spaced points on it are a systematic sample in proportion to the weights
// (Madow 1949), which spreads over the clusters, and takes a row twice only if it must.
type line struct {
	// rows lists those with any weight, and ends tells where each ends, as a share of the line.
	rows    []int
	ends    []float64
	cluster []int // of each of the table's rows
	offset  float64
}

func newLine(t *table.Table, weight []float64, seed uint64) *line {
	l := &line{cluster: make([]int, t.Rows())}
	clusters := Clusters(t.Design)
	labels := []string{""}
	if clusters != nil {
		labels = slices.Sorted(slices.Values(clusters.Levels))
		for row, code := range clusters.Values {
			l.cluster[row], _ = slices.BinarySearch(labels, clusters.Levels[int(code)])
		}
	}
	content := contentHashes(t)
	l.rows = slices.DeleteFunc(linalg.Sequence(t.Rows()), func(row int) bool { return weight[row] == 0 })
	slices.SortFunc(l.rows, func(a, b int) int {
		return cmp.Or(cmp.Compare(content[a], content[b]), l.cluster[a]-l.cluster[b], cmp.Compare(weight[a], weight[b]))
	})
	random := seeds.Stream(seed)
	random.Shuffle(len(l.rows), func(i, j int) { l.rows[i], l.rows[j] = l.rows[j], l.rows[i] })
	place := random.Perm(len(labels))
	slices.SortStableFunc(l.rows, func(a, b int) int { return place[l.cluster[a]] - place[l.cluster[b]] })
	// An offset at either end would let rounding move a point into the next row.
	l.offset = 0.001 + 0.998*random.Float64()

	length := 0.0
	for _, row := range l.rows {
		length += weight[row]
		l.ends = append(l.ends, length)
	}
	for i := range l.ends {
		l.ends[i] /= length
	}
	return l
}

// contentHashes tells rows apart by their ranks in all columns, whatever the columns' order and units.
func contentHashes(t *table.Table) []uint64 {
	hashes := make([]uint64, t.Rows())
	for _, column := range t.Columns {
		for row, rank := range midRanks(column.Values) {
			hashes[row] += seeds.Scramble(math.Float64bits(rank))
		}
	}
	return hashes
}

// midRanks returns each value's rank among those present, from −1 to 1, and 0 for a missing one.
func midRanks(values []float64) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(values), math.IsNaN)
	slices.Sort(sorted)
	ranks := make([]float64, len(values))
	for row, value := range values {
		if math.IsNaN(value) {
			continue
		}
		below := sort.SearchFloat64s(sorted, value)
		upTo := below + 1
		if upTo < len(sorted) && sorted[upTo] == value {
			upTo = sort.SearchFloat64s(sorted, math.Nextafter(value, math.Inf(1)))
		}
		ranks[row] = float64(below+upTo)/float64(len(sorted)) - 1
	}
	return ranks
}

// counts returns how many of so many points fall on each of the table's rows.
func (l *line) counts(points int) []float64 {
	counts, before := make([]float64, len(l.cluster)), 0.0
	for i, row := range l.rows {
		upTo := math.Floor(l.ends[i]*float64(points) + l.offset)
		counts[row], before = upTo-before, upTo
	}
	return counts
}

// designEffect is the variance of a mean over so many points, relative to as many independent rows, when
// two rows of one cluster have the correlation given (Kish 1965).
func (l *line) designEffect(points int, likeness float64) float64 {
	inCluster := make([]float64, slices.Max(l.cluster)+1)
	repeats := 0.0
	for row, count := range l.counts(points) {
		repeats += count * count
		inCluster[l.cluster[row]] += count
	}
	return ((1-likeness)*repeats + likeness*linalg.Dot(inCluster, inCluster)) / float64(points)
}

// draw returns the largest sample whose design effect is tolerated.
func (l *line) draw(likeness float64) []int {
	points := max(len(l.rows), fewestRows)
	if l.designEffect(points, likeness) > tolerated {
		points = fewestRows + sort.Search(points-fewestRows, func(more int) bool {
			return l.designEffect(fewestRows+more+1, likeness) > tolerated
		})
	}
	rows := make([]int, 0, points)
	for row, count := range l.counts(points) {
		for range int(count) {
			rows = append(rows, row)
		}
	}
	return rows
}
