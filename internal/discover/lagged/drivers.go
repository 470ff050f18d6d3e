package lagged

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/etio/etio/internal/num/linalg"
	"github.com/etio/etio/internal/series"
)

// A factorModel explains the innovations of one step by hidden common drivers and by links among them:
// u = B·u + Λ·f + noise, with f standard normal and the noises independent.
type factorModel struct {
	// parents lists each column's causes in the same step.
	parents [][]int
	// loadings is Λ, and scores the matrix that gives the expected f from u.
	loadings, scores *mat.Dense
	// left is the covariance of u given f.
	left *mat.Dense
	// bic is −2·ln likelihood + parameters·ln n.
	bic float64
}

const (
	mostDrivers = 3
	// A link's leftover correlation must lie this many deviations from zero: of chance, and of the other pairs', whose tails are heavy.
	beyondChance, beyondOthers = 4, 7
)

// correlations returns those of standardised series that have NaN for no value, and the mean number of values.
func correlations(columns [][]float64) (*mat.SymDense, float64) {
	scaled, rows := make([][]float64, len(columns)), 0.0
	for i, column := range columns {
		scaled[i] = series.Filled(column)
		rows += float64(len(series.Observed(column))) / float64(len(columns))
	}
	r := mat.NewSymDense(len(columns), nil)
	for i, a := range scaled {
		for j, b := range scaled[:i] {
			r.SetSym(i, j, 0.9999*linalg.Dot(a, b)/math.Sqrt(linalg.Dot(a, a)*linalg.Dot(b, b)+1e-300))
		}
		r.SetSym(i, i, 1)
	}
	return r, rows
}

// findDrivers returns a model with hidden drivers if one explains the innovations clearly better than the links
// found do alone. It keeps those links that stand out from what the drivers leave between all pairs: real drivers
// are never few enough to leave nothing, so chance alone is too low a bar (an empirical null; Efron 2004).
func findDrivers(innovations [][]float64, parents [][]int) *factorModel {
	r, rows := correlations(innovations)
	columns := len(parents)
	var best *factorModel
	const clearly = 10
	least := fitFactors(r, rows, parents, 0).bic - clearly
	for drivers := 1; drivers <= min(mostDrivers, columns/4); drivers++ {
		model := fitFactors(r, rows, make([][]int, columns), drivers)
		for range 2 {
			model = fitFactors(r, rows, model.standingOut(parents, rows), drivers)
		}
		if model.bic < least {
			best, least = model, model.bic
		}
	}
	return best
}

// share returns the correlation that the drivers directly give two columns.
func (m *factorModel) share(i, j int) float64 {
	return linalg.Dot(m.loadings.RawRowView(i), m.loadings.RawRowView(j))
}

func (m *factorModel) correlation(i, j int) float64 {
	return m.left.At(i, j) / math.Sqrt(m.left.At(i, i)*m.left.At(j, j))
}

func (m *factorModel) standingOut(parents [][]int, rows float64) [][]int {
	var sizes []float64
	for i := range parents {
		for j := range i {
			sizes = append(sizes, math.Abs(math.Atanh(m.correlation(i, j))))
		}
	}
	slices.Sort(sizes)
	const medianToDeviation = 1.4826
	spread := medianToDeviation * sizes[len(sizes)/2]
	bar := math.Tanh(max(beyondChance/math.Sqrt(rows), beyondOthers*math.Sqrt(max(0, spread*spread-1/rows))))
	kept := make([][]int, len(parents))
	for child, own := range parents {
		kept[child] = slices.DeleteFunc(slices.Clone(own), func(parent int) bool { return !(math.Abs(m.correlation(parent, child)) > bar) })
	}
	return kept
}

