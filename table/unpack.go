package table

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
)

// unpack returns the content of a gzip or bzip2 stream, or nil if in is neither.
func unpack(in *bufio.Reader) (io.Reader, error) {
	head, err := in.Peek(10)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	packed := &meter{ctx: context.Background(), in: in}
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		content, err := gzip.NewReader(packed)
		if err != nil {
			return nil, fmt.Errorf("the packed file is damaged or cut short: %w", err)
		}
		return &unpacker{in: content, packed: packed}, nil
	case bytes.HasPrefix(head, []byte("BZh")) && bytes.HasSuffix(head, []byte("1AY&SY")):
		return &unpacker{in: bzip2.NewReader(packed), packed: packed}, nil
	}
	return nil, nil
}

// unpacker holds a packed stream to the limits.
type unpacker struct {
	in     io.Reader
	packed *meter
	bytes  int64
}

func (u *unpacker) Read(p []byte) (int, error) {
	count, err := u.in.Read(p)
	u.bytes += int64(count)
	if err != nil && !errors.Is(err, io.EOF) {
		return count, fmt.Errorf("the packed file is damaged or cut short: %w", err)
	}
	if tooLarge := checkUnpackedSize(u.packed.bytes, u.bytes, maxUnpackedBytes); tooLarge != nil {
		return count, tooLarge
	}
	return count, err
}
