package train

import "math"

// The shapes of a schedule.
const (
	linearShape   = "linear"
	cosineShape   = "cosine"
	constantShape = "constant"
)

// Schedule scales the learning rate: up from zero, level, then down to Floor at the last step.
type Schedule struct {
	// Warmup is the number of rising steps. Half of the run is the most that it takes.
	Warmup int    `yaml:"warmup"`
	Shape  string `yaml:"shape"`
	// Cooldown is the share of the steps after the warm-up over which the rate falls.
	Cooldown float64 `yaml:"cooldown"`
	// Floor is the final rate as a share of the peak.
	Floor float64 `yaml:"floor"`
}

// factor returns the share of the peak rate at a step, counted from 0, of a run of that many steps.
func (s Schedule) factor(step, steps int) float64 {
	warmup := min(s.Warmup, steps/2)
	if step < warmup {
		return float64(step+1) / float64(warmup)
	}
	left := float64(steps-step) / (s.Cooldown * float64(steps-warmup))
	if s.Shape == constantShape || left >= 1 {
		return 1
	}
	if s.Shape == cosineShape {
		left = (1 - math.Cos(math.Pi*left)) / 2
	}
	return s.Floor + (1-s.Floor)*left
}

// agree tells whether runs of two lengths have the same rate at each of their first done steps.
func (s Schedule) agree(done, steps, otherSteps int) bool {
	for step := range done {
		if s.factor(step, steps) != s.factor(step, otherSteps) {
			return false
		}
	}
	return true
}