// fitFactors maximises the likelihood by expectation and maximisation (Rubin and Thayer 1982), from the
// principal components.
func fitFactors(r *mat.SymDense, rows float64, parents [][]int, drivers int) *factorModel {
	columns := len(parents)
	m := &factorModel{parents: parents}
	// joint holds the expected products of (u, f).
	joint := mat.NewDense(columns+drivers, columns+drivers, nil)
	joint.Slice(0, columns, 0, columns).(*mat.Dense).Copy(r)
	rounds := 1
	if drivers > 0 {
		rounds = 40
		startFactors(r, joint, drivers)
	}
	parameters := 0
	for range rounds {
		// unmix is I − B.
		unmix, noise := mat.NewDense(columns, columns, nil), make([]float64, columns)
		m.loadings, parameters = mat.NewDense(columns, max(1, drivers), nil), -drivers*(drivers-1)/2
		for child, own := range parents {
			inputs := append(slices.Clone(own), linalg.Sequence(columns + drivers)[columns:]...)
			var slopes []float64
			slopes, noise[child] = regress(joint, inputs, child)
			unmix.Set(child, child, 1)
			for k, parent := range own {
				unmix.Set(child, parent, -slopes[k])
			}
			copy(m.loadings.RawRowView(child), slopes[len(own):])
			parameters += len(inputs)
		}
		m.bic = rows*m.expect(r, joint, unmix, noise) + float64(parameters)*math.Log(rows)
	}
	return m
}

// expect fills in the drivers' part of joint, and returns −2·ln likelihood a row.
func (m *factorModel) expect(r *mat.SymDense, joint, unmix *mat.Dense, noise []float64) float64 {
	drivers := joint.RawMatrix().Rows - len(noise)
	misfit := 0.0
	for child, variance := range noise {
		row := unmix.RowView(child)
		misfit += math.Log(variance) + mat.Inner(row, r, row)/variance
	}
	if drivers == 0 {
		return misfit
	}
	// By Woodbury's identity f given u has precision I + ΛᵀΨ⁻¹Λ, and mean scores·u.
	var weighted, precision, covariance, pull, cross, second mat.Dense
	weighted.Apply(func(i, _ int, loading float64) float64 { return loading / noise[i] }, m.loadings)
	precision.Mul(m.loadings.T(), &weighted)
	for k := range drivers {
		precision.Set(k, k, precision.At(k, k)+1)
	}
	if covariance.Inverse(&precision) != nil {
		return math.Inf(1)
	}
	pull.Mul(weighted.T(), unmix)
	m.scores = &mat.Dense{}
	m.scores.Mul(&covariance, &pull)
	cross.Mul(m.scores, r)
	second.Mul(&cross, pull.T())
	misfit += math.Log(mat.Det(&precision)) - mat.Trace(&second)
	second.Mul(&cross, m.scores.T())
	second.Add(&second, &covariance)
	setFactors(joint, &cross, &second)
	m.left = &mat.Dense{}
	m.left.Mul(cross.T(), &cross)
	m.left.Sub(r, m.left)
	return misfit
}

func startFactors(r *mat.SymDense, joint *mat.Dense, drivers int) {
	columns := r.SymmetricDim()
	var eigen mat.EigenSym
	var vectors mat.Dense
	cross, second := mat.NewDense(drivers, columns, nil), mat.NewDense(drivers, drivers, nil)
	solved := eigen.Factorize(r, true)
	if solved {
		eigen.VectorsTo(&vectors)
	}
	for k := range drivers {
		second.Set(k, k, 1)
		for j := 0; solved && j < columns; j++ {
			cross.Set(k, j, 0.9*vectors.At(j, columns-1-k)*math.Sqrt(eigen.RawValues()[columns-1-k]))
		}
	}
	setFactors(joint, cross, second)
}

func setFactors(joint, cross, second *mat.Dense) {
	drivers, columns := cross.Dims()
	all := columns + drivers
	joint.Slice(columns, all, 0, columns).(*mat.Dense).Copy(cross)
	joint.Slice(0, columns, columns, all).(*mat.Dense).Copy(cross.T())
	joint.Slice(columns, all, columns, all).(*mat.Dense).Copy(second)
}

// regress returns the slopes of a target on inputs, and the variance left, from their covariances.
func regress(covariance *mat.Dense, inputs []int, target int) (slopes []float64, left float64) {
	if len(inputs) == 0 {
		return nil, covariance.At(target, target)
	}
	gram, moments := linalg.New(len(inputs), len(inputs)), linalg.Pick(covariance.RawRowView(target), inputs)
	for i, input := range inputs {
		copy(gram.Row(i), linalg.Pick(covariance.RawRowView(input), inputs))
		gram.Row(i)[i] += 1e-9
	}
	gram.Cholesky()
	slopes = gram.Solve(slices.Clone(moments))
	return slopes, max(1e-4, covariance.At(target, target)-linalg.Dot(slopes, moments))
}
