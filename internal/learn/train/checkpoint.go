package train

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/etio/etio/internal/base/atomicfile"
)

// A checkpoint is this line, its state as a line of JSON, its vectors as little-endian float32,
// and a CRC-32 of all that.
const checkpointMagic = "etio checkpoint\n"

// state is all that a run must remember beside its vectors.
type state struct {
	Format int `json:"format"`
	// Recipe and Inputs identify the run; Inputs holds digests of what the recipe only points to.
	Recipe string            `json:"recipe"`
	Inputs map[string]string `json:"inputs"`

	Step int `json:"step"`
	// Updates is Step less the steps whose gradient was not finite; Failing counts the latest of those.
	Updates int `json:"updates"`
	Failing int `json:"failing"`

	ValidatedStep  int     `json:"validated_step"`
	ValidationLoss float64 `json:"validation_loss"`
	BestStep       int     `json:"best_step"`
	BestLoss       float64 `json:"best_loss"`
	Stale          int     `json:"stale"`

	// Loss is the mean in the log's last row, and Window the sums toward the next.
	Loss     float64 `json:"loss"`
	Window   window  `json:"window"`
	LogBytes int64   `json:"log_bytes"`

	Seconds          float64 `json:"seconds"`
	CPUSeconds       float64 `json:"cpu_seconds"`
	PreparingSeconds float64 `json:"preparing_seconds"`
}

type window struct {
	Steps int     `json:"steps"`
	Loss  float64 `json:"loss"`
	Norm  float64 `json:"norm"`
}

func writeCheckpoint(path string, s *state, vectors [][]float32) error {
	return atomicfile.Write(path, func(file io.Writer) error {
		checksum := crc32.NewIEEE()
		w := io.MultiWriter(file, checksum)
		_, err := io.WriteString(w, checkpointMagic)
		err = errors.Join(err, json.NewEncoder(w).Encode(s))
		for _, vector := range vectors {
			err = errors.Join(err, binary.Write(w, binary.LittleEndian, vector))
		}
		return errors.Join(err, binary.Write(file, binary.LittleEndian, checksum.Sum32()))
	})
}

// parseCheckpoint returns the state and the bytes of the vectors.
func parseCheckpoint(content []byte) (*state, []byte, error) {
	rest, isCheckpoint := bytes.CutPrefix(content, []byte(checkpointMagic))
	if !isCheckpoint {
		return nil, nil, errors.New("it is not a checkpoint")
	}
	header, rest, _ := bytes.Cut(rest, []byte("\n"))
	var s state
	headerErr := json.Unmarshal(header, &s)
	if s.Format > format {
		return nil, nil, fmt.Errorf("it has format %d, and this version of Etio reads format %d", s.Format, format)
	}
	end := len(content) - crc32.Size
	if headerErr != nil || len(rest) < crc32.Size || crc32.ChecksumIEEE(content[:end]) != binary.LittleEndian.Uint32(content[end:]) {
		return nil, nil, errors.New("it is damaged")
	}
	return &s, rest[:len(rest)-crc32.Size], nil
}

func fillVectors(vectors [][]float32, content []byte) error {
	mismatch := errors.New("it holds a network of another size")
	for _, vector := range vectors {
		used, err := binary.Decode(content, binary.LittleEndian, vector)
		if err != nil {
			return mismatch
		}
		content = content[used:]
	}
	if len(content) > 0 {
		return mismatch
	}
	return nil
}
