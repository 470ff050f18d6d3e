package linalg

import (
	"cmp"
	"math"
	"slices"
)

// Order returns the rows whose value is not NaN, by ascending value and then by row.
func Order(values []float64) []int32 {
	// A radix sort on the float32 rounding does nearly all the work, several times faster than
	// comparisons; runs that it cannot tell apart are then sorted exactly.
	buffer := make([]uint64, 2*len(values))
	keyed, spare := buffer[:0], buffer[len(values):]
	var counts [4][256]int32
	for row, value := range values {
		if math.IsNaN(value) {
			continue
		}
		key := math.Float32bits(float32(value) + 0) // adding zero turns −0 into 0
		key ^= uint32(int32(key)>>31) | 1<<31
		keyed = append(keyed, uint64(key)<<32|uint64(row))
		counts[0][uint8(key)]++
		counts[1][uint8(key>>8)]++
		counts[2][uint8(key>>16)]++
		counts[3][uint8(key>>24)]++
	}
	spare = spare[:len(keyed)]
	for digit := range counts {
		next, total := &counts[digit], int32(0)
		for bucket, count := range next {
			next[bucket], total = total, total+count
		}
		shift := uint(32+8*digit) & 63
		for _, item := range keyed {
			bucket := uint8(item >> shift)
			spare[next[bucket]] = item
			next[bucket]++
		}
		keyed, spare = spare, keyed
	}

	order := make([]int32, len(keyed))
	start := 0
	for i, item := range keyed {
		order[i] = int32(item)
		if i+1 < len(keyed) && keyed[i+1]>>32 == item>>32 {
			continue
		}
		if i > start {
			slices.SortFunc(order[start:i+1], func(a, b int32) int {
				return cmp.Or(cmp.Compare(values[a], values[b]), cmp.Compare(a, b))
			})
		}
		start = i + 1
	}
	return order
}

// RunEnd returns where the run of equal values that starts at order[start] ends.
func RunEnd(values []float64, order []int32, start int) int {
	end := start + 1
	for end < len(order) && values[order[end]] == values[order[start]] {
		end++
	}
	return end
}
