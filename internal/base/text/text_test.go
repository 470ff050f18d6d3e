package text

import (
	"io"
	"strings"
	"testing"
)

func TestEncodings(t *testing.T) {
	for _, c := range []struct{ bytes, label, want string }{
		{"", "", ""},
		{"é,b", "", "é,b"},
		{"\xef\xbb\xbfé,b", "windows-1250", "é,b"},
		{"\xff\xfe\xe9\x00,\x00b\x00", "", "é,b"},
		{"\xfe\xff\x00\xe9\x00,\x00b", "", "é,b"},
		{"\xe9\x00,\x00b\x00", "", "é,b"},
		{"\x00\xe9\x00,\x00b", "", "é,b"},
		{"\xff\xfe\x00\x00\xe9\x00\x00\x00", "", "é"},
		{"\x00\x00\xfe\xff\x00\x00\x00\xe9", "", "é"},
		{"\xe9,\x80", "", "é,€"},
		{"\xf8", "windows-1250", "ř"},
		{strings.Repeat("a", 5000) + "é", "", strings.Repeat("a", 5000) + "é"},
	} {
		r, err := NewReader(strings.NewReader(c.bytes), c.label)
		if err != nil {
			t.Fatal(err)
		}
		content, err := io.ReadAll(r)
		if got := Valid(string(content)); err != nil || got != c.want {
			t.Errorf("%.20q: got %.20q, %v", c.bytes, got, err)
		}
	}
	if _, err := NewReader(strings.NewReader("a"), "klingon"); err == nil {
		t.Error("an unknown label passed")
	}
}
