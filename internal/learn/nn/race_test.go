//go:build race

package nn_test

// The race detector makes sync.Pool drop buffers, which are then allocated anew.
const raceDetector = true
