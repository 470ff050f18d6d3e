package nn

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nlpodyssey/safetensors"
)

const (
	weightsFormat = 1
	formatKey     = "format"
	checksumKey   = "checksum"
)

// WriteWeights writes p as a safetensors file, adding "format" and "checksum" to the metadata.
// The same arguments give the same bytes.
func WriteWeights(w io.Writer, p *Params, metadata map[string]string) error {
	tensors := map[string]safetensors.TensorView{}
	for _, entry := range p.entries {
		data, err := binary.Append(nil, binary.LittleEndian, entry.In(p.Data))
		if err != nil {
			return err
		}
		if !allFinite(data) {
			return fmt.Errorf("cannot save the weights: %q holds a value that is not finite", entry.Name)
		}
		if tensors[entry.Name], err = safetensors.NewTensorView(safetensors.F32, []uint64{uint64(entry.Rows), uint64(entry.Cols)}, data); err != nil {
			return err
		}
	}
	header := map[string]string{}
	for key, value := range metadata {
		// JSON would make the same replacement, and so spoil the checksum.
		header[strings.ToValidUTF8(key, "\uFFFD")] = strings.ToValidUTF8(value, "\uFFFD")
	}
	header[formatKey] = strconv.Itoa(weightsFormat)
	header[checksumKey] = checksum(header, tensors)
	return safetensors.SerializeToWriter(tensors, header, w)
}

// Weights is a weight file that has been checked for damage.
type Weights struct {
	Metadata map[string]string
	tensors  map[string]safetensors.TensorView
}

// ReadWeights parses a file from WriteWeights. The result refers to content.
func ReadWeights(content []byte) (*Weights, error) {
	if len(content) <= 8 || content[8] != '{' {
		return nil, errors.New("not a weight file: it has no safetensors header")
	}
	headerSize, header, err := safetensors.ReadMetadata(content)
	if err != nil {
		return nil, fmt.Errorf("the weight file is damaged or cut short: %w", err)
	}
	file := &Weights{Metadata: header.Metadata(), tensors: map[string]safetensors.TensorView{}}
	switch format, err := strconv.Atoi(file.Metadata[formatKey]); {
	case err != nil || format < 1:
		return nil, errors.New("not a weight file from etio: its metadata has no format number")
	case format > weightsFormat:
		return nil, fmt.Errorf("the weight file has format %d and this etio reads up to %d: upgrade etio", format, weightsFormat)
	}
	infos, body := header.Tensors(), content[8+headerSize:]
	for _, name := range slices.Sorted(maps.Keys(infos)) {
		info := infos[name]
		if info.DataOffsets[1] > uint64(len(body)) || info.DType != safetensors.F32 {
			return nil, fmt.Errorf("the weight file is damaged: %q is not float32 data inside the file", name)
		}
		data := body[info.DataOffsets[0]:info.DataOffsets[1]]
		if !allFinite(data) {
			return nil, fmt.Errorf("the weight file is damaged: %q holds a value that is not finite", name)
		}
		if file.tensors[name], err = safetensors.NewTensorView(info.DType, info.Shape, data); err != nil {
			return nil, fmt.Errorf("the weight file is damaged: %q: %w", name, err)
		}
	}
	if file.Metadata[checksumKey] != checksum(file.Metadata, file.tensors) {
		return nil, errors.New("the weight file is damaged: its checksum does not match")
	}
	return file, nil
}

// Load fills p, whose names and shapes must be exactly the file's. On an error p is unchanged.
func (w *Weights) Load(p *Params) error { return w.load(p, p.entries) }

// Room returns the length of the [Params.Data] that holds the file's tensors.
func (w *Weights) Room() (room int) {
	for _, tensor := range w.tensors {
		room += aligned(len(tensor.Data()) / 4)
	}
	return room
}

// Drop forgets the tensors whose names start with prefix.
func (w *Weights) Drop(prefix string) {
	maps.DeleteFunc(w.tensors, func(name string, _ safetensors.TensorView) bool { return strings.HasPrefix(name, prefix) })
}

// LoadPart is Load for a network that has grown. Parameters that the file lacks stay as they are, and
// a layer's further inputs get weights of zero.
func (w *Weights) LoadPart(p *Params) error {
	whole := slices.DeleteFunc(slices.Clone(p.entries), func(entry Entry) bool {
		_, stored := w.tensors[entry.Name]
		return !stored
	})
	parts := slices.Clone(whole)
	for i, entry := range parts {
		if shape := w.tensors[entry.Name].Shape(); len(shape) == 2 && shape[0] < uint64(entry.Rows) && shape[1] == uint64(entry.Cols) {
			parts[i].Rows = int(shape[0])
		}
	}
	if err := w.load(p, parts); err != nil {
		return err
	}
	for i, entry := range whole {
		clear(entry.In(p.Data)[parts[i].Rows*entry.Cols:])
	}
	return nil
}

func (w *Weights) load(p *Params, entries []Entry) error {
	known := map[string]bool{}
	for _, entry := range entries {
		if err := w.check(entry.Name, uint64(entry.Rows), uint64(entry.Cols)); err != nil {
			return err
		}
		known[entry.Name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(w.tensors)) {
		if !known[name] {
			return fmt.Errorf("the weight file holds %q, which this network does not have", name)
		}
	}
	for _, entry := range entries {
		w.decode(entry.Name, entry.In(p.Data))
	}
	return nil
}

func (w *Weights) check(name string, shape ...uint64) error {
	tensor, ok := w.tensors[name]
	if !ok {
		return fmt.Errorf("the weight file lacks %q", name)
	}
	if !slices.Equal(tensor.Shape(), shape) {
		return fmt.Errorf("%q has shape %v in the weight file and %v in the network", name, tensor.Shape(), shape)
	}
	return nil
}

func (w *Weights) decode(name string, dst []float32) {
	data := w.tensors[name].Data()
	for i := range dst {
		dst[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
}

func allFinite(data []byte) bool {
	const exponent = 0xff << 23
	for ; len(data) >= 4; data = data[4:] {
		if binary.LittleEndian.Uint32(data)&exponent == exponent {
			return false
		}
	}
	return true
}

// checksum covers the other metadata and every tensor's name, shape and values.
func checksum(metadata map[string]string, tensors map[string]safetensors.TensorView) string {
	hash := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		if key != checksumKey {
			hash.Write(fmt.Appendf(nil, "%d:%s%d:%s", len(key), key, len(metadata[key]), metadata[key]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		hash.Write(fmt.Appendf(nil, "%d:%s%v", len(name), name, tensors[name].Shape()))
		hash.Write(tensors[name].Data())
	}
	return "sha256:" + hex.EncodeToString(hash.Sum(nil))
}
