package names

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/etio/etio/internal/base/atomicfile"
	"github.com/etio/etio/internal/discover/labelled"
	"github.com/etio/etio/internal/learn/nn"
	"github.com/etio/etio/internal/learn/train"
)

// pair is the names of an earlier and a later column.
type pair = [2]string

// Train is the [train.Trainer] of the names model. Its recipe's prior is a folder of partly labelled
// cases. The loss is convex and the fit takes seconds, so there are no batches and no
// checkpoint. The validation families set one scale for all weights.
func Train(ctx context.Context, recipe *train.Recipe, options train.Options) (train.Status, error) {
	if options.Init != nil {
		return train.Status{}, errors.New("the names model is fitted whole, and takes no `init`; add words to its recipe, or tables to its `prior`")
	}
	settings := config{Penalty: 0.4}
	if err := recipe.DecodeNetwork(&settings); err != nil {
		return train.Status{}, err
	}
	training, validation, err := readOrders(ctx, recipe)
	if err != nil {
		return train.Status{}, err
	}
	f, err := newFeatures(settings, training)
	if err != nil {
		return train.Status{}, fmt.Errorf("%s: %w", recipe.Origin, err)
	}

	fitted, heldOut := f.examples(training), f.examples(validation)
	var log strings.Builder
	log.WriteString("step,loss\n")
	coefficients, err := fitted.fit(ctx, f.coefficients, settings.Penalty, recipe, func(step int, coefficients []float64) {
		if step%recipe.LogEvery == 0 {
			fmt.Fprintf(&log, "%d,%.6g\n", step, fitted.meanLoss(coefficients, 1))
		}
	})
	if err != nil {
		return train.Status{}, err
	}
	status := train.Status{Step: recipe.Steps, Steps: recipe.Steps, Parameters: len(f.weights) + 1, Loss: fitted.meanLoss(coefficients, 1)}
	scale := 1.0
	if len(validation) >= leastToCalibrate {
		scale = heldOut.bestScale(coefficients)
	}
	if len(validation) > 0 {
		status.ValidatedStep, status.ValidationLoss = recipe.Steps, heldOut.meanLoss(coefficients, scale)
	}
	if options.Group != nil {
		rank, _ := options.Group.Rank()
		if rank > 0 {
			return status, nil
		}
	}

	text, err := recipe.YAML()
	if err != nil {
		return status, err
	}
	metadata := map[string]string{
		"recipe": string(text), "steps": strconv.Itoa(recipe.Steps), "scale": fmt.Sprint(scale),
		"cases": fmt.Sprintf("%d for training, %d for validation", len(training), len(validation)),
	}
	if err := atomicfile.Write(options.Output, func(w io.Writer) error { return f.model(coefficients, scale).write(w, metadata) }); err != nil {
		return status, err
	}
	return status, atomicfile.Write(options.Output+train.LogSuffix, func(w io.Writer) error {
		_, err := io.WriteString(w, log.String())
		return err
	})
}

// leastToCalibrate is the number of validation tables below which a fitted scale would be mostly noise.
const leastToCalibrate = 20

// readOrders returns each table's labelled pairs.
func readOrders(ctx context.Context, recipe *train.Recipe) (training, validation [][]pair, err error) {
	folder := recipe.Prior.Value
	if folder != "" && !filepath.IsAbs(folder) {
		folder = filepath.Join(recipe.Folder, folder)
	}
	if folder == "" {
		return nil, nil, errors.New("the names model's `prior` is a folder of partly labelled cases")
	}
	entries, err := labelled.Find(folder)
	if err != nil {
		return nil, nil, fmt.Errorf("the names model's `prior` is a folder of partly labelled cases: %w", err)
	}
	for _, entry := range entries {
		pairs, err := entry.Order(ctx)
		switch {
		case err != nil:
			return nil, nil, err
		case len(pairs) == 0:
		case entry.Validation():
			validation = append(validation, pairs)
		default:
			training = append(training, pairs)
		}
	}
	if training == nil {
		return nil, nil, fmt.Errorf("%s has no labelled pair outside the families that are held out for validation", folder)
	}
	return training, validation, nil
}

// examples are pairs in their true order. The weights of each table's sum to 1.
type examples struct {
	logOdds []form
	weights []float64
}

func (f *features) examples(tables [][]pair) examples {
	var e examples
	for _, pairs := range tables {
		for _, p := range pairs {
			e.logOdds, e.weights = append(e.logOdds, f.logOdds(p)), append(e.weights, 1/float64(len(pairs)))
		}
	}
	return e
}

// meanLoss is that of log(1 + exp(−scale·logOdds)).
func (e examples) meanLoss(coefficients []float64, scale float64) float64 {
	var sum float64
	for i, logOdds := range e.logOdds {
		z := scale * logOdds.at(coefficients)
		sum += e.weights[i] * (max(0, -z) + math.Log1p(math.Exp(-math.Abs(z))))
	}
	return sum / floats.Sum(e.weights)
}

// fit minimises the penalised loss by Adam on all pairs at once, at a rate that falls to zero.
// It calls stepped with the coefficients after each step.
func (e examples) fit(ctx context.Context, size int, penalty float64, recipe *train.Recipe, stepped func(step int, coefficients []float64)) ([]float64, error) {
	params := nn.NewParams(0)
	params.Add("coefficients", 1, size, nn.Fill(0))
	adam, gradient, coefficients := nn.NewAdamW(params), make([]float32, len(params.Data)), make([]float64, size)
	for step := range recipe.Steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, value := range coefficients {
			gradient[i] = float32(penalty * value)
		}
		for i, logOdds := range e.logOdds {
			slope := -e.weights[i] / (1 + math.Exp(logOdds.at(coefficients)))
			for _, t := range logOdds.terms {
				gradient[t.coefficient] += float32(slope * t.factor)
			}
		}
		adam.Step(params, gradient, recipe.Optimizer.Rate*float64(recipe.Steps-step)/float64(recipe.Steps))
		for i := range coefficients {
			coefficients[i] = float64(params.Data[i])
		}
		stepped(step+1, coefficients)
	}
	return coefficients, nil
}

// bestScale is temperature scaling (Guo et al. 2017), in twentieths from 0.25 to 1.5.
func (e examples) bestScale(coefficients []float64) float64 {
	best, leastLoss := 1.0, math.Inf(1)
	for twentieths := 5; twentieths <= 30; twentieths++ {
		scale := float64(twentieths) / 20
		loss := e.meanLoss(coefficients, scale)
		if loss < leastLoss {
			best, leastLoss = scale, loss
		}
	}
	return best
}
