package words

import (
	"strings"
	"testing"
)

func TestLongListsAreCounted(t *testing.T) {
	if got := Quoted([]string{"a", `b"c`}); got != `"a", "b\"c"` {
		t.Errorf("got %s", got)
	}
	if got := Some(strings.Split("abcdefghij", "")); got != "a, b, c, d, e, f, g, h and 2 more" {
		t.Errorf("got %s", got)
	}
}
