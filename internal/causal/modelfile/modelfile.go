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

// Gob matches fields by name, so renaming a field that it reaches, or changing its meaning, makes a new format.
const format = 1

// ErrDamaged is for content that Write cannot have written.
var ErrDamaged = errors.New("the saved model is damaged or cut short; copy it again, or make it anew with `etio fit`")

// Write stores the content.
func Write[Content any](w io.Writer, content *Content) error {
	digest := sha256.New()
	both := io.MultiWriter(w, digest)
	if _, err := both.Write(binary.LittleEndian.AppendUint32([]byte(Signature), format)); err != nil {
		return err
	}
	if err := gob.NewEncoder(both).Encode(content); err != nil {
		return err
	}
	_, err := w.Write(digest.Sum(nil))
	return err
}

// Read returns what Write stored.
func Read[Content any](r io.Reader) (*Content, error) {
	file, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	const headerSize = len(Signature) + 4
	if !bytes.HasPrefix(file, []byte(Signature)) {
		return nil, errors.New("this is not a model saved by `etio fit`, or its start is damaged")
	}
	if len(file) < headerSize+sha256.Size {
		return nil, ErrDamaged
	}
	if found := binary.LittleEndian.Uint32(file[len(Signature):]); found > format {
		return nil, fmt.Errorf("the saved model has format %d, and this version of Etio reads format %d; update Etio", found, format)
	}
	body := file[:len(file)-sha256.Size]
	if digest := sha256.Sum256(body); !bytes.Equal(digest[:], file[len(body):]) {
		return nil, ErrDamaged
	}
	content := new(Content)
	if gob.NewDecoder(bytes.NewReader(body[headerSize:])).Decode(content) != nil {
		return nil, ErrDamaged
	}
	return content, nil
}
