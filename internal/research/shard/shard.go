// Package shard divides a list of jobs among processes that share nothing but a folder, such as the
// tasks of a Slurm job array.
package shard

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Shard is one of Count parts of a list, numbered from 1. The zero value is the whole list.
type Shard struct{ Number, Count int }

// Parse reads "i/n". It takes 0/n for n/n, so that counting from 0 also covers every part.
func Parse(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	number, numberErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if numberErr != nil || countErr != nil || count < 1 || number < 0 || number > count {
		return Shard{}, fmt.Errorf("a shard is i/n with i from 1 to n, such as 2/8, not %q", text)
	}
	if number == 0 {
		number = count
	}
	return Shard{number, count}, nil
}

// FromSlurm returns this task's part of a job array, or the whole outside one.
func FromSlurm(getenv func(string) string) (Shard, error) {
	if getenv("SLURM_ARRAY_TASK_ID") == "" {
		return Shard{}, nil
	}
	number := func(name string, absent int) int {
		if value, err := strconv.Atoi(getenv("SLURM_ARRAY_TASK_" + name)); err == nil {
			return value
		}
		return absent
	}
	count, first, step := number("COUNT", 0), number("MIN", -1), max(1, number("STEP", 1))
	id, last := number("ID", -1), number("MAX", first+(count-1)*step)
	if first < 0 {
		// Without the first index, 0 to n−1 and 1 to n are both possible, and Parse takes both.
		if part, err := Parse(fmt.Sprintf("%d/%d", id, count)); err == nil {
			return part, nil
		}
	} else if count > 0 && last == first+(count-1)*step && id >= first && id <= last && (id-first)%step == 0 {
		return Shard{(id-first)/step + 1, count}, nil
	}
	return Shard{}, errors.New("the indexes of this Slurm job array are not an even range such as --array=1-8; give `shard=i/n`")
}

// Whole tells whether the shard holds every job.
func (s Shard) Whole() bool { return s.Count <= 1 }

// Holds tells whether the job at that index, from 0, is in the shard. Jobs are dealt out in turn.
func (s Shard) Holds(index int) bool { return s.Whole() || index%s.Count == s.Number-1 }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", max(1, s.Number), max(1, s.Count)) }
