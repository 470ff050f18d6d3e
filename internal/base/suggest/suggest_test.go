package suggest

import "testing"

func TestUnknownOffersTheNearestNameIgnoringCase(t *testing.T) {
	got := Unknown("column", "WIEGHT", []string{"age", "weight", "wage"}).Error()
	if want := `unknown column "WIEGHT"; did you mean "weight"?`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
