package etio

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/etio/etio/internal/scm"
)

// ModelSignature starts every saved model. Like PNG's, it shows a transfer that changed line ends.
const ModelSignature = "\x89ETIO\r\n\x1a"

// A saved model is the signature, the format as four little-endian bytes, a savedModel in gob
// encoding, and the SHA-256 of all that. Gob matches fields by name, so renaming a field that it
// reaches, or changing its meaning, makes a new format.
const modelFormat = 1

type savedModel struct {
	Contents   contents
	Mechanisms []*scm.Mechanism
}

var errDamagedModel = errors.New("the saved model is damaged or cut short; copy it again, or make it anew with `etio fit`")

// Save writes the model with all that its answers need: the mechanisms, the graph with its
// probabilities, the knowledge, the network's weights, and the table itself.
func (m *Model) Save(ctx context.Context, w io.Writer) error {
	system, err := m.system(ctx)
	if err != nil {
		return err
	}
	saved := savedModel{m.contents, system.Mechanisms}
	if saved.Contents.Weights, err = m.networkWeights(); err != nil {
		return err
	}
	digest := sha256.New()
	both := io.MultiWriter(w, digest)
	if _, err := both.Write(binary.LittleEndian.AppendUint32([]byte(ModelSignature), modelFormat)); err != nil {
		return err
	}
	if err := gob.NewEncoder(both).Encode(saved); err != nil {
		return err
	}
	_, err = w.Write(digest.Sum(nil))
	return err
}

// Load reads what [Model.Save] wrote. The model gives the same answers as the one that was saved.
func Load(r io.Reader) (*Model, error) {
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	const headerSize = len(ModelSignature) + 4
	if !bytes.HasPrefix(content, []byte(ModelSignature)) {
		return nil, errors.New("this is not a model saved by `etio fit`, or its start is damaged")
	}
	if len(content) < headerSize+sha256.Size {
		return nil, errDamagedModel
	}
	if format := binary.LittleEndian.Uint32(content[len(ModelSignature):]); format > modelFormat {
		return nil, fmt.Errorf("the saved model has format %d, and this version of Etio reads format %d; update Etio", format, modelFormat)
	}
	body := content[:len(content)-sha256.Size]
	if digest := sha256.Sum256(body); !bytes.Equal(digest[:], content[len(body):]) {
		return nil, errDamagedModel
	}

	var saved savedModel
	if err := gob.NewDecoder(bytes.NewReader(body[headerSize:])).Decode(&saved); err != nil || !saved.consistent() {
		return nil, errDamagedModel
	}
	m, err := newModel(saved.Contents)
	if err != nil {
		return nil, err
	}
	for variable, mechanism := range saved.Mechanisms {
		if !m.fitter.Restore(variable, m.dag.Parents[variable], mechanism) {
			return nil, errDamagedModel
		}
	}
	return m, nil
}

func (s *savedModel) consistent() bool {
	c := &s.Contents
	return c.Table != nil && c.Graph != nil && c.Table.CheckUsable() == nil && c.Graph.Validate() == nil &&
		slices.Equal(c.Graph.Variables, c.Table.Names()) && len(s.Mechanisms) == len(c.Table.Columns) &&
		int(c.Method) < len(MechanismNames())
}
