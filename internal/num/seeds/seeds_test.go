package seeds

import "testing"

func TestScrambleGivesTheFirstOutputOfSplitMix64(t *testing.T) {
	if got := Scramble(0); got != 0xe220a8397b1dcdaf {
		t.Errorf("got %#x", got)
	}
}

func TestEachPathHasAStreamOfItsOwn(t *testing.T) {
	seen := map[uint64]bool{}
	for _, path := range [][]int{nil, {0}, {1}, {0, 0}, {0, 1}, {1, 0}} {
		first := Stream(7, path...).Uint64()
		if seen[first] || first != Stream(7, path...).Uint64() {
			t.Errorf("the path %v shares its stream, or does not repeat it", path)
		}
		seen[first] = true
	}
}
