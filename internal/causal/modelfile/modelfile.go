// Package modelfile is the envelope of a saved model: the signature, the format as four little-endian
// bytes, the content in gob encoding, and the SHA-256 of all that.
package modelfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
)

// Signature starts every saved model. Like PNG's, it shows a transfer that changed line ends.
const Signature = "\x89ETIO\r\n\x1a"

// Format numbers a layout of the content. Gob matches fields by name and skips those that it does not
// know, so adding a field that answers depend on, renaming one or changing its meaning makes a new format.
type Format uint32

// The formats.
const (
	First  Format = 1
	Newest Format = 2
)

// ErrDamaged is for content that Write cannot have written.
var ErrDamaged = errors.New("the saved model is damaged or cut short; copy it again, or make it anew with `etio fit`")

// Write stores the content under the number of its format.
func Write[Content any](w io.Writer, format Format, content *Content) error {
	digest := sha256.New()
	both := io.MultiWriter(w, digest)
	if _, err := both.Write(binary.LittleEndian.AppendUint32([]byte(Signature), uint32(format))); err != nil {
		return err
	}
	if err := gob.NewEncoder(both).Encode(content); err != nil {
		return err
	}
	_, err := w.Write(digest.Sum(nil))
	return err
}

// Read returns what Write stored, in any format up to the newest.
func Read[Content any](r io.Reader) (*Content, Format, error) {
	file, err := io.ReadAll(r)
	if err != nil {
		return nil, 0, err
	}
	const headerSize = len(Signature) + 4
	if !bytes.HasPrefix(file, []byte(Signature)) {
		return nil, 0, errors.New("this is not a model saved by `etio fit`, or its start is damaged")
	}
	if len(file) < headerSize+sha256.Size {
		return nil, 0, ErrDamaged
	}
	format := Format(binary.LittleEndian.Uint32(file[len(Signature):]))
	if format > Newest {
		return nil, 0, fmt.Errorf("the saved model has format %d, and this version of Etio reads up to format %d; update Etio", format, Newest)
	}
	body := file[:len(file)-sha256.Size]
	digest := sha256.Sum256(body)
	if format < First || !bytes.Equal(digest[:], file[len(body):]) {
		return nil, 0, ErrDamaged
	}
	content := new(Content)
	if gob.NewDecoder(bytes.NewReader(body[headerSize:])).Decode(content) != nil {
		return nil, 0, ErrDamaged
	}
	return content, format, nil
}
