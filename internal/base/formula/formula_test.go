package formula

import (
	"testing"

	"pgregory.net/rapid"
)

func TestOnlyFormulasAreEscaped(t *testing.T) {
	for text, want := range map[string]string{
		"=1+1": "'=1+1", " @a": "' @a", "\tx": "'\tx", "-Inf": "'-Inf", "'=a": "''=a",
		"-1.5e3": "-1.5e3", "a=b": "a=b", "'tis": "'tis", "": "",
	} {
		if got := Escape(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestUnescapeGivesTheTextBack(t *testing.T) {
	for seed := range 2000 {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("' =-\t\n1a")), 0, 5, -1).Example(seed)
		if got := Unescape(Escape(text)); got != text {
			t.Fatalf("%q came back as %q", text, got)
		}
	}
}
