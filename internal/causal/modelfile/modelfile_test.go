package modelfile

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

type content struct {
	Name   string
	Values []float64
}

var example = content{"price", []float64{0.1, -3, 1e300}}

func written(t *testing.T, format Format) []byte {
	t.Helper()
	var file bytes.Buffer
	if err := Write(&file, format, &example); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestTheLayoutIsSignatureFormatContentAndDigest(t *testing.T) {
	for format, header := range map[Format]string{First: "\x89ETIO\r\n\x1a\x01\x00\x00\x00", Newest: "\x89ETIO\r\n\x1a\x02\x00\x00\x00"} {
		file := written(t, format)
		digest := sha256.Sum256(file[:len(file)-sha256.Size])
		if !bytes.HasPrefix(file, []byte(header)) || !bytes.HasSuffix(file, digest[:]) {
			t.Errorf("format %d is laid out as %q", format, file)
		}
		got, gotFormat, err := Read[content](bytes.NewReader(file))
		if err != nil || gotFormat != format || !reflect.DeepEqual(*got, example) {
			t.Errorf("format %d came back as %v of format %d, with error %v", format, got, gotFormat, err)
		}
	}
}

func TestEveryFlippedBitAndEveryCutIsRefused(t *testing.T) {
	file := written(t, Newest)
	for at := range file {
		if _, _, err := Read[content](bytes.NewReader(file[:at])); err == nil {
			t.Errorf("the first %d bytes were read as a model", at)
		}
		for bit := range 8 {
			flipped := slices.Clone(file)
			flipped[at] ^= 1 << bit
			if _, _, err := Read[content](bytes.NewReader(flipped)); err == nil {
				t.Errorf("bit %d of byte %d went unnoticed", bit, at)
			}
		}
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	for want, file := range map[string][]byte{
		"has format 3":    written(t, Newest+1),
		"damaged or cut":  written(t, 0),
		"not a model":     []byte("a,b\n1,2\n"),
		"start is damage": bytes.Replace(written(t, Newest), []byte("\r\n"), []byte("\n"), 1),
	} {
		if _, _, err := Read[content](bytes.NewReader(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
	if _, _, err := Read[struct{ Name int }](bytes.NewReader(written(t, Newest))); !errors.Is(err, ErrDamaged) {
		t.Errorf("content of another type: %v", err)
	}
}

type fullDisk struct{ room int }

var errFull = errors.New("no room")

func (d *fullDisk) Write(p []byte) (int, error) {
	d.room -= len(p)
	if d.room < 0 {
		return 0, errFull
	}
	return len(p), nil
}

func TestAFailedWriteIsReported(t *testing.T) {
	for room := range len(written(t, Newest)) {
		if err := Write(&fullDisk{room}, Newest, &example); !errors.Is(err, errFull) {
			t.Errorf("with room for %d bytes: %v", room, err)
		}
	}
}
