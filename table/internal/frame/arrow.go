package frame

import (
	"bytes"
	"encoding/base64"
	"errors"
	"strconv"
	"strings"
	"time"

	flatbuffers "github.com/google/flatbuffers/go"
)

// The places of fields in the tables of Arrow's Message.fbs and Schema.fbs. Arrow's own Go module
// would add dozens of others for these few.
const (
	messageHeader = 2
	schemaFields  = 1

	fieldName       = 0
	fieldTypeID     = 2
	fieldType       = 3
	fieldDictionary = 4
	fieldMetadata   = 6

	dictionaryOrdered = 2
	durationUnit      = 0
	pairKey           = 0
	pairValue         = 1

	typeBinary      = 4
	typeDuration    = 18
	typeLargeBinary = 19
	typeBinaryView  = 23
)

var arrowTicks = [...]time.Duration{time.Second, time.Millisecond, time.Microsecond, time.Nanosecond}

func addArrow(columns map[string]Column, encoded string) (err error) {
	defer func() {
		if recover() != nil { // FlatBuffers checks no offset
			err = errors.New("it points outside itself")
		}
	}()
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return err
	}
	const lengthBytes = 4
	message = bytes.TrimPrefix(message, []byte("\xff\xff\xff\xff"))[lengthBytes:]
	root := node{flatbuffers.Table{Bytes: message, Pos: flatbuffers.GetUOffsetT(message)}}
	schema, _ := root.child(messageHeader)
	for _, field := range schema.children(schemaFields) {
		name := string(field.bytes(fieldName))
		columns[name] = describeField(columns[name], field)
	}
	return nil
}

func describeField(column Column, field node) Column {
	switch field.GetByteSlot(slot(fieldTypeID), 0) {
	case typeBinary, typeLargeBinary, typeBinaryView:
		column.Binary = true
	case typeDuration:
		const milliseconds = 1 // the default
		duration, _ := field.child(fieldType)
		column.Tick = arrowTicks[duration.GetInt16Slot(slot(durationUnit), milliseconds)]
	}
	dictionary, found := field.child(fieldDictionary)
	if !found {
		return column
	}
	column.Categorical = true
	column.Ordered = column.Ordered || dictionary.GetBoolSlot(slot(dictionaryOrdered), false)
	for _, pair := range field.children(fieldMetadata) {
		key := pair.bytes(pairKey)
		switch {
		case bytes.HasPrefix(key, []byte("_PL_ENUM_VALUES")):
			column.Ordered, column.Order = true, polarsEnum(string(pair.bytes(pairValue)))
		case bytes.HasPrefix(key, []byte("_PL_CATEGORICAL")):
			column.Unlisted = true // its dictionaries follow the rows
		}
	}
	return column
}

// polarsEnum splits a list such as "3;low4;high".
func polarsEnum(list string) []string {
	var labels []string
	for {
		digits, rest, _ := strings.Cut(list, ";")
		length, err := strconv.Atoi(digits)
		if err != nil || length < 0 || length > len(rest) {
			return labels
		}
		labels, list = append(labels, rest[:length]), rest[length:]
	}
}

// node is a table of FlatBuffers whose fields are found by their places.
type node struct{ flatbuffers.Table }

func slot(place int) flatbuffers.VOffsetT { return flatbuffers.VOffsetT(4 + 2*place) }

func (n node) offset(place int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(n.Offset(slot(place)))
}

func (n node) at(position flatbuffers.UOffsetT) node {
	return node{flatbuffers.Table{Bytes: n.Bytes, Pos: n.Indirect(position)}}
}

func (n node) child(place int) (node, bool) {
	if n.offset(place) == 0 {
		return node{}, false
	}
	return n.at(n.Pos + n.offset(place)), true
}

func (n node) children(place int) []node {
	offset := n.offset(place)
	if offset == 0 {
		return nil
	}
	var children []node
	for i := range flatbuffers.UOffsetT(n.VectorLen(offset)) {
		children = append(children, n.at(n.Vector(offset)+i*flatbuffers.SizeUOffsetT))
	}
	return children
}

func (n node) bytes(place int) []byte {
	if n.offset(place) == 0 {
		return nil
	}
	return n.ByteVector(n.Pos + n.offset(place))
}
