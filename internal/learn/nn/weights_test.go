package nn_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/etio/etio/internal/learn/nn"
)

func smallParams(seed uint64) *nn.Params {
	p := nn.NewParams(seed)
	nn.NewLinear(p, "layer", 3, 2)
	return p
}

func smallFile(t testing.TB) []byte {
	var file bytes.Buffer
	metadata := map[string]string{"architecture": "small", "recipe": "steps: 1\n"}
	if err := nn.WriteWeights(&file, smallParams(1), metadata); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func mustFail(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
		t.Errorf("error %q, want one line with %q", err, want)
	}
}

func TestAGrownNetworkStartsAsTheOneInTheFile(t *testing.T) {
	file, err := nn.ReadWeights(smallFile(t))
	if err != nil {
		t.Fatal(err)
	}
	grown := nn.NewParams(2)
	layer, added := nn.NewLinear(grown, "layer", 5, 2), grown.Add("added", 1, 2, nn.Fill(7))
	mustFail(t, file.Load(grown), "shape")
	if err := file.LoadPart(grown); err != nil {
		t.Fatal(err)
	}
	small := nn.NewParams(1)
	before := nn.NewLinear(small, "layer", 3, 2)
	var old, now nn.Tape
	old.Reset(small.Data, nil)
	now.Reset(grown.Data, nil)
	want, got := before.Forward(&old, old.Constant(1, 3, []float32{1, 2, 3})), layer.Forward(&now, now.Constant(1, 5, []float32{1, 2, 3, 4, 5}))
	if !slices.Equal(got.Data, want.Data) || !slices.Equal(added.In(grown.Data), []float32{7, 7}) {
		t.Errorf("outputs %v, want %v; added weights %v", got.Data, want.Data, added.In(grown.Data))
	}
}

func TestWeightsComeBackAsWritten(t *testing.T) {
	content := smallFile(t)
	if !bytes.Equal(content, smallFile(t)) {
		t.Error("the same weights gave different bytes")
	}
	file, err := nn.ReadWeights(content)
	if err != nil {
		t.Fatal(err)
	}
	p := smallParams(2)
	if err := file.Load(p); err != nil || !slices.Equal(p.Data, smallParams(1).Data) {
		t.Errorf("loaded %v, %v", p.Data, err)
	}
	if file.Metadata["recipe"] != "steps: 1\n" || file.Metadata["format"] != "1" {
		t.Errorf("metadata %v", file.Metadata)
	}
}

func TestWeightsMustFitTheNetwork(t *testing.T) {
	file, err := nn.ReadWeights(smallFile(t))
	if err != nil {
		t.Fatal(err)
	}
	larger, turned, smaller := smallParams(2), nn.NewParams(1), nn.NewParams(1)
	nn.NewLayerNorm(larger, "norm", 2)
	nn.NewLinear(turned, "layer", 2, 3)
	smaller.Add("layer.weight", 3, 2, nn.Fill(0))
	before := slices.Clone(larger.Data)
	mustFail(t, file.Load(larger), `lacks "norm.gain"`)
	mustFail(t, file.Load(turned), `"layer.weight" has shape [3 2] in the weight file and [2 3]`)
	mustFail(t, file.Load(smaller), `holds "layer.bias"`)
	if !slices.Equal(larger.Data, before) {
		t.Error("a failed load changed the weights")
	}
}

func TestBadWeightFilesAreNamedForWhatTheyAre(t *testing.T) {
	good := smallFile(t)
	replaced := func(old, with string) []byte { return bytes.Replace(good, []byte(old), []byte(with), 1) }
	for want, content := range map[string][]byte{
		"no safetensors header": []byte("x,y\n1,2\n3,4\n"),
		"cut short":             good[:len(good)-1],
		"has format 2":          replaced(`"format":"1"`, `"format":"2"`),
		"no format number":      replaced(`"format"`, `"formal"`),
		"checksum":              replaced("steps: 1", "steps: 2"),
		"not float32":           replaced("F32", "I32"),
		"not finite":            binary.LittleEndian.AppendUint32(slices.Clone(good[:len(good)-4]), 0x7f800000),
	} {
		_, err := nn.ReadWeights(content)
		mustFail(t, err, want)
	}
	p := smallParams(1)
	p.Data[0] = float32(math.NaN())
	mustFail(t, nn.WriteWeights(io.Discard, p, nil), `"layer.weight" holds a value that is not finite`)
}

func TestEveryCutAndEveryFlippedBitIsNoticed(t *testing.T) {
	good := smallFile(t)
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		for _, content := range [][]byte{good[:i], flipped} {
			_, err := nn.ReadWeights(content)
			mustFail(t, err, "weight file")
		}
	}
}

func FuzzReadWeights(f *testing.F) {
	f.Add(smallFile(f))
	f.Fuzz(func(t *testing.T, content []byte) {
		file, err := nn.ReadWeights(content)
		if err != nil {
			return
		}
		if p := smallParams(2); file.Load(p) == nil && !slices.Equal(p.Data, smallParams(1).Data) {
			t.Error("changed weights were accepted")
		}
	})
}
